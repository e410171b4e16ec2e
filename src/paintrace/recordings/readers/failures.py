"""The rows of a table that its own flags and confidences mark as failed."""

import numpy as np

from paintrace.files.table_cells import as_flag, is_missing
from paintrace.recordings.readers.roles import Role, guess_role, question
from paintrace.recordings.readers.table import Table, plain_name
from paintrace.recordings.readers.track import Request

_HIGHEST_CONFIDENCE = 1.5  # OpenPose's overshoot 1
_CODES = (-1, 0, 1, 2, 3)  # what a flag or a tracker's status may hold
_UNFILLED = ("visibility", "presence")  # MediaPipe leaves these at 0 for a face


def row_failures(
    table: Table, roles: dict[int, Role], request: Request, min_confidence: float, counted: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """Reasons for `Track.failures`. Only the `counted` rows, by default all, show what a column holds."""
    rows = slice(None) if counted is None else counted
    failures: dict[str, np.ndarray] = {}
    for column, role in roles.items():
        if role.kind == "confidence":
            found = _unconfident(table, column, role, request, min_confidence, rows)
        elif role.kind in ("found", "failed"):
            found = _flagged(table, column, role, rows)
            if not role.sure and "error" not in plain_name(table.header[column]):  # a low error is a good one
                _unconfident(table, column, role, request, min_confidence, rows)  # `detection` may be a score
        else:
            continue
        if found is not None:
            reason, failed = found
            failures[reason] = failures.get(reason, False) | failed
    return failures


def as_shares(confidences: np.ndarray) -> np.ndarray:
    """Percentages become numbers from 0 to 1."""
    highest = np.nanmax(confidences)
    return confidences / 100 if 10 < highest <= 100 else confidences


def could_be_confidences(values: np.ndarray) -> bool:
    return bool(0 <= np.nanmin(values) < np.nanmax(values) <= _HIGHEST_CONFIDENCE)


def _unconfident(
    table: Table, column: int, role: Role, request: Request, least: float, rows: slice | np.ndarray
) -> tuple[str, np.ndarray] | None:
    values = table.column(column) if role.sure else table.column_if_numbers(column)
    if values is None or np.isnan(values[rows]).all():
        return None
    if plain_name(table.header[column]) in _UNFILLED and not np.nanmax(values[rows]):
        return None
    values = as_shares(values)
    if role.sure:
        return request.unconfident(values, least)
    if could_be_confidences(values[rows]) and (values[rows] < request.least_confidence(least)).any():
        raise question(table.label(column), "may be the tracker's confidence", "confidence")
    return None


def _flagged(table: Table, column: int, role: Role, rows: slice | np.ndarray) -> tuple[str, np.ndarray] | None:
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


def _flagged_in_words(table: Table, column: int, role: Role) -> tuple[str, np.ndarray] | None:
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
