"""Cut a recording into windows of time, each of which is scored as a recording of its own."""

from dataclasses import fields, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.recording import Recording
from paintrace.trajectories.faces import LEAST_FRAMES, has_velocity

LEAST_TRACKED = 0.25  # the share of a window's frames that it needs


class Window(NamedTuple):
    start: float  # seconds, on the recording's clock
    end: float
    recording: Recording


def whole(recording: Recording) -> Window:
    return Window(float(recording.times[0]), float(recording.times[-1] + 1 / recording.fps), recording)


def has_enough_frames(recording: Recording) -> bool:
    return len(recording) > LEAST_FRAMES and has_velocity(recording.stretches, 1).sum() >= LEAST_FRAMES


def require_enough_frames(recording: Recording) -> None:
    if not has_enough_frames(recording):
        raise InputError(f"is too short, with {len(recording)} usable frames. Leave it out.")


def windows_of(recording: Recording, seconds: float) -> list[Window]:
    """Consecutive windows. A rest of under half a window joins the last one, and those without a face are left out."""
    if not seconds * recording.fps >= LEAST_FRAMES + 1:
        least = (LEAST_FRAMES + 1) / recording.fps
        raise InputError(f"cannot be cut into windows of {seconds:g} s. At its frame rate they need {least:.2g} s.")
    start, end, _ = whole(recording)
    later_starts = start + seconds * np.arange(1, round((end - start) / seconds))
    edges = np.concatenate([[start], later_starts, [end]])
    frames = np.searchsorted(recording.times, edges - 0.5 / recording.fps)
    windows = []
    for (begins, ends), (first, last) in zip(pairwise(edges.tolist()), pairwise(frames), strict=True):
        if last - first >= LEAST_TRACKED * (ends - begins) * recording.fps:
            part = _frames_of(recording, slice(first, last))
            if has_enough_frames(part):
                windows.append(Window(begins, ends, part))
    if not windows:
        raise InputError(f"has no window of {seconds:g} s in which the face was tracked. Trim it to where it was.")
    return windows


def _frames_of(recording: Recording, frames: slice) -> Recording:
    values = {field.name: getattr(recording, field.name) for field in fields(recording)}
    arrays: dict[str, Any] = {name: each[frames] for name, each in values.items() if isinstance(each, np.ndarray)}
    return replace(recording, **arrays)
