"""From the log kernel L to the distance Δ and the normalised kernel K."""

import numpy as np

FARTHEST = 69  # K below exp(−69) = 1e-30 would only slow the arithmetic down


def distances_from_logs(logs: np.ndarray, row_self_logs: np.ndarray, column_self_logs: np.ndarray) -> np.ndarray:
    """Δ = ½L(x, x) + ½L(y, y) − L(x, y), shaped (rows, columns) like `logs`."""
    return row_self_logs[:, None] / 2 + column_self_logs / 2 - logs


def distances_of(logs: np.ndarray) -> np.ndarray:
    """Δ from a whole square matrix of L."""
    return distances_from_logs(logs, logs.diagonal(), logs.diagonal())


def similarities(distances: np.ndarray) -> np.ndarray:
    """K = exp(−Δ), in place."""
    np.clip(distances, -FARTHEST, FARTHEST, out=distances)
    np.negative(distances, out=distances)
    return np.exp(distances, out=distances)
