"""Round the rows or columns of a float32 matrix to 16-bit whole numbers, two to an int32.

Each is measured in a unit of its own, its length / LONGEST, so that no dot product can overflow (Cauchy-Schwarz) and
an outlier coarsens no other. A dot product is typically off by 1e-5 of the product of the two lengths.
"""

import numpy as np

from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.pairs import LONGEST

# Added for every square, as one that underflows would make its vector seem shorter than it is.
LEAST_SQUARE = np.finfo(np.float32).tiny


@compiled
def round_rows(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(rows, ⌈columns / 2⌉) pairs and (rows,) units. Rows keep their lengths, so distances follow from products."""
    rows, columns = matrix.shape
    whole, units = np.empty((rows, columns + columns % 2), np.int16), np.empty(rows, np.float32)
    for i in range(rows):
        squares, rounded_squares = np.float32(columns) * LEAST_SQUARE, np.float32(0)
        for k in range(columns):
            squares += matrix[i, k] * matrix[i, k]
        factor = np.float32(LONGEST) / np.sqrt(squares)
        whole[i, -1] = 0
        for k in range(columns):
            value = np.rint(matrix[i, k] * factor)
            whole[i, k] = np.int32(value)
            rounded_squares += value * value
        units[i] = np.sqrt(squares) / np.sqrt(max(rounded_squares, np.float32(1)))
    return whole.view(np.int32), units


@inlined
def _pair(low: float, high: float) -> np.int32:
    return np.int32(np.rint(low)) & 0xFFFF | np.int32(np.rint(high)) << 16


@compiled
def round_columns(matrix: np.ndarray, panels: np.ndarray) -> np.ndarray:
    """Fill (panels, ⌈rows / 2⌉, width) with the pairs of `width` columns each. Returns (panels · width,) units."""
    rows, columns = matrix.shape
    count, _, width = panels.shape
    squares = np.full(count * width, np.float32(rows) * LEAST_SQUARE)
    for k in range(rows):
        for j in range(columns):
            squares[j] += matrix[k, j] * matrix[k, j]
    units = np.sqrt(squares) / np.float32(LONGEST)
    _fill_pairs(matrix, np.zeros(columns, np.float32), np.float32(1) / units, panels)
    return units


@inlined
def _fill_pairs(matrix: np.ndarray, zeros: np.ndarray, factors: np.ndarray, panels: np.ndarray) -> None:
    count, depth, width = panels.shape
    for k in range(depth):
        lows, highs = matrix[2 * k], matrix[2 * k + 1] if 2 * k + 1 < len(matrix) else zeros
        for panel in range(count):
            start = panel * width
            low, high, factor = lows[start : start + width], highs[start:], factors[start:]
            for j in range(len(low)):
                panels[panel, k, j] = _pair(low[j] * factor[j], high[j] * factor[j])
