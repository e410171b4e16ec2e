"""Lists of the files that paintrace has written. It deletes no others."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from paintrace.files.storage import write_text


class Ledger:
    """A set of paths within `folder`, kept in `file`."""

    def __init__(self, file: Path, folder: Path) -> None:
        self.file, self.folder = file, folder
        self.paths: set[str] = set()
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self.paths = set(filter(is_inside, msgspec.json.decode(file.read_bytes(), type=list[str])))

    def add(self, paths: Iterable[str]) -> None:
        """Before the files are written, so that a killed run leaves none unlisted."""
        self._save(self.paths.union(paths))

    def delete(self, paths: Iterable[str]) -> None:
        """Those of these files that it lists, and the folders that this leaves empty."""
        listed = self.paths.intersection(paths)
        for path in listed:
            (self.folder / path).unlink(missing_ok=True)
        folders = {folder for path in listed for folder in PurePosixPath(path).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                (self.folder / folder).rmdir()
        self._save(self.paths - listed)

    def _save(self, paths: set[str]) -> None:
        if not paths:
            self.file.unlink(missing_ok=True)
        elif paths != self.paths:
            write_text(self.file, msgspec.json.encode(sorted(paths)).decode(), private=True)
        self.paths = paths


def is_inside(path: str) -> bool:
    return not PurePosixPath(path).is_absolute() and ".." not in PurePosixPath(path).parts
