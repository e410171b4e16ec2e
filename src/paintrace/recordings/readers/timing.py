"""When each frame was taken, and which part of a recording is wanted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers.track import Track, Trim

DEFAULT_FPS = 30.0
_FASTEST_CAMERA = 500.0
_TIMESTAMP_ROUNDING = 1e-3


@dataclass(frozen=True)
class Timeline:
    """The frames of a track in order of time."""

    rows: np.ndarray  # indices into the track
    times: np.ndarray  # rising, in seconds from the start of the source
    period: float  # the usual time between frames
    origin: float
    duration: float
    notes: tuple[str, ...]
    timed: bool  # False if the rate was assumed


def timeline(track: Track, given_fps: float | None, trimmed: bool) -> Timeline:
    """Order the frames. `given_fps` is the rate that the user gave for a track without times."""
    notes = []
    timeless_fps = given_fps or (None if trimmed else DEFAULT_FPS)
    clock = track.times
    if clock is not None and not is_camera_clock(clock):
        clock = None
        if timeless_fps:
            notes.append(f"The timestamps are not those of a camera; took {timeless_fps:g} frames a second.")
    if clock is None:
        if timeless_fps is None:
            raise InputError(
                "holds no times, so a start or end in seconds cannot be placed. Set `fps` to its frame rate."
            )
        clock, origin = track.numbers / timeless_fps, 0.0
    else:
        origin = float(np.nanmin(clock)) if track.origin is None else track.origin
    timed = np.flatnonzero(np.isfinite(clock))
    times, first = np.unique(clock[timed] - origin, return_index=True)
    if ignored := len(clock) - len(times):
        if clock is not track.times:
            raise InputError("repeats a frame number. Keep one face of one recording per file.")
        notes.append(f"Ignored {frames_text(ignored)} with a repeated or missing timestamp.")
    period = _period(np.diff(times)) if len(times) > 1 else 1 / (timeless_fps or DEFAULT_FPS)
    duration = max(track.duration, times[-1] + period)
    rate_known = track.timed if clock is track.times else given_fps is not None
    return Timeline(timed[first], times, period, origin, duration, tuple(notes), rate_known)


def check_order(times: np.ndarray) -> None:
    """Times in frame order are refused if they run backwards, as in two recordings joined together."""
    known = times[np.isfinite(times)]
    if (back := np.flatnonzero(np.diff(known) < 0)).size:
        raise InputError(
            f"has timestamps that go back from {known[back[0]]:g} to {known[back[0] + 1]:g}. "
            "Keep one recording per file."
        )


def is_camera_clock(clock: np.ndarray) -> bool:
    """OpenFace writes zeros for a folder of images, and old versions count frames as milliseconds."""
    known = clock[np.isfinite(clock)]
    return len(known) > 0 and bool(np.ptp(known) >= (len(known) - 1) / _FASTEST_CAMERA)


def _period(steps: np.ndarray) -> float:
    """The mean of the steps that skip no frame, which averages out the rounding of timestamps."""
    usual = np.sort(steps)[(len(steps) - 1) // 2]
    return float(steps[steps < 1.5 * usual].mean())


def is_even(steps: np.ndarray, period: float) -> bool:
    """Whether every step is a whole number of frames."""
    whole = np.maximum(np.round(steps / period), 1)
    return bool((np.abs(steps - whole * period) <= 0.1 * period + _TIMESTAMP_ROUNDING).all())


def window(line: Timeline, trims: Sequence[Trim]) -> tuple[float, float]:
    """The start and end that all trims leave, a little early so that rounded timestamps fall right."""
    starts, ends = zip((0.0, line.duration), *(_bounds(line, trim) for trim in trims), strict=True)
    return max(starts) - _TIMESTAMP_ROUNDING, min(ends) - _TIMESTAMP_ROUNDING


def _bounds(line: Timeline, trim: Trim) -> tuple[float, float]:
    for offset in (0.0, line.origin) if trim.may_be_clock else (0.0,):
        start = 0.0 if trim.start is None else trim.start - offset
        end = line.duration if trim.end is None else trim.end - offset
        if -_TIMESTAMP_ROUNDING <= start < min(end, line.duration) and end <= line.duration + line.period:
            return start, end
    start_text = "the start" if trim.start is None else f"{trim.start:.10g} s"
    end_text = "the end" if trim.end is None else f"{trim.end:.10g} s"
    raise InputError(
        f"the trim from {start_text} to {end_text} ({trim.given_by}) is empty or outside the recording, "
        f"which lasts {line.duration:.2f} s. Give a start and a later end in seconds from its beginning."
    )


def frames_text(count: int) -> str:
    return f"{count} frame" if count == 1 else f"{count} frames"
