"""The rows of a data set. Labels travel apart from them, so that no reading job can see one."""

import os
from collections.abc import Iterator

from msgspec import Struct

TRIM_ENDING = "clip.json"


class Sample(Struct, frozen=True, omit_defaults=True):
    """Where to find one recording."""

    sequence: str
    subject: str
    sources: tuple[str, ...]  # absolute paths of files or folders
    start: float | None = None  # seconds
    end: float | None = None
    fps: float | None = None  # of sources that hold no times

    @property
    def encrypted(self) -> bool:
        return any(source.lower().endswith(".gpg") for source in self.sources)


class Listing(Struct, frozen=True):
    """A data set before any recording is opened, sorted by subject and then by sequence."""

    samples: list[Sample]
    labels: dict[str, float]  # by sequence; a reference recording may have none
    scale: tuple[float, float]
    label_name: str
    columns: dict[str, dict[str, str]]  # the other columns, by lower-case name and then by sequence
    references: list[str]  # sequences marked in the `reference` column
    excluded: list[Sample]  # left out at the study's request
    simulated: bool
    label_files: list[str]  # where the labels came from, for provenance


def is_trim_file(path: str) -> bool:
    """Whether the path names the start and end that somebody marked in a recording, rather than a recording."""
    return path.lower().removesuffix(".gpg").removesuffix(".gz").endswith(TRIM_ENDING)


def files_under(source: str) -> Iterator[str]:
    """The source itself, or the files in that folder, in order of name and without hidden ones."""
    if not os.path.isdir(source):  # noqa: PTH112  # pathlib is too slow for a million files
        yield source
    for folder, subfolders, names in os.walk(source):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (f"{folder}/{name}" for name in sorted(names) if not name.startswith("."))
