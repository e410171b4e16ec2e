"""Filters along time, whose widths are in seconds. None reaches across a tracking gap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

GAUSSIAN_REACH = 3  # standard deviations


class Clock(NamedTuple):
    """How a recording's frames lie in time."""

    fps: float
    stretches: np.ndarray  # (frames,), as in Recording


def _neighbours(clock: Clock, seconds: float) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """For each offset up to `seconds` either way: its time, the frames there, and whether they are in the stretch.

    Where they are not, the stretch's nearest frame stands in.
    """
    frames = np.arange(len(clock.stretches))
    first = np.searchsorted(clock.stretches, clock.stretches, side="left")
    last = np.searchsorted(clock.stretches, clock.stretches, side="right") - 1
    reach = min(round(seconds * clock.fps), len(frames))
    for offset in range(-reach, reach + 1):
        nearest = np.clip(frames + offset, first, last)
        yield offset / clock.fps, nearest, nearest == frames + offset


def smoothed(values: np.ndarray, clock: Clock, seconds: float) -> np.ndarray:
    """Each column of (frames, columns) under a Gaussian window whose standard deviation is `seconds`."""
    total, weights = np.zeros(values.shape), np.zeros((len(values), 1))
    for time, frames, inside in _neighbours(clock, GAUSSIAN_REACH * seconds):
        weight = np.where(inside, np.exp(-0.5 * (time / seconds) ** 2), 0)[:, None]
        total += weight * values[frames]
        weights += weight
    return total / weights


def without_brief_peaks(values: np.ndarray, clock: Clock, seconds: float) -> np.ndarray:
    """Each peak cut down to the height that it holds for `seconds`: a morphological opening."""
    for extreme in (np.minimum, np.maximum):
        result = values
        for _, frames, _ in _neighbours(clock, seconds / 2):
            result = extreme(result, values[frames])
        values = result
    return values


def speeds(values: np.ndarray, clock: Clock) -> np.ndarray:
    """The change a second of each column, by central differences; 0 for a frame that stands alone."""
    frames = np.arange(len(values))
    joined = np.diff(clock.stretches) == 0
    before, after = frames - np.r_[False, joined], frames + np.r_[joined, False]
    return (values[after] - values[before]) * clock.fps / np.maximum(after - before, 1)[:, None]
