"""What the estimators take as a recording: a `Recording`, or a bare array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPES, POINT_LAYOUTS
from paintrace.recordings.recording import Recording


def recordings_of(X: Sequence[Recording | ArrayLike], fps: float) -> list[Recording]:
    """An array holds points or blendshapes at `fps` frames a second. A frame with a NaN is a tracking gap."""
    if not 0 < fps < np.inf:
        raise InputError(f"`fps` must be above 0, not {fps}.")
    return [item if isinstance(item, Recording) else _from_array(item, fps, f"X[{i}]") for i, item in enumerate(X)]


def _from_array(item: ArrayLike, fps: float, name: str) -> Recording:
    try:
        values = np.asarray(item, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} is neither a Recording nor an array of numbers.") from None
    are_points = values.ndim == 3 and values.shape[1] in POINT_LAYOUTS and values.shape[2] in (2, 3)
    if not are_points and values.shape[1:] != (BLENDSHAPES.size,):
        sizes = ", ".join(map(str, POINT_LAYOUTS))
        raise InputError(f"{name} has shape {values.shape}. Give (frames, {sizes} points, 2 or 3), or (frames, 52).")
    tracked = np.flatnonzero(np.isfinite(values).all(axis=tuple(range(1, values.ndim))))
    times, filled = tracked / fps, np.zeros(len(tracked), bool)
    if are_points:
        return Recording(times, fps, filled, points=values[tracked])
    return Recording(times, fps, filled, blendshape_values=values[tracked])
