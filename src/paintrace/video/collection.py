"""Track many videos into a folder of landmark files that the user keeps."""

import hashlib
import os
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZipFile

from paintrace.datasets.folders import trim_files, with_trim_files
from paintrace.errors import InputError, raise_problems
from paintrace.files.damage import NPZ_FAULTS
from paintrace.files.folders import is_clutter
from paintrace.files.progress import progress
from paintrace.files.storage import load_header, writing
from paintrace.recordings.sample import TRIM_ENDING
from paintrace.video.clips import blamed
from paintrace.video.face_model import TRACKER
from paintrace.video.kinds import LANDMARK_SUFFIX, VIDEO_SUFFIXES, image_names, is_video
from paintrace.video.landmark_file import LandmarkHeader
from paintrace.video.wanted import Wanted

if TYPE_CHECKING:
    from paintrace.video.tracker import Tracker


class Tracking(NamedTuple):
    """What became of one clip. If neither is set, its landmark file was there already."""

    is_new: bool = False
    problem: str = ""


def landmark_files(inputs: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """The landmark file of each clip in or under `inputs`. They lie in `folder` as the clips lie among themselves."""
    clips, roots, problems = [], [], []
    for given in inputs:
        path = Path(os.path.abspath(given))  # noqa: PTH100  # without "..", but under the name of any link
        found = _clips_under(path)
        if not path.exists():
            problems.append(f"{given}: no such file or folder. Check the path.")
        elif not found:
            problems.append(f"{given}: no video here. Give folders of images, or files in {', '.join(VIDEO_SUFFIXES)}.")
        clips += found
        roots.append(path.parent if found == [path] else path)
    raise_problems(problems)

    root = os.path.commonpath(roots)
    by_output: dict[Path, Path] = {}
    for clip in dict.fromkeys(clips):
        name = clip.name if clip.is_dir() else clip.stem
        output = folder / clip.relative_to(root).with_name(name + LANDMARK_SUFFIX)
        if by_output.setdefault(output, clip) != clip:
            problems.append(f"{by_output[output]} and {clip} would both be saved as {output}. Rename one.")
    raise_problems(problems)
    return {clip: output for output, clip in by_output.items()}


def _clips_under(path: Path) -> list[Path]:
    if is_video(path):
        return [path]
    if not path.is_dir():
        return []
    inside = (each for each in sorted(path.iterdir()) if not is_clutter(each.name))
    return [clip for each in inside if not (each.is_symlink() and each.is_dir()) for clip in _clips_under(each)]


def track_all(outputs: dict[Path, Path], image_fps: float | None, cores: int) -> list[Tracking]:
    """Track each clip into its output, one to a core."""
    tasks = [(clip, image_fps, output) for clip, output in outputs.items()]
    workers = min(cores, len(outputs))
    if workers == 1:
        return [_outcome(*task) for task in progress(tasks, "Tracking videos")]
    # FFmpeg's threads do not survive a fork. Ctrl-C ends the workers at once, and without a traceback each.
    with ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_DFL)) as pool:
        try:
            jobs = [pool.submit(_outcome, *task) for task in tasks]
            return [job.result() for job in progress(jobs, "Tracking videos")]
        except BrokenProcessPool:
            raise InputError("A worker was killed, perhaps for memory. Run this again with fewer `--cores`.") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _outcome(clip: Path, image_fps: float | None, output: Path) -> Tracking:
    try:
        is_new = _keep(clip, image_fps, output)
        _copy_trims(clip, output)
    except InputError as error:
        return Tracking(problem=str(error))
    return Tracking(is_new=is_new)


def _copy_trims(clip: Path, output: Path) -> None:
    """The whole clip is tracked, so its landmarks need its trim to give the same results."""
    copy = Path(f"{output}.{TRIM_ENDING}")
    for trim in trim_files(with_trim_files((str(clip),))):
        with blamed(trim):
            content = Path(trim).read_bytes()
        if not copy.exists():
            with writing(copy) as file:
                file.write(content)
        elif copy.read_bytes() != content:
            raise InputError(f"{trim} and {copy} trim the same recording differently. Delete the one that is wrong.")


@cache
def _tracker() -> "Tracker":
    """One for each process that tracks."""
    from paintrace.video.tracker import Tracker

    return Tracker()


def _keep(clip: Path, image_fps: float | None, output: Path) -> bool:
    """False if the output is there already. That of another video stays, as its video may be gone."""
    wanted = Wanted(image_fps=image_fps if clip.is_dir() else None)
    with blamed(clip):
        checksum = _checksum(clip)
    if output.exists() and output.stat().st_size:
        earlier = _header_if_sound(output)
        if earlier is None:
            raise InputError(f"{output} is cut off or damaged. Delete it, and it will be made again.")
        if earlier.video_sha256 != checksum:
            raise InputError(
                f"{clip}: {output} holds the landmarks of another video. Delete it, or choose another `--output`."
            )
        if (earlier.wanted, earlier.tracker) == (wanted, TRACKER):
            return False
    with blamed(clip):
        landmarks = _tracker().track(clip, wanted)
    landmarks.header.video_sha256 = checksum
    landmarks.save(output)
    return True


def _header_if_sound(output: Path) -> LandmarkHeader | None:
    try:
        with ZipFile(output) as archive:
            return None if archive.testzip() else load_header(output, LandmarkHeader)
    except NPZ_FAULTS:
        return None


def _checksum(clip: Path) -> str:
    """For a file, what sha256sum prints."""
    digest = hashlib.sha256()
    for path in [clip / name for name in sorted(image_names(clip))] or [clip]:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
