"""Turn any format's track into evenly spaced frames with no tracking failure in them."""

from collections.abc import Sequence

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import face_shape, geometry, limits
from paintrace.recordings.readers.blendshapes import are_empty
from paintrace.recordings.readers.timing import Timeline, frames_text, is_even, window
from paintrace.recordings.readers.track import Track, Trim
from paintrace.recordings.recording import Recording

SAME_RATE = 0.02
_PIECE = 1000
_LARGEST_UNIT = 1000  # beyond any tracker's scale, so that only empty and broken cells are not below it
_MISSING = "missing from the source"


def clean(track: Track, line: Timeline, trims: Sequence[Trim], fps: float | None, max_gap: float) -> Recording:
    """Fill gaps of up to `max_gap` seconds, leave out the rest, and resample to `fps` if it is given."""
    start, end = window(line, trims)
    wanted = (line.times >= start) & (line.times < end)
    rows, times = line.rows[wanted], line.times[wanted]
    if not len(rows):
        raise InputError("has no frame between the start and the end. Correct the trim.")
    usable, reasons = _usable(track, rows)
    if missing := _missing_frames(times, line.period, (start, end) if track.duration else None):
        reasons[_MISSING] = missing
    because = ", ".join(f"{reason}: {count}" for reason, count in reasons.items())
    if not usable.any():
        raise InputError(f"has no usable frame ({because}). Track it again, or leave it out of the study.")

    if track.points is not None:
        face_shape.check_faces(geometry.some_faces(track.points, rows[usable]))

    rows, known = _with_next_frame(track, line, rows[usable], times[usable], end)
    gaps = _skipped(np.diff(known), line.period)
    too_long = gaps > max_gap / line.period + 0.05
    own_fps = round(1 / line.period, 6)
    fps = fps or own_fps
    grid, rate_notes = _grid(np.split(known, np.flatnonzero(too_long) + 1), line.period, fps)
    grid = grid[grid < end]
    points, confidences, blendshapes = (
        None if values is None else interpolate(known, values, rows, grid)
        for values in (track.points, track.confidences, track.blendshapes)
    )
    action_units = _action_units(track, known, rows, grid)

    notes = [*track.notes, *line.notes]
    failed, bridged = sum(reasons.values()), int(gaps[~too_long].sum())
    left_out = max(failed - bridged, 0)
    if failed:
        notes.append(f"No usable face in {frames_text(failed)} ({because}).")
    if bridged:
        notes.append(f"Filled {frames_text(bridged)} in gaps of up to {max_gap:g} s.")
    if left_out:
        notes.append(f"Left out {frames_text(left_out)} at the ends or in gaps over {max_gap:g} s.")
    if points is not None:
        notes += _turn_to_our_axes(points)
    return Recording(
        times=grid,
        fps=fps,
        filled=_in_gap(known, grid, line.period),
        points=points,
        confidences=confidences,
        blendshape_values=blendshapes,
        notes=(*notes, *rate_notes),
        frames_left_out=left_out,
        action_unit_values=np.column_stack(list(action_units.values())) if action_units else None,
        action_unit_names=tuple(action_units),
        tracker=track.tracker,
        timed=line.timed,
    )


def _with_next_frame(
    track: Track, line: Timeline, rows: np.ndarray, times: np.ndarray, end: float
) -> tuple[np.ndarray, np.ndarray]:
    """Add the sound frame just past a trim's end, so that a resampled frame may fall between the last one and it."""
    if line.times[-1] < end:
        return rows, times
    following = (line.times >= end) & (line.times < times[-1] + 1.5 * line.period)
    if not following.any() or not _usable(track, line.rows[following])[0].all():
        return rows, times
    return np.append(rows, line.rows[following]), np.append(times, line.times[following])


