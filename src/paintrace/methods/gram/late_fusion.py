"""Eq. 14, ŷ = Σ w_r ŷ_r / regions, and the exhaustive search for its weights."""

from itertools import product

import numpy as np

from paintrace.evaluation.cohort import TOP
from paintrace.numerics.compiled import compiled

WEIGHTS = np.arange(1, 11) / 10


def fuse(outputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(rows, regions, settings) outputs and (regions, settings) weights give (rows, settings)."""
    return (outputs * weights).mean(axis=1)


@compiled
def _errors(shares: np.ndarray, labels: np.ndarray, leading: np.ndarray, errors: np.ndarray) -> None:
    """errors[i, j], with the weights leading[i] for all regions but the last, and WEIGHTS[j] for that."""
    partial = np.empty(len(labels))
    for i in range(len(leading)):
        partial[:] = 0
        for region in range(len(shares) - 1):
            for row in range(len(labels)):
                partial[row] += leading[i, region] * shares[region, row]
        last = shares[-1]
        for j in range(len(WEIGHTS)):
            total = 0.0
            for row in range(len(labels)):
                total += abs(min(max(partial[row] + WEIGHTS[j] * last[row], 0.0), TOP) - labels[row])
            errors[i, j] = total / len(labels)


def best_weights(outputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For (rows, regions, settings) outputs: the (regions, settings) weights of least MAE, and that MAE."""
    _, regions, settings = outputs.shape
    leading = np.array(list(product(WEIGHTS, repeat=regions - 1)))
    errors = np.empty((len(leading), len(WEIGHTS)))
    weights, least = np.empty((regions, settings)), np.empty(settings)
    for setting, shares in enumerate(np.ascontiguousarray(outputs.T) / regions):
        _errors(shares, np.array(labels, float), leading, errors)
        # Rounding lets the first of equal weights win, whatever the order of the sum.
        i, j = np.unravel_index(np.argmin(errors.round(10)), errors.shape)
        weights[:, setting], least[setting] = [*leading[i], WEIGHTS[j]], errors[i, j].round(10)
    return weights, least
