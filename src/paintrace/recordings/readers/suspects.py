"""In a table without times, a column that counts up may be its clock or its frame number, whatever it is called."""

from collections.abc import Sequence

import numpy as np

from paintrace.files.table_cells import as_number
from paintrace.recordings.readers.clocks import agree, are_durations, times_as_written
from paintrace.recordings.readers.names import unix_unit
from paintrace.recordings.readers.roles import PER_SECOND, Role, question
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.timecodes import clock_seconds

_FIRST_ROWS = 8
_LEAST_STEPS = 3  # fewer may rise evenly by chance
_CAMERA_PERIODS = (1 / 250, 1 / 4)


def check_suspects(
    table: TrackerTable,
    columns: Sequence[int],
    roles: dict[int, Role],
    numbers: np.ndarray,
    has_frames: bool,
    fps: float | None,
) -> None:
    """Ask about any of these unused columns that would give the rows other times than `numbers` at `fps`."""
    first_rows = table.first_rows(_FIRST_ROWS) if columns else []
    for column in columns:
        kind = roles[column].kind if column in roles else None
        by_name = kind in ("time", "frame")
        if not by_name and not _rises([row[column] for row in first_rows if column < len(row)]):
            continue
        values = times_as_written(table, column)
        if values is None:
            if kind == "time" and len(table.levels(column)[0]) > len(np.unique(numbers)) / 2:
                raise question(table.label(column), "may hold times, in a notation that is not known")
            continue
        known = np.isfinite(values)
        ordered = values[known][np.argsort(numbers[known], kind="stable")]
        steps = np.diff(ordered)
        goes_down = are_durations(values, numbers) if by_name else (steps < 0).any()
        if goes_down or not (steps > 0).any():
            continue
        steps = steps[steps > 0]
        if len(steps) > len(np.unique(numbers)) or not np.ptp((values - numbers)[known]):
            continue  # it counts the rows of a long table, or repeats the frame numbers
        if fps and any(agree(values / per_second, numbers / fps) for per_second in PER_SECOND.values()):
            continue
        counts_frames = (steps == np.round(steps)).all() and (kind == "frame" or np.median(steps) == 1)
        if counts_frames and kind != "time":
            if not has_frames:
                raise question(table.label(column), "may number the frames, and skips some", "frame")
        elif kind == "time" or _ticks_like_a_camera(values[known], steps):
            raise question(table.label(column), "may hold the frames' times", "seconds", "milliseconds")


def _rises(cells: list[str]) -> bool:
    """Whether a column's first cells are numbers or times that only go up."""
    numbers = [as_number(cell) for cell in cells]
    values = clock_seconds(cells) if None in numbers else np.array(numbers)
    return values is not None and len(values) > _LEAST_STEPS and bool((np.diff(values) > 0).all())


def _ticks_like_a_camera(values: np.ndarray, steps: np.ndarray) -> bool:
    usual = np.median(steps)
    is_steady = np.mean(np.abs(steps / usual - 1) < 0.25) > 0.7
    units = (1.0, 1e3, 1e6, unix_unit(values) or 1.0)
    return bool(is_steady) and any(_CAMERA_PERIODS[0] < usual / unit < _CAMERA_PERIODS[1] for unit in units)
