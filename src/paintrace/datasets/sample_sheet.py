"""A sample sheet: one line a recording, with its subject, its files and its label."""

import os
import re
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from paintrace.datasets.entries import Entry, Found, repeated_sequences
from paintrace.datasets.sheets import Row, Sheet, column_name, read_sheet
from paintrace.errors import InputError, raise_problems
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

_PATH_COLUMN = re.compile(r"path(\d+|[ _].+)?")
_OWN_COLUMNS = ("sequence", "subject", "start", "end", "fps", "reference")
_NEARLY_OWN_COLUMN = re.compile(r"(start|end)[ _]?[(\[]?(?:s|secs?|seconds|ms|time|frame)[)\]]?|frame[ _]?rate")


def list_sheet(dataset: Dataset) -> Found:
    if not dataset.label:
        raise InputError("`dataset.label` is missing. Name the sheet's column that holds the pain score.")
    label = column_name(dataset.label)
    entries = []
    for row in _read(dataset.path, ["sequence", "subject", "path", label]).rows:
        entry = _entry(row, row.text("sequence", required=True), row.text("subject", required=True))
        entry.label = row.number(label, required=not entry.reference)
        entry.columns.pop(label, None)
        entries.append(entry)
    return Found(entries, dataset.label, None, [dataset.path])


def list_unlabelled(path: str | Path) -> tuple[list[Sample], list[str]]:
    """The samples of a sheet that needs only `path`, in its order, and the sequences marked as reference.

    Without a `sequence` column the path is the name, and without a `subject` column the subject is "".
    """
    sheet = _read(path, ["path"])
    named = "sequence" in sheet.columns
    entries = []
    for row in sheet.rows:
        sequence = row.text("sequence", required=True) if named else row.text("path").replace("\\", "/")
        entry = _entry(row, sequence, row.text("subject", required="subject" in sheet.columns))
        if not named and (entry.sample.start or entry.sample.end):
            span = f"{entry.sample.start or 0:g}-{f'{entry.sample.end:g}' if entry.sample.end else 'end'}"
            entry.sample = replace(entry.sample, sequence=f"{sequence} {span}")
        entry.locate_sources()
        entries.append(entry)
    raise_problems([*(text for entry in entries for text in entry.problems), *repeated_sequences(entries)])
    return [entry.sample for entry in entries], [e.sample.sequence for e in entries if e.reference]


def _read(path: str | Path, required: list[str]) -> Sheet:
    """Refuses a column like `start (s)`: carried along as text, it would leave recordings untrimmed."""
    sheet = read_sheet(path, required)
    raise_problems(
        [
            f"{path}: the column `{near[0]}` would be ignored. Name it `{own}`, with values in "
            f"{'seconds' if near[1] else 'frames per second'}, or give it an unrelated name."
            for near in map(_NEARLY_OWN_COLUMN.fullmatch, sheet.columns)
            if near and (own := near[1] or "fps") not in sheet.columns
        ]
    )
    return sheet


def _entry(row: Row, sequence: str, subject: str) -> Entry:
    path_columns = [name for name in row.sheet.columns if _PATH_COLUMN.fullmatch(name)]
    paths = filter(None, (row.cells.get(name) for name in path_columns))
    sources = tuple(_source(path, row.sheet.path.parent) for path in paths)
    if not sources:
        row.text("path", required=True)
    start, end, fps = row.number("start"), row.number("end"), row.number("fps")
    if start is not None and start < 0:
        row.complain(f"`start` is {start:g}. Give seconds from the beginning of the recording, 0 or more.")
    if end is not None and end <= (start or 0):
        row.complain(f"`end` is {end:g}, not after the start at {start or 0:g}. Give both in seconds.")
    if fps is not None and fps <= 0:
        row.complain(f"`fps` is {fps:g}. Give the frames per second, or leave it empty.")
    return Entry(
        Sample(sequence, subject, sources, start, end, fps),
        row.where,
        reference=row.flag("reference"),
        columns=row.others([*_OWN_COLUMNS, *path_columns]),
        problems=row.problems,
    )


def _source(text: str, folder: Path) -> str:
    text = text.replace("\\", "/")
    if PureWindowsPath(text).drive:
        return text
    path = Path.home() / text[2:] if text.startswith("~/") else folder / text
    # Dropping "x/.." as text would name another file if x is a link.
    return os.path.realpath(path) if ".." in path.parts else str(path)
