"""Samples from what a command line names: sheets, and recordings themselves."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from paintrace.cli.finder import Finder
from paintrace.datasets import list_unlabelled, with_trim_files
from paintrace.datasets.folders import trim_files
from paintrace.datasets.lee import take_at
from paintrace.datasets.sheets import Headers, read_sheet
from paintrace.errors import InputError, raise_problems
from paintrace.recordings.readers import read_recording
from paintrace.recordings.readers.choice import format_of
from paintrace.recordings.readers.source import TABLE_SUFFIXES
from paintrace.recordings.sample import Sample


def samples_of(
    names: Sequence[str], fps: float | None, columns: Headers | None = None
) -> tuple[list[Sample], list[str]]:
    """The samples in order, and the sequences marked as reference. A sheet's own `fps` comes before the given one."""
    samples, references, problems = [], [], []
    for name in without_attached_trims(names):
        try:
            listed, marked = list_unlabelled(name, columns) if _is_sheet(name, columns) else ([sample_at(name)], [])
        except InputError as error:
            problems.append(str(error))
        else:
            samples += [replace(sample, fps=sample.fps or fps) for sample in listed]
            references += marked
    repeated = [name for name, count in Counter(sample.sequence for sample in samples).items() if count > 1]
    raise_problems(problems + [f"{name} is given more than once. Name each recording once." for name in repeated])
    return samples, references


def sample_at(name: str) -> Sample:
    """With its trims and, in Lee et al.'s layout, the face data, which holds the frames' times."""
    path = Path(os.path.abspath(name))  # noqa: PTH100  # `.` and `..` have no name to put a trim beside
    if path.is_dir() and format_of(str(path)) is None and (found := Finder().recordings_in(path)):
        raise InputError(
            f"{name} is a folder of recordings, not one recording. Name the recordings themselves, such as "
            f"{Path(name, found[0].relative_to(path))}. A `*` in the path names many at once."
        )
    companions = [str(other) for part, other in sorted(take_at(path).items()) if part != "pose"]
    return Sample(name, "", with_trim_files((str(path), *companions)))


def without_attached_trims(names: Sequence[str]) -> list[str]:
    """`takes/*` also names the clip.json files, which their recordings bring along anyway."""
    trims = trim_files(names)
    attached = {source for name in names if trims and name not in trims for source in sample_at(name).sources}
    return [name for name in names if name not in trims or sample_at(name).sources[0] not in attached]


def _is_sheet(name: str, columns: Headers | None) -> bool:
    path = Path(name)
    if not path.is_file() or path.suffix.lower() not in TABLE_SUFFIXES:
        return path.suffix.lower() in (".xlsx", ".xlsm")
    if _succeeds(lambda: read_sheet(path, [(columns or {}).get("path") or "path"])):
        return not _succeeds(lambda: read_recording(path))  # a tracker may note the video's path in every row
    if format_of(name) is None:
        raise InputError(
            f"{name} is neither a sheet, which has a `path` column and a line for each recording, nor a table of "
            "landmarks or blendshapes. Check its header, or name the column of paths with `--column path=HEADER`."
        )
    return False


def _succeeds(read: Callable[[], object]) -> bool:
    try:
        read()
    except InputError:
        return False
    return True
