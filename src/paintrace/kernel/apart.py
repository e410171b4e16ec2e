"""The alignment kernel with rounding that depends on the pair alone.

`log_gak` estimates a basis and chooses a precision from all the sequences in a call. A Euclidean cost in float64
needs neither.
"""

from collections.abc import Callable

import numpy as np

from paintrace.errors import InputError
from paintrace.kernel.alignment import align
from paintrace.kernel.features import Features, rates_of
from paintrace.kernel.tile import ROWS
from paintrace.numerics.lanes import lane_count


def log_gak_apart(
    X: np.ndarray, Y: np.ndarray, sigma: float, parallel_map: Callable = map
) -> tuple[np.ndarray, np.ndarray]:
    """L of each X with each Y, and of each X with itself. Both are (sequences, frames, features)."""
    if X.shape[1:] != Y.shape[1:]:
        raise InputError(f"All sequences must have one shape, but there are {X.shape[1:]} and {Y.shape[1:]}.")
    (count, length, width), total = X.shape, len(X) + len(Y)
    table = np.zeros((total * length + ROWS, 1 + width))
    np.concatenate([X.reshape(-1, width), Y.reshape(-1, width)], out=table[:-ROWS, 1:])
    table[:, 0] = np.einsum("ij,ij->i", table[:, 1:], table[:, 1:]) / 2
    if not (np.isfinite(table[:, 0]).all() and sigma > 0):
        raise InputError("A sequence or σ holds NaN, infinity or something else that is not a usable number.")
    spans = np.array([[(0, 0, 1, 0, 0, 0), (1, 1, width, 0, 0, 0)]])
    features = Features(table, table, spans, np.ones(1), rates_of(np.array([sigma], float)), d=1, tolerance=0.0)
    xs, ys = np.split(length * (np.arange(total)[:, None] + [0, 1]), [count])
    lanes = lane_count(table.dtype)
    across = parallel_map(lambda pack: align(features, xs, pack)[0], np.split(ys, range(lanes, len(ys), lanes)))
    own = [align(features, pack, pack)[0].diagonal() for pack in np.split(xs, range(lanes, count, lanes))]
    return np.hstack(list(across)), np.concatenate(own)
