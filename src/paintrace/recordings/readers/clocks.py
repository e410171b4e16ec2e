"""The time of each row of a table, from whichever columns tell it."""

import numpy as np

from paintrace.errors import InputError
from paintrace.files.table_cells import as_number
from paintrace.recordings.readers.names import last_numbers, unix_unit
from paintrace.recordings.readers.roles import Role, question
from paintrace.recordings.readers.table import TrackerTable, plain_name
from paintrace.recordings.readers.timecodes import Timecodes, clock_seconds
from paintrace.recordings.readers.track import Request

_LONGEST_PERIOD = 0.9
_COARSE_TICK = 0.095  # seconds; a clock that moves in such steps is slower than the camera
_UNQUALIFIED = ("time", "timestamp", "timestampms", "timems", "t")  # unlike `frame_time`, never a duration


def row_times(
    table: TrackerTable, roles: dict[int, Role], numbers: np.ndarray | None, request: Request, notes: list[str]
) -> np.ndarray | None:
    """Seconds, from the columns of times in `roles`. `numbers` are the rows' frames, if those are known."""
    clocks: dict[int, np.ndarray] = {}
    problems = []
    for column, role in roles.items():
        try:
            seconds = _seconds(table, column, role, numbers, request)
        except InputError as problem:  # of no matter beside a sound clock
            problems.append(problem)
            continue
        if seconds is not None:
            clocks[column] = seconds
    running = {column: seconds for column, seconds in clocks.items() if np.nanmax(seconds) > np.nanmin(seconds)}
    if not running:
        if problems:
            raise problems[0]
        return next(iter(clocks.values()), None)
    # The finest clock is the one with most different values. Names settle a tie, so that order does not.
    finest = min(running, key=lambda column: (-len(np.unique(running[column])), table.header[column]))
    for column, seconds in running.items():
        if column != finest and not agree(seconds, running[finest]):
            doubt = f"tells other times than {table.label(finest)}"
            raise question(table.label(column), doubt, "seconds", "milliseconds")
    if numbers is not None and _is_coarse(running[finest], numbers):
        return _between_ticks(running[finest], numbers, table.label(finest), request, notes)
    return running[finest]


def agree(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two clocks differ only in their start, their rounding and a little drift."""
    difference = (first - second)[np.isfinite(first - second)]
    if not len(difference):
        return True
    rounding = max(_usual_step(first), _usual_step(second))
    return bool(np.ptp(difference) <= rounding + 0.02 * (np.nanmax(first) - np.nanmin(first)))


def times_as_written(table: TrackerTable, column: int) -> np.ndarray | None:
    """A column's numbers or clock times, or None if it holds other text."""
    values = table.column_if_numbers(column)
    if values is not None:
        return values
    texts, indices = table.levels(column)
    seconds = clock_seconds(texts)
    return None if seconds is None else seconds[indices]


def timecode_rate(timecodes: Timecodes, request: Request) -> float | None:
    """The rate that timecodes show, or else the one at which their rows come as often as the user said."""
    rate = timecodes.shown_rate()
    if rate is None and request.timeless_fps:
        rate = request.timeless_fps * timecodes.step
        return rate if rate > timecodes.frames.max() else None
    return rate


def _seconds(
    table: TrackerTable, column: int, role: Role, numbers: np.ndarray | None, request: Request
) -> np.ndarray | None:
    values = table.column_if_numbers(column)
    if values is None:
        return _text_seconds(table, column, role, request)
    if not np.isfinite(values).any():
        return None
    values = np.where(np.isfinite(values), values, np.nan)
    if role.given:
        return values / (role.per_second or 1)
    if plain_name(table.header[column]) not in _UNQUALIFIED and are_durations(values, numbers):
        return None
    per_second = role.per_second or 1
    step = _usual_step(values if numbers is None else values[np.unique(numbers, return_index=True)[1]])
    if role.per_second is None or step / per_second > _LONGEST_PERIOD:
        per_second = unix_unit(values) or per_second
    if per_second == 1e3 and 0.002 < step < 0.5:  # LibreFace writes seconds into `frame_time_in_ms`
        per_second = 1
    seconds = values / per_second
    in_whole_seconds = step == per_second and numbers is not None and _is_coarse(seconds, numbers)
    if step / per_second > _LONGEST_PERIOD and not in_whole_seconds:
        doubt = f"has times {step:.4g} apart: too far for a camera, unless the unit is as in `timestamp_ms`"
        raise question(table.label(column), doubt, "milliseconds", "microseconds", "seconds", "frame")
    return seconds


def _text_seconds(table: TrackerTable, column: int, role: Role, request: Request) -> np.ndarray | None:
    texts, indices = table.levels(column)
    if len(texts) == 1:  # such as the date, or the name of a visit
        return None
    if timecodes := Timecodes.of(texts):
        rate = timecode_rate(timecodes, request)
        if rate is None:
            raise InputError(f"has too few timecodes in {table.label(column)} to show their rate. Set `fps`.")
        return timecodes.seconds(rate)[indices]
    seconds = clock_seconds(texts)
    if seconds is not None:
        return seconds[indices]
    if role.given and (numbers := last_numbers(texts)) is not None:  # the names of images
        return numbers[indices] / (role.per_second or 1)
    if all(as_number(text) is None for text in texts):
        raise question(table.label(column), f"holds {texts[0][:40]!r}, a notation of time that is not supported")
    try:
        return table.column(column)
    except InputError as problem:  # which names the line
        raise InputError(f"{problem} If it holds no times, set it to `ignore` in `column_roles`.") from None


def _usual_step(values: np.ndarray) -> float:
    steps = np.diff(np.unique(values[np.isfinite(values)]))
    return float(np.sort(steps)[(len(steps) - 1) // 2]) if len(steps) else 0.0


def are_durations(values: np.ndarray, numbers: np.ndarray | None) -> bool:
    """How long each frame took goes up and down, while a clock that goes back does so rarely."""
    ordered = values if numbers is None else values[np.argsort(numbers, kind="stable")]
    steps = np.diff(ordered[np.isfinite(ordered)])
    down, up = int(np.count_nonzero(steps < 0)), int(np.count_nonzero(steps > 0))
    return min(down, up) > max(0.25 * (down + up), 1)


def _is_coarse(seconds: np.ndarray, numbers: np.ndarray) -> bool:
    return _usual_step(seconds) > _COARSE_TICK and len(np.unique(seconds)) < 0.75 * len(np.unique(numbers))


def _between_ticks(
    seconds: np.ndarray, numbers: np.ndarray, label: str, request: Request, notes: list[str]
) -> np.ndarray | None:
    """Even times for frames that share their timestamps, at the rate between the clock's first and last tick."""
    frames, first = np.unique(numbers, return_index=True)
    ticks = np.flatnonzero(np.diff(seconds[first]) > 0) + 1
    if len(ticks) < 2:
        if request.timeless_fps is None:
            raise InputError(f"has times in {label} that are too coarse to show its frame rate. Set `fps`.")
        return None
    if (np.diff(seconds[first]) < 0).any():
        return seconds  # two recordings in one file, which is refused later
    rate = np.ptp(frames[ticks]) / np.ptp(seconds[first][ticks])
    notes.append(f"The times in {label} are coarse; took their mean rate of {rate:.4g} frames a second.")
    return numbers / rate