def _turn_to_our_axes(points: np.ndarray) -> list[str]:
    """Reverse, in place, each axis that points the wrong way, and give a note if there was one."""
    signs = face_shape.axis_signs(points[len(points) // 2])
    if signs.min() > 0:
        return []
    points *= signs.astype(points.dtype)
    axes = " and ".join("xyz"[axis] for axis in np.flatnonzero(signs < 0))
    return [f"Reversed {axes}, so that x points right, y down and z away."]


def _missing_frames(times: np.ndarray, period: float, bounds: tuple[float, float] | None) -> int:
    """Those at the ends show only where the video's length is known, which gives the `bounds`."""
    if bounds is None:
        return int(_skipped(np.diff(times), period).sum())
    start, end = bounds
    return int((times[0] - start) // period + _skipped(np.diff(times, append=end), period).sum())


def _action_units(track: Track, known: np.ndarray, rows: np.ndarray, grid: np.ndarray) -> dict[str, np.ndarray]:
    """Each unit at the times `grid`. A few empty cells are filled, so that they cost the points no frame."""
    if not track.action_units:
        return {}
    values = np.column_stack(list(track.action_units.values()))[rows]
    given = np.abs(values) < _LARGEST_UNIT
    if given.all():
        return dict(zip(track.action_units, interpolate(known, values, np.arange(len(rows)), grid).T, strict=True))
    return {
        name: np.interp(grid, known[is_given], column[is_given])
        for name, column, is_given in zip(track.action_units, values.T, given.T, strict=True)
        if is_given.mean() > 0.5
    }


def _usable(track: Track, rows: np.ndarray) -> tuple[np.ndarray, dict[str, int]]:
    """Which rows are sound, and how many of the others failed for each reason."""
    checks = list(track.failures.items())
    if track.points is not None:
        checks.append((geometry.NO_POINTS, ~geometry.has_points(track.points)))
        checks.append(("missing points", geometry.has_placeholders(track.points)))
    if track.blendshapes is not None:
        checks.append(("empty blendshapes", are_empty(track.blendshapes)))
    elif track.points is None:
        units = np.column_stack(list(track.action_units.values()))
        checks.append(("empty action units", ~(np.abs(units).max(axis=1) < _LARGEST_UNIT)))
    usable = np.ones(len(rows), bool)
    reasons: dict[str, int] = {}
    for reason, failed in checks:
        if count := np.count_nonzero(usable & failed[rows]):
            reasons[reason] = reasons.get(reason, 0) + int(count)
            usable &= ~failed[rows]
    return usable, reasons


def _skipped(steps: np.ndarray, period: float) -> np.ndarray:
    return np.maximum(np.round(steps / period) - 1, 0)


def _grid(stretches: list[np.ndarray], period: float, fps: float) -> tuple[np.ndarray, list[str]]:
    """The times of the output frames, and a note if they are not those of the source."""
    limits.check_frames(int(sum((times[-1] - times[0]) * fps * (1 - SAME_RATE) for times in stretches)))
    even = all(is_even(np.diff(times), period) for times in stretches)
    ratio = 1 / (period * fps)
    stride = max(round(ratio), 1)
    if even and abs(ratio / stride - 1) <= SAME_RATE:
        parts = [_every_frame(times, period)[::stride] for times in stretches]
        if stride == 1:
            return np.concatenate(parts), []
    else:
        parts = [_even_times(times[0], times[-1], fps) for times in stretches]
    source = f"{1 / period:.4g}" if even else f"uneven timestamps of about {1 / period:.4g}"
    return np.concatenate(parts), [f"Resampled from {source} to {fps:.4g} frames a second."]


def _even_times(first: float, last: float, fps: float) -> np.ndarray:
    count = int((last - first) * fps + 0.05) + 1  # with a margin for rounded timestamps
    return np.minimum(first + np.arange(count) / fps, last)


def _every_frame(times: np.ndarray, period: float) -> np.ndarray:
    """The given times exactly, with those of the skipped frames in between."""
    skipped = _skipped(np.diff(times), period)
    if not skipped.any():
        return times
    places = np.concatenate([[0], np.cumsum(skipped + 1)])
    return np.interp(np.arange(places[-1] + 1), places, times)


def _neighbours(known: np.ndarray, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    before = np.maximum(np.searchsorted(known, grid, side="right") - 1, 0)
    return before, np.minimum(before + 1, len(known) - 1)


def interpolate(known: np.ndarray, values: np.ndarray, rows: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """`values[rows]`, taken at the times `known`, at the times `grid`. Equal times give equal values."""
    limits.check_frames(len(grid), values[0].size)
    if np.array_equal(known, grid):
        return values[rows]
    before, after = _neighbours(known, grid)
    result = values[rows[before]]
    between = np.flatnonzero((grid > known[before]) & (after > before))
    # In pieces, so that a long mesh is not copied three more times.
    for first in range(0, len(between), _PIECE):
        piece = between[first : first + _PIECE]
        share = (grid[piece] - known[before[piece]]) / (known[after[piece]] - known[before[piece]])
        result[piece] += ((values[rows[after[piece]]] - result[piece]).T * share).T
    return result


def distance_to_nearest(known: np.ndarray, grid: np.ndarray) -> np.ndarray:
    before, after = _neighbours(known, grid)
    return np.minimum(np.abs(grid - known[before]), np.abs(known[after] - grid))


def _in_gap(known: np.ndarray, grid: np.ndarray, period: float) -> np.ndarray:
    if np.array_equal(known, grid):
        return np.zeros(len(grid), bool)
    return distance_to_nearest(known, grid) > 0.75 * period
