"""Find the recordings in a folder, for `init`."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from paintrace.datasets.folders import children
from paintrace.errors import InputError, some_of
from paintrace.recordings.readers.choice import format_of
from paintrace.recordings.readers.formats import livelink
from paintrace.recordings.readers.source import TABLE_SUFFIXES
from paintrace.recordings.readers.track import Format
from paintrace.video.kinds import LANDMARK_SUFFIX, VIDEO_SUFFIXES, is_video

MOST_SHOWN = 8
_SUFFIXES = (*TABLE_SUFFIXES, ".npy", ".zip", *VIDEO_SUFFIXES, LANDMARK_SUFFIX)
_WHOLE_RECORDING = re.compile(rf"({'|'.join(map(re.escape, _SUFFIXES))})+(\.gz)?(\.gpg)?$", re.IGNORECASE)
_FRAME_ENDINGS = (".json", ".pts", "_aam.txt")
_NEVER_RECORDINGS = ("results", "frame_log.csv")  # ours, and Live Link Face's
_TRACKERS_ENDING = re.compile(r"_(raw|cal|neutral|aligned|keypoints|landmarks)$")


def without_suffix(name: str) -> str:
    return _WHOLE_RECORDING.sub("", name)


class Finder:
    """Searches folders, and remembers what it passed over."""

    def __init__(self) -> None:
        self.skipped: list[str] = []  # why, for each file that might have been a recording
        self._suffixes: Counter[str] = Counter()
        self._seen: set[Path] = set()

    def recordings_in(self, folder: Path) -> list[Path]:
        """Files and folders, each of one recording. A video whose landmarks are there too is left out."""
        found = self._search(folder)
        videos = set(filter(is_video, found))
        tracked = _tracked(videos, [path for path in found if path not in videos])
        self.skipped += [f"{video}: is tracked already, in {tracked[video]}." for video in sorted(tracked)]
        return [path for path in found if path not in tracked]

    def what_was_seen(self) -> str:
        """For a folder without recordings."""
        if not self._suffixes:
            return "It holds no files."
        kinds = [f"{count:,} {suffix or 'without a suffix'}" for suffix, count in self._suffixes.most_common()]
        reasons = [f"  - {reason}" for reason in self.skipped[:MOST_SHOWN]]
        return "\n".join([f"Its files are: {some_of(kinds, MOST_SHOWN)}.", *reasons])

    def _search(self, folder: Path) -> list[Path]:
        if folder.resolve() in self._seen:  # a link back
            return []
        self._seen.add(folder.resolve())
        paths = [path for path in children(folder) if path.name not in _NEVER_RECORDINGS]
        files = [path for path in paths if path.is_file()]
        self._suffixes.update(path.suffix.lower() for path in files)
        found = [each for path in paths if path.is_dir() for each in self._search(path)]
        # OpenFace puts a folder of cropped faces beside the files that it writes for each frame.
        if files and all(map(is_video, found)) and self._is_one_recording(folder):
            return [folder]
        whole = [path for path in files if not path.name.lower().endswith(_FRAME_ENDINGS)]
        return found + self._recordings_among([path for path in whole if _WHOLE_RECORDING.search(path.name)])

    def _is_one_recording(self, folder: Path) -> bool:
        try:
            # Of a Live Link take, the table is listed: its name tells more than the folder's, which also holds a video.
            return format_of(str(folder)) not in (None, livelink.TAKE_FORMAT)
        except InputError:  # its files are tried one by one, and each then says why
            return False

    def _recordings_among(self, files: list[Path]) -> list[Path]:
        found = []
        live_link_takes: dict[str, list[Path]] = {}  # the app saves a take up to three times
        for path in files:
            kind = self._format(path)
            if kind is livelink.FORMAT:
                live_link_takes.setdefault(_take(path), []).append(path)
            elif kind is not None:
                found.append(path)
        for copies in live_link_takes.values():
            best = copies[0].with_name(livelink.best_copy([copy.name for copy in copies]))
            found.append(best)
            self.skipped += [f"{copy}: is the same take as {best.name}." for copy in copies if copy != best]
        return found

    def _format(self, path: Path) -> Format | None:
        try:
            kind = format_of(str(path))
        except InputError as error:
            self.skipped.append(str(error))
            return None
        if kind is None:
            self.skipped.append(f"{path}: holds no landmarks in a known format.")
        return kind


def _tracked(videos: Collection[Path], others: list[Path]) -> dict[Path, Path]:
    """The videos that have landmarks of their name. Where a name recurs, as `day1` may, the folder's counts too."""
    counts = Counter(path.name for path in [*videos, *others])
    recurring = {_take(Path(name)) for name, count in counts.items() if count > 1}

    def key(path: Path) -> tuple[str, str]:
        return (path.parent.name if _take(path) in recurring else ""), _take(path)

    landmarks = {key(path): path for path in others}
    return {video: landmarks[key(video)] for video in videos if key(video) in landmarks}


def _take(path: Path) -> str:
    """The name that a video and all files of its landmarks share."""
    return _TRACKERS_ENDING.sub("", without_suffix(path.name))
