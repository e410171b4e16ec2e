"""A sample sheet: one line a recording, with its subject, its files and its label."""

import os
import re
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from paintrace.datasets.conflicts import repeated_sequences
from paintrace.datasets.drafts import DraftListing, DraftSample
from paintrace.datasets.near_columns import near_column_problems
from paintrace.datasets.own_headers import key_problems, read_dataset_sheet
from paintrace.datasets.patterns import PathPattern
from paintrace.datasets.sheets import Headers, Row, Sheet, clean_name, column_name, read_sheet
from paintrace.errors import InputError, raise_problems
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

_PATH_COLUMN = re.compile(r"path(\d+|[ _].+)?")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median):?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\W|(\S+\s+){3}")  # a mark or a sentence, unlike a name
_OWN_COLUMNS = ("sequence", "subject", "path", "start", "end", "fps", "reference")


def list_sheet(dataset: Dataset) -> DraftListing:
    if not dataset.label:
        raise InputError("`dataset.label` is missing. Name the sheet's column that holds the pain score.")
    label = column_name(dataset.label)
    required = ["subject", label] if dataset.landmarks else ["subject", "path", label]
    sheet = read_dataset_sheet(dataset.path, dataset, required, _mappable(dataset.columns))
    pattern = None
    if dataset.landmarks:
        pattern = PathPattern(dataset.landmarks, [*sheet.columns, *filter(None, sheet.headers.values())])
    used = [label, *map(column_name, dataset.covariates), *(pattern.columns if pattern else ())]
    raise_problems(list(near_column_problems(sheet, used, "`columns: {{{own}: {header}}}` under `dataset:`")))
    path_columns = [column for column in _path_columns(sheet) if column not in used]
    drafts = []
    for row in sheet.rows:
        draft = DraftSample(Sample(row.text("sequence"), row.text("subject"), ()), row.where, problems=row.problems)
        draft.take_rating(row, label)
        row.text("subject", required=True)
        _add_recording(draft, row, path_columns, pattern)
        draft.columns = row.others([*_OWN_COLUMNS, *path_columns, label])
        if _is_a_recording(draft, row):
            drafts.append(draft)
    return DraftListing(drafts, dataset.label, None, [dataset.path], sheet.decimal_marks)


def list_unlabelled(path: str | Path, columns: Headers | None = None) -> tuple[list[Sample], list[str]]:
    r"""List a sheet of recordings to score, which needs only a `path` column. No recording is opened.

    Parameters
    ----------
    path : str or Path
        A CSV or .xlsx file. Without a `sequence` the path is the name, and without a `subject` column the
        subject is "".
    columns : dict, optional
        The sheet's own header for each of our columns, or None if it has no such column, as in `dataset.columns`.

    Returns
    -------
    samples : list of Sample
        In the sheet's order.
    references : list of str
        The sequences that its `reference` column marks.

    Raises
    ------
    InputError
        With all of the sheet's problems.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Path(folder, "rest.csv").touch()
    ...     _ = Path(folder, "new.csv").write_text("path,subject,reference\nrest.csv,007,yes\n")
    ...     samples, references = list_unlabelled(Path(folder, "new.csv"))
    >>> samples[0].subject, references
    ('007', ['rest.csv'])
    """
    raise_problems(list(key_problems("`--column`", columns or {}, ["path"], _mappable(columns or {}))))
    sheet = read_sheet(path, ["path"], columns)
    raise_problems(list(near_column_problems(sheet, (), "`--column {own}={header}`")))
    path_columns = _path_columns(sheet)
    drafts = []
    for row in sheet.rows:
        sample = Sample(row.text("sequence"), row.text("subject", required="subject" in sheet.columns), ())
        draft = DraftSample(sample, row.where, reference=row.flag("reference"), problems=row.problems)
        _add_recording(draft, row, path_columns, None)
        draft.locate_sources()
        drafts.append(draft)
    raise_problems([*(text for draft in drafts for text in draft.problems), *repeated_sequences(drafts)])
    return [draft.sample for draft in drafts], [draft.sample.sequence for draft in drafts if draft.reference]


def _is_a_recording(draft: DraftSample, row: Row) -> bool:
    """Unlike a note, a line of units, or a total under the table."""
    first, *others = dict.fromkeys(filter(None, row.cells.values())) or [""]
    if _SUMMARY.fullmatch(first):
        return bool(draft.sample.sources) and not draft.unrated
    if draft.unrated and not others and _FOOTNOTE.match(first):
        return False
    return bool(draft.sample.subject or draft.sample.sequence) or not draft.unrated


def _mappable(headers: Headers) -> list[str]:
    return [*_OWN_COLUMNS, *filter(_PATH_COLUMN.fullmatch, map(column_name, headers))]


def _path_columns(sheet: Sheet) -> list[str]:
    return [column for column in sheet.columns if _PATH_COLUMN.fullmatch(column)]


def _add_recording(draft: DraftSample, row: Row, path_columns: list[str], pattern: PathPattern | None) -> None:
    """Its sources and the part to keep, and a name if the sheet gives none."""
    # Each is a folder and a path from there. A cell is taken as written, as a file's name may hold any space.
    paths = [(row.sheet.path.parent, row.cells[column]) for column in path_columns if row.text(column)]
    if pattern and (filled := draft.path_from(pattern, row.cells)):
        paths.insert(0, (pattern.root, filled))
    if not paths and not pattern:
        row.text("path", required=True)
    start, end, fps = _timing(row)
    sequence = draft.sample.sequence
    if paths and not sequence:
        sequence = _name(paths[0][1], start, end)
    sources = tuple(_source(folder, path) for folder, path in paths)
    draft.sample = replace(draft.sample, sequence=sequence, sources=sources, start=start, end=end, fps=fps)


def _timing(row: Row) -> tuple[float | None, float | None, float | None]:
    start, end, fps = row.number("start"), row.number("end"), row.number("fps")
    if start is not None and start < 0:
        row.complain(f"`start` is {start:g}. Give seconds from the beginning of the recording, 0 or more.")
    if end is not None and end <= (start or 0):
        row.complain(f"`end` is {end:g}, not after the start at {start or 0:g}. Give both in seconds.")
    if fps is not None and fps <= 0:
        row.complain(f"`fps` is {fps:g}. Give the frames per second, or leave it empty.")
    return start, end, fps


def _name(path: str, start: float | None, end: float | None) -> str:
    name = clean_name(path).replace("\\", "/")
    if not start and not end:
        return name
    until = f"{end:g}" if end else "end"
    return f"{name} {start or 0:g}-{until}"


def _source(folder: Path, text: str) -> str:
    text = text.replace("\\", "/")
    if PureWindowsPath(text).drive:
        return text
    path = Path.home() / text[2:] if text.startswith("~/") else folder / text
    # Dropping "x/.." as text would name another file if x is a link.
    return os.path.realpath(path) if ".." in path.parts else str(path)
