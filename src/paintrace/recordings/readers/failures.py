"""The rows of a table that its own flags and confidences mark as failed."""

from collections.abc import Iterator

import numpy as np

from paintrace.files.table_cells import as_flag, is_missing
from paintrace.recordings.readers.header import Header
from paintrace.recordings.readers.roles import Role, guess_role, question
from paintrace.recordings.readers.table import TrackerTable, plain_name
from paintrace.recordings.readers.track import Request

_HIGHEST_CONFIDENCE = 1.5  # OpenPose's overshoot 1
_CODES = (-1, 0, 1, 2, 3)  # what a flag or a tracker's status may hold
_UNFILLED = ("visibility", "presence")  # MediaPipe leaves these at 0 for a face

Failure = tuple[str, np.ndarray]  # a reason, and the rows for which it holds


def row_failures(header: Header, request: Request, counted: np.ndarray | None = None) -> list[Failure]:
    """Only the `counted` rows, by default all, show what a column holds."""
    rows = slice(None) if counted is None else counted
    found = []
    for column, role in header.roles.items():
        if role.kind in ("found", "failed"):
            found.append(_flagged(header.table, column, role, rows))
        elif role.kind == "confidence" and role.sure:
            found.append(_unconfident(header, column, request, rows))
    for column in _possible_confidences(header, request):
        values = header.table.column_if_numbers(column)
        if values is not None and may_show_doubt(values[rows], request.least_confidence(header.dialect.min_confidence)):
            raise question(header.table.label(column), "may be the tracker's confidence", "confidence")
    return list(filter(None, found))


def as_shares(confidences: np.ndarray) -> np.ndarray:
    """Percentages become numbers from 0 to 1."""
    highest = np.nanmax(confidences)
    return confidences / 100 if 10 < highest <= 100 else confidences


def may_show_doubt(values: np.ndarray, least: float) -> bool:
    """Whether these could be confidences, of a frame or of its points, that fail some frame."""
    if np.isnan(values).all():
        return False
    shares = as_shares(values).reshape(len(values), -1)
    in_range = 0 <= np.nanmin(shares) < np.nanmax(shares) <= _HIGHEST_CONFIDENCE
    return bool(in_range and (shares.mean(axis=1) < least).any())


def _possible_confidences(header: Header, request: Request) -> Iterator[int]:
    """Those whose names hint at it; and any at all, if `min_confidence` would otherwise have nothing to act on."""
    is_sought = request.reading.min_confidence is not None and not (header.of("confidence") or header.dialect.tracker)
    for column in header.unexplained:
        role = header.roles.get(column)
        if role is None:
            if is_sought and not header.columns.series:
                yield column
        elif role.kind in ("confidence", "found") and "err" not in plain_name(header.table.header[column]):
            yield column  # `detection` may be a score, but a low error is a good one


def _unconfident(header: Header, column: int, request: Request, rows: slice | np.ndarray) -> Failure | None:
    table = header.table
    values = table.column(column)
    if np.isnan(values[rows]).all():
        return None
    if np.nanmax(values[rows]) <= 0 and not header.dialect.tracker and not header.roles[column].given:
        if plain_name(table.header[column]) in _UNFILLED:
            return None
        raise question(table.label(column), "is never above 0, so that it would fail every frame")
    return request.unconfident(as_shares(values), header.dialect.min_confidence)


def _flagged(table: TrackerTable, column: int, role: Role, rows: slice | np.ndarray) -> Failure | None:
    label = table.label(column)
    values = table.column_if_numbers(column)
    if values is None:
        return _flagged_in_words(table, column, role)
    if np.isnan(values[rows]).all():
        return None
    if not role.sure:
        levels = np.unique(values[rows])
        if len(levels) > 1 and (np.isnan(levels) | np.isin(levels, _CODES)).all():
            doubt = "may mark the frames in which tracking failed, or number the faces"
            raise question(label, doubt, "found", "failed", "face")
        return None
    if role.kind == "found":
        return f"{label} is 0", ~(values >= 0.5)
    if not role.given and np.nanmax(values) > 1:
        raise question(label, "may mark the frames in which tracking failed, or count them", "failed")
    return f"{label} is set", np.nan_to_num(values) != 0


def _flagged_in_words(table: TrackerTable, column: int, role: Role) -> Failure | None:
    """Cells such as `ok` and `lost` say themselves which way the flag goes."""
    texts, indices = table.levels(column)
    if not role.sure and (len(texts) == 1 or not any(map(_is_about_tracking, texts))):
        return None
    failed = [_says_failed(text, role) for text in texts]
    if None in failed:
        text = texts[failed.index(None)]
        doubt = f"may mark the frames in which tracking failed, but holds {text[:40]!r} rather than 1 or 0"
        raise question(table.label(column), doubt)
    return f"{table.label(column)} says so", np.array(failed)[indices]


def _is_about_tracking(text: str) -> bool:
    role = guess_role(text)
    return role is not None and role.kind in ("found", "failed")


def _says_failed(text: str, role: Role) -> bool | None:
    meaning = guess_role(text)
    if meaning and meaning.sure and meaning.kind in ("found", "failed"):
        return meaning.kind == "failed"
    flag = False if is_missing(text) else as_flag(text)
    if flag is None or not role.sure:
        return None
    return flag == (role.kind == "failed")
