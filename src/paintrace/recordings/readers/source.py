"""A file, a folder or a zip, seen alike as named files."""

import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path

from paintrace.errors import InputError
from paintrace.files.folders import files_inside, is_clutter
from paintrace.recordings.readers import gpg, limits
from paintrace.recordings.readers.table import TrackerTable

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_SMALL_FILE_BYTES = 2**16
_READ_ERRORS = (
    OSError,
    EOFError,
    UnicodeError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
_STAGE_ZIP = re.compile(r"-(face|pose)\.zip$")


class SourceError(InputError):
    """An InputError that already names its source."""


class Source:
    """One path of a recording. Nothing is opened or decrypted until it is needed."""

    def __init__(self, path: str, cleanup: ExitStack) -> None:
        self.path = path
        self._cleanup = cleanup
        self._files_by_ending: dict[str, list[str]] = {}
        self.encrypted = path.lower().endswith(".gpg")
        self._file = Path(path)
        self.name = self._file.name.lower().removesuffix(".gpg").removesuffix(".gz")
        with self.blamed():
            self.is_folder = self._file.is_dir()
            if not self.is_folder and not self._file.is_file():
                raise InputError("no such file or folder. Check the path.")
        self.is_zip = not self.is_folder and self.name.endswith(".zip")
        self.is_file: bool = not self.is_folder and not self.is_zip

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this source's path before the problems met inside, which readers word without it."""
        try:
            yield
        except SourceError:
            raise
        except InputError as error:
            raise SourceError(f"{self.path}: {error}") from None
        except MemoryError:
            raise SourceError(f"{self.path}: does not fit in memory. {limits.ADVICE}") from None
        except _READ_ERRORS as error:
            raise SourceError(
                f"{self.path}: cannot be read ({error}). Check its permissions, or copy it again."
            ) from None

    def files(self, ending: str) -> list[str]:
        """The paths of the files inside, at any depth, whose names have this lower-case ending."""
        if ending not in self._files_by_ending:
            # Mostly all files or none have the ending, which one search through all names tells quickly.
            names, listing = self._listing
            count = listing.count(f"{ending}\0")
            if 0 < count < len(names):
                names = [name for name in names if name.lower().endswith(ending)]
            self._files_by_ending[ending] = names if count else []
        return self._files_by_ending[ending]

    @cached_property
    def _listing(self) -> tuple[list[str], str]:
        if self.is_file:
            return [self.name], f"{self.name}\0"
        names = sorted(self._entries if self.is_zip else self._walk())
        return names, "\0".join([*names, ""]).lower()

    def _walk(self) -> list[str]:
        found = list(islice(files_inside(self.path), limits.MOST_FILES + 1))
        _check_file_count(len(found))
        return found

    @cached_property
    def _folder(self) -> int:
        descriptor = os.open(self.path, os.O_RDONLY)
        self._cleanup.callback(os.close, descriptor)
        return descriptor

    def read(self, file: str, most_bytes: int = limits.MOST_FILE_BYTES) -> bytes:
        """The content of one of `files`."""
        if self.is_file:
            return self._content(most_bytes)
        if self.is_zip:
            limits.check_bytes(self._entries[file].file_size, most_bytes, file)
            with self._zip.open(self._entries[file]) as stream:
                return stream.read(self._entries[file].file_size)
        # A small file takes three system calls, far fewer than with open(), and there is one per frame.
        descriptor = os.open(file, os.O_RDONLY, dir_fd=self._folder)
        try:
            content = os.read(descriptor, _SMALL_FILE_BYTES)
            if len(content) == _SMALL_FILE_BYTES:
                size = os.fstat(descriptor).st_size
                limits.check_bytes(size, most_bytes, file)
                content = os.pread(descriptor, size, 0)
            return content
        finally:
            os.close(descriptor)

    def may_hold(self, suffix: str, stage_zip: str | None = None) -> bool:
        """Whether files with this suffix can be inside. `stage_zip` is the stage zip that they are put in."""
        if self.is_file:
            return self.name.endswith(suffix)
        # Listing an encrypted zip is slow and needs the key, so its name is believed.
        stage = _STAGE_ZIP.search(self.name) if self.encrypted else None
        return stage is None or stage[1] == stage_zip

    @property
    def is_table(self) -> bool:
        return self.is_file and self.name.endswith(TABLE_SUFFIXES)

    @cached_property
    def table(self) -> TrackerTable:
        return TrackerTable(self.read(self.name))

    def _content(self, most_bytes: int) -> bytes:
        limits.check_bytes(self._file.stat().st_size, most_bytes, "the file")
        content = gpg.decrypt(self.path, most_bytes) if self.encrypted else self._file.read_bytes()
        if self.path.lower().removesuffix(".gpg").endswith(".gz"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most_bytes + 1)
            limits.check_bytes(len(content), most_bytes, "the unpacked file")
        return content

    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        limits.check_bytes(self._file.stat().st_size, limits.MOST_ZIP_BYTES, "the zip")
        archive = io.BytesIO(self._content(limits.MOST_ZIP_BYTES)) if self.encrypted else self.path
        return self._cleanup.enter_context(zipfile.ZipFile(archive))

    @cached_property
    def _entries(self) -> dict[str, zipfile.ZipInfo]:
        named = ((entry.filename.replace("\\", "/").removeprefix("./"), entry) for entry in self._zip.filelist)
        entries = {
            name: entry for name, entry in named if not name.endswith("/") and not any(map(is_clutter, name.split("/")))
        }
        _check_file_count(len(entries))
        unpacked = sum(entry.file_size for entry in entries.values())
        limits.check_bytes(unpacked, limits.MOST_UNPACKED_BYTES, "the unpacked zip")
        if any(entry.flag_bits & 1 for entry in entries.values()):
            raise InputError("is a zip with a password. Unpack it, or encrypt it with gpg instead.")
        return entries


def _check_file_count(count: int) -> None:
    if count > limits.MOST_FILES:
        raise InputError(f"holds more than the limit of {limits.MOST_FILES:,} files. Name one recording.")
