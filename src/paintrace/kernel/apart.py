"""The alignment kernel with rounding that depends on the pair alone.

`log_gak` estimates a basis, and chooses a precision and the cells to skip, from all the sequences in a call. A
Euclidean cost in float64, over the whole table, needs none of that.
"""

from collections.abc import Callable

import numpy as np

from paintrace.errors import InputError
from paintrace.kernel.alignment import align_whole
from paintrace.kernel.features import encode_apart
from paintrace.numerics.lanes import lane_count


def log_gak_apart(
    X: np.ndarray, Y: np.ndarray, sigma: float, parallel_map: Callable = map
) -> tuple[np.ndarray, np.ndarray]:
    """L of each X with each Y, and of each X with itself. Both are (sequences, frames, values)."""
    if X.shape[1:] != Y.shape[1:]:
        raise InputError(f"All sequences must have one shape, but there are {X.shape[1:]} and {Y.shape[1:]}.")
    count, length, width = X.shape
    frames = np.concatenate([X, Y]).reshape(-1, width)
    if not (np.isfinite(np.vdot(frames, frames)) and sigma > 0):
        raise InputError("A sequence or σ holds NaN, infinity or something else that is not a usable number.")
    encoding = encode_apart(frames, sigma)
    starts = np.arange(0, len(frames), length)
    xs, ys = np.split(np.column_stack([starts, starts + length]), [count])
    across = parallel_map(lambda pack: align_whole(encoding, xs, pack)[0], _packs(ys))
    own = [align_whole(encoding, pack, pack)[0].diagonal() for pack in _packs(xs)]
    return np.hstack(list(across)), np.concatenate(own)


def _packs(ranges: np.ndarray) -> list[np.ndarray]:
    lanes = lane_count(np.float64)
    return np.split(ranges, range(lanes, len(ranges), lanes))
