"""Filters along time, whose widths are in seconds. None reaches across a tracking gap."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

GAUSSIAN_REACH = 3  # standard deviations
FRAMES_AT_ONCE = 128  # that one matrix product smooths


class Clock(NamedTuple):
    """How a recording's frames lie in time."""

    fps: float
    stretches: np.ndarray  # (frames,), as in Recording

    def frames_in(self, seconds: float) -> int:
        """No more than there are."""
        return min(round(seconds * self.fps), len(self.stretches))


@lru_cache(16)
def _gaussian_band(spread: float, reach: int) -> np.ndarray:
    """Weights, for each of FRAMES_AT_ONCE frames, on those frames and `reach` more on either side."""
    offsets = np.arange(-reach, FRAMES_AT_ONCE + reach) - np.arange(FRAMES_AT_ONCE)[:, None]
    return np.where(np.abs(offsets) <= reach, np.exp(-0.5 * (offsets / spread) ** 2), 0)


def smoothed(values: np.ndarray, clock: Clock, seconds: float) -> np.ndarray:
    """Each column of (frames, columns) under a Gaussian window whose standard deviation is `seconds`."""
    reach = clock.frames_in(GAUSSIAN_REACH * seconds)
    band, result = _gaussian_band(seconds * clock.fps, reach), np.empty(values.shape)
    for start in range(0, len(values), FRAMES_AT_ONCE):
        stop = min(start + FRAMES_AT_ONCE, len(values))
        first, last = max(start - reach, 0), min(stop + reach, len(values))
        same_stretch = clock.stretches[start:stop, None] == clock.stretches[first:last]
        weights = np.where(same_stretch, band[: stop - start, first - start + reach : last - start + reach], 0)
        result[start:stop] = weights @ values[first:last] / weights.sum(axis=1, keepdims=True)
    return result


def without_brief_peaks(values: np.ndarray, clock: Clock, seconds: float) -> np.ndarray:
    """Each peak of a (frames,) curve cut down to the height that it holds for `seconds`: a morphological opening."""
    before, after = _neighbours(clock)
    for extreme in (np.minimum, np.maximum):
        for _ in range(clock.frames_in(seconds / 2)):
            values = extreme(values, extreme(values[before], values[after]))
    return values


def speeds(values: np.ndarray, clock: Clock) -> np.ndarray:
    """The change a second of each column, by central differences; 0 for a frame that stands alone."""
    before, after = _neighbours(clock)
    return (values[after] - values[before]) * (clock.fps / np.maximum(after - before, 1))[:, None]


def _neighbours(clock: Clock) -> tuple[np.ndarray, np.ndarray]:
    """The frame before and the frame after each one. At the end of a stretch, that is the frame itself."""
    before, after = np.arange(len(clock.stretches)), np.arange(len(clock.stretches))
    joined = np.flatnonzero(np.diff(clock.stretches) == 0)
    before[joined + 1], after[joined] = joined, joined + 1
    return before, after
