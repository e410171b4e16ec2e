"""Know raw files by their content, so that moving, copying or touching them changes nothing."""

import hashlib
import os
import stat
import time
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from paintrace.files.memo import Memo
from paintrace.files.progress import progress
from paintrace.pipeline.plan import digest
from paintrace.recordings.readers.limits import MOST_FILES, MOST_ZIP_BYTES
from paintrace.recordings.sample import Sample, files_under, side_files
from paintrace.video.kinds import VIDEO_SUFFIXES

_CHUNK_BYTES = 1 << 18


class Fingerprint(NamedTuple):
    checksum: str  # SHA-256 of the files, joined in order: for a single file, what sha256sum prints
    layout: str  # a digest of the files' sizes, and of their names in a folder, and of any side files
    files: int
    size: int  # in bytes


class _File(NamedTuple):
    path: str
    name: str  # within its source
    status: os.stat_result


class RawFiles:
    """Files are opened only when their size, times or place differ from the last time."""

    def __init__(self, data_set: str) -> None:
        """`data_set` names the memo of their checksums."""
        self._memo = Memo(f"checksums-{digest(data_set)}", Fingerprint)

    def fingerprint(self, sources: Sequence[str]) -> Fingerprint:
        files = [file for source in sources for file in _regular_files(source)]
        if any(map(_may_change_unseen, files)):
            return _fingerprint(files)
        states = "".join(f"{path}\0{s.st_size} {s.st_mtime_ns} {s.st_ctime_ns} {s.st_ino}\0" for path, _, s in files)
        return self._memo.answer(_sha256("\0".join(sources)), _sha256(states), lambda: _fingerprint(files))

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


def _regular_files(source: str) -> list[_File]:
    files = []
    for path in islice(files_under(source), MOST_FILES + 1):  # readers refuse more
        try:
            status = os.stat(path)  # noqa: PTH116  # pathlib is too slow for a million files
        except OSError:  # a broken link; the reader will say so if it matters
            continue
        if stat.S_ISREG(status.st_mode):
            files.append(_File(path, path[len(source) :], status))
    return files


def _may_change_unseen(file: _File) -> bool:
    """A second edit within one tick of the disk's clock would leave the times as they are."""
    changed = file.status.st_ctime_ns
    tick = 2 * 10**9 if changed % 10**9 == 0 else 2 * 10**7
    return abs(time.time_ns() - changed) < tick


def _fingerprint(files: list[_File]) -> Fingerprint:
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
    size = sum(file.status.st_size for file in files)
    return Fingerprint(content.hexdigest(), _sha256("".join(layout)), len(files), size)
