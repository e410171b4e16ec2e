"""Squared distances between rows, and the RBF kernel on them, by one matrix product.

‖x − y‖² = ‖x‖² + ‖y‖² − 2x·y cancels badly far from the origin, so standardise first. scikit-learn's
`euclidean_distances` avoids that by working in float64, which takes twice as long.
"""

import numpy as np

LEAST_EXPONENT = -80  # keeps exp clear of denormal float32 numbers, which are slow


def squared_norms(rows: np.ndarray) -> np.ndarray:
    """(rows,): ‖x‖² for each of the (rows, features)."""
    return np.vecdot(rows, rows)


def squared_distances(
    rows: np.ndarray, columns: np.ndarray, column_norms: np.ndarray | None = None, out: np.ndarray | None = None
) -> np.ndarray:
    """(rows, columns): ‖x − y‖² between (rows, features) and (columns, features), in their precision.

    `column_norms`, the `squared_norms` of `columns`, saves finding them again for each block of rows.
    """
    if column_norms is None:
        column_norms = squared_norms(columns)
    distances = np.matmul(-2 * rows, columns.T, out=out)
    distances += squared_norms(rows)[:, None] + column_norms  # the norms first, so that (x, y) rounds as (y, x) does
    return np.maximum(distances, 0, out=distances)


def rbf_kernel(
    rows: np.ndarray,
    columns: np.ndarray,
    gamma: float,
    column_norms: np.ndarray | None = None,
    out: np.ndarray | None = None,
) -> np.ndarray:
    """(rows, columns): exp(−γ‖x − y‖²). The other arguments are those of `squared_distances`."""
    exponents = squared_distances(rows, columns, column_norms, out)
    exponents *= -gamma
    np.maximum(exponents, LEAST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)
