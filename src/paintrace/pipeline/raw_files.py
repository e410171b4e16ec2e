"""Know raw files by their content, so that moving, copying or touching them changes nothing."""

import hashlib
import marshal
import os
import stat
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from paintrace.files.folders import files_inside
from paintrace.files.memo import Memo
from paintrace.files.progress import progress
from paintrace.pipeline.plan import digest
from paintrace.recordings.readers.limits import MOST_FILES, MOST_ZIP_BYTES
from paintrace.recordings.sample import Sample, side_files
from paintrace.video.kinds import VIDEO_SUFFIXES

_CHUNK_BYTES = 1 << 18
_COARSE_TICK, _FINE_TICK = 2 * 10**9, 2 * 10**7  # nanoseconds, on disks whose times are whole seconds and on others
_MARSHAL_VERSION = 2  # the last whose bytes depend on the values alone


class Fingerprint(NamedTuple):
    checksum: str  # SHA-256 of the files, joined in order: for a single file, what sha256sum prints
    layout: str  # a digest of the files' sizes, and of their names in a folder, and of any side files
    files: int
    size: int  # in bytes


_Files = dict[str, os.stat_result]  # by name within a source, which is "" for the source itself


class RawFiles:
    """Files are opened only when their size, times or place differ from the last time."""

    def __init__(self, data_set: str) -> None:
        """`data_set` names the memo of their checksums."""
        self._memo = Memo(f"checksums-{digest(data_set)}", Fingerprint)

    def fingerprint(self, sources: Sequence[str]) -> Fingerprint:
        found = [_regular_files(source) for source in sources]
        if any(map(_may_change_unseen, found)):
            return _fingerprint(sources, found)
        states = digest([_state(files) for files in found])
        return self._memo.answer(_sha256("\0".join(sources)), states, lambda: _fingerprint(sources, found))

    def fingerprints(self, samples: Sequence[Sample]) -> dict[str, Fingerprint]:
        """By sequence."""
        try:
            return {sample.sequence: self._of_sample(sample) for sample in progress(samples, "checksums")}
        finally:
            self.save()

    def _of_sample(self, sample: Sample) -> Fingerprint:
        own = self.fingerprint(sample.sources)
        beside = [path for source in sample.sources for path in side_files(source)]
        return own._replace(layout=digest(own.layout, self.fingerprint(beside))) if beside else own

    def save(self) -> None:
        self._memo.save()


def _sha256(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


def _regular_files(source: str) -> _Files:
    """The source itself, or the files in that folder, in order of name and without hidden ones."""
    if not Path(source).is_dir():
        status = _statuses([source]).get(source)
        return {} if status is None else {"": status}
    names = sorted(files_inside(source))[: MOST_FILES + 1]  # readers refuse more
    folder = os.open(source, os.O_RDONLY)  # so that its path is not looked up again for each file
    try:
        return _statuses(names, folder)
    finally:
        os.close(folder)


def _statuses(names: list[str], folder: int | None = None) -> _Files:
    files = {}
    for name in names:
        try:
            status = os.stat(name, dir_fd=folder)
        except OSError:  # a broken link; the reader will say so if it matters
            continue
        if stat.S_ISREG(status.st_mode):
            files[name] = status
    return files


def _state(files: _Files) -> str:
    """A digest of the files' names, sizes, times and places on the disk."""
    numbers = [(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino) for status in files.values()]
    packed = marshal.dumps(numbers, _MARSHAL_VERSION)  # far quicker than writing the numbers out as text
    return _sha256("\0".join(files)) + hashlib.sha256(packed).hexdigest()


def _may_change_unseen(files: _Files) -> bool:
    """A second edit within one tick of the disk's clock would leave the times as they are."""
    now = time.time_ns()
    recent = [status.st_ctime_ns for status in files.values() if abs(now - status.st_ctime_ns) < _COARSE_TICK]
    return any(changed % 10**9 == 0 or abs(now - changed) < _FINE_TICK for changed in recent)


def _fingerprint(sources: Sequence[str], found: list[_Files]) -> Fingerprint:
    files = [
        (f"{source}/{name}" if name else source, name, status)
        for source, of_source in zip(sources, found, strict=True)
        for name, status in of_source.items()
    ]
    content, layout = hashlib.sha256(), []
    for path, name, status in files:
        layout.append(f"{name}\0{status.st_size}\0")
        if status.st_size > MOST_ZIP_BYTES and not (name == "" and path.lower().endswith(VIDEO_SUFFIXES)):
            continue  # no reader opens it, and its refusal should not wait
        try:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                while chunk := file.read(_CHUNK_BYTES):
                    content.update(chunk)
        except OSError as error:  # the reader will say so, unless it has no need of this file
            layout.append(f"{error.errno} {status.st_ctime_ns}\0")
    size = sum(status.st_size for _, _, status in files)
    return Fingerprint(content.hexdigest(), _sha256("".join(layout)), len(files), size)
