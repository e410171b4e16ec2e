"""Standardise features on the training recordings, without ever joining those into one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paintrace.errors import InputError
from paintrace.numerics.compiled import compiled, inlined

# In standard deviations. Sums of the squares of such values, and of a layer's outputs for them, still fit in float32.
FARTHEST = np.float32(1e12)


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − mean) / spread. A feature that never varied has an infinite spread, and so drops out."""

    mean: np.ndarray  # (features,)
    spread: np.ndarray  # (features,)

    @cached_property
    def factor(self) -> np.ndarray:
        """1 / spread, as multiplying is quicker than dividing."""
        return 1 / self.spread

    def apply(self, frames: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """(frames, features) in float32, rounded last so that a large offset costs no precision."""
        if out is None:
            out = np.empty(frames.shape, np.float32)
        require_usable(_standardise(np.ascontiguousarray(frames), self.mean, self.factor, out))
        return out


def stacked_moments(recordings: Sequence[np.ndarray]) -> np.ndarray:
    """(recordings, 2, features): each feature's mean and variance over each recording's frames, in float64."""
    moments = np.empty((len(recordings), 2, recordings[0].shape[1]))
    for row, frames in enumerate(recordings):
        moments[row] = _moments(np.ascontiguousarray(frames), np.ones(len(frames)))
    return moments


def fit_scaling(
    recordings: Sequence[np.ndarray], moments: np.ndarray | None = None, least_spread: float = 0
) -> Scaling:
    """The scaling to mean 0 and variance 1 over all frames of all (frames, features) arrays.

    With `moments`, their `stacked_moments`, no frame is read. A spread up to `least_spread` counts as none.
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
    return Scaling(mean, np.where(spread > least_spread, spread, np.inf))


def require_usable(usable: bool) -> None:
    if not usable:
        raise InputError("A feature is NaN, infinite or far outside the range of the training frames.")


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


@inlined
def standardise_frame(frame: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray) -> bool:
    """Fill the start of `out`, and tell whether all values are usable."""
    usable = True
    for feature in range(len(frame)):
        value = np.float32((frame[feature] - mean[feature]) * factor[feature])
        out[feature] = value
        usable &= bool(abs(value) <= FARTHEST)
    return usable


@compiled
def _standardise(frames: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray) -> bool:
    usable = True
    for row in range(len(frames)):
        usable &= standardise_frame(frames[row], mean, factor, out[row])
    return usable
