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
    return _moments(np.ascontiguousarray(frames), np.ones(len(frames)))


def stacked_moments(recordings: Sequence[np.ndarray]) -> np.ndarray:
    """(recordings, 2, features): the `frame_moments` of each."""
    moments = np.empty((len(recordings), 2, recordings[0].shape[1]))
    for row, frames in enumerate(recordings):
        moments[row] = frame_moments(frames)
    return moments


def fit_scaling(recordings: Sequence[np.ndarray], moments: np.ndarray | None = None) -> Scaling:
    """The scaling to mean 0 and variance 1 over all frames of all (frames, features) arrays.

    With `moments`, their `stacked_moments`, no frame is read.
    """
    moments = stacked_moments(recordings) if moments is None else np.asarray(moments, np.float64)
    expected = (len(recordings), 2, recordings[0].shape[1])
    if moments.shape != expected:
        raise InputError(f"The moments have shape {moments.shape}, but these recordings need {expected}.")
    if not np.isfinite(moments).all():
        recording, _, feature = np.argwhere(~np.isfinite(moments))[0]
        raise InputError(f"Feature {feature} of recording {recording} is NaN, infinite or too large.")
    lengths = np.array([len(frames) for frames in recordings], np.float64)
    mean, variance_of_means = _moments(moments[:, 0], lengths)
    spread = np.sqrt(variance_of_means + lengths @ moments[:, 1] / lengths.sum())
    return Scaling(mean, 1 / np.where(spread > 0, spread, np.inf))


def require_variation(*scalings: Scaling) -> None:
    if not any(scaling.factor.any() for scaling in scalings):
        raise InputError("All training frames are identical, so there is nothing to learn from.")


@compiled
def _moments(frames: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Offsets from the first row lose no precision, and leave a constant feature exactly no variance."""
    features, total = frames.shape[1], weights.sum()
    first = frames[0].astype(np.float64)
    sums, squares = np.zeros(features), np.zeros(features)
    for frame in range(len(frames)):
        for feature in range(features):
            offset = frames[frame, feature] - first[feature]
            sums[feature] += weights[frame] * offset
            squares[feature] += weights[frame] * offset * offset
    moments = np.empty((2, features))
    for feature in range(features):
        shift = sums[feature] / total
        moments[0, feature] = first[feature] + shift
        moments[1, feature] = abs(squares[feature] / total - shift * shift)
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
