"""Standardise features on the training recordings, without ever joining those into one array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.compiled import compiled
from paintrace.errors import InputError

# In standard deviations. Sums of the squares of such values still fit in float32.
FARTHEST = 1e15


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − mean) · factor, where factor is 1 / spread, or 0 for a feature that never varied."""

    mean: np.ndarray
    factor: np.ndarray

    def apply(self, frames: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """(frames, features) in float32, rounded last so that a large offset costs no precision."""
        if out is None:
            out = np.empty(frames.shape, np.float32)
        if _standardise(np.ascontiguousarray(frames), self.mean, self.factor, out):
            raise InputError("A feature is NaN, infinite or far outside the range of the training frames.")
        return out


def frame_moments(frames: np.ndarray) -> np.ndarray:
    """(2, features) in float64: each feature's mean and variance over one recording's frames."""
    return _moments(np.ascontiguousarray(frames))


def fit_scaling(recordings: Sequence[np.ndarray], moments: np.ndarray | None = None) -> Scaling:
    """The scaling to mean 0 and variance 1 over all frames of all (frames, features) arrays.

    With `moments`, the (recordings, 2, features) stack of their `frame_moments`, no frame is read.
    """
    moments = np.asarray([frame_moments(frames) for frames in recordings] if moments is None else moments)
    expected = (len(recordings), 2, recordings[0].shape[1])
    if moments.shape != expected:
        raise InputError(f"The moments have shape {moments.shape}, but these recordings need {expected}.")
    unusable = np.argwhere(~np.isfinite(moments))
    if len(unusable):
        recording, _, feature = unusable[0]
        raise InputError(f"Feature {feature} of recording {recording} is NaN, infinite or too large.")
    lengths = [len(frames) for frames in recordings]
    # Offsets from the first mean leave a constant feature with a variance of exactly 0.
    offsets = moments[:, 0] - moments[0, 0]
    shift = np.average(offsets, axis=0, weights=lengths)
    spread = np.sqrt(np.average(moments[:, 1] + (offsets - shift) ** 2, axis=0, weights=lengths))
    return Scaling(moments[0, 0] + shift, 1 / np.where(spread > 0, spread, np.inf))


def require_variation(*scalings: Scaling) -> None:
    if not any(scaling.factor.any() for scaling in scalings):
        raise InputError("All training frames are identical, so there is nothing to learn from.")


@compiled
def _moments(frames: np.ndarray) -> np.ndarray:
    count, features = frames.shape
    first = frames[0].astype(np.float64)
    sums, squares = np.zeros(features), np.zeros(features)
    for frame in range(count):
        for feature in range(features):
            offset = frames[frame, feature] - first[feature]
            sums[feature] += offset
            squares[feature] += offset * offset
    moments = np.empty((2, features))
    for feature in range(features):
        shift = sums[feature] / count
        moments[0, feature] = first[feature] + shift
        moments[1, feature] = abs(squares[feature] / count - shift * shift)
    return moments


@compiled
def _standardise(frames: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray) -> int:
    """Fill the first columns of `out`, and count the unusable values."""
    unusable = 0
    for frame in range(frames.shape[0]):
        for feature in range(frames.shape[1]):
            value = (frames[frame, feature] - mean[feature]) * factor[feature]
            unusable += not abs(value) <= FARTHEST
            out[frame, feature] = value
    return unusable
