"""Matrix products on one thread, in the widest vectors that the CPU has.

The first layer's two products are nine tenths of training on a mesh. BLAS is two thirds slower at them
wherever it was built for, or is pinned to, an older CPU.
"""

import numpy as np

from paintrace.compiled import compiled, inlined
from paintrace.numerics import lane_math  # noqa: F401  (defines + and * on vectors)
from paintrace.numerics.lanes import loader, store, vectors

# A tile's 6 × 2 vectors of sums, and its operands, fit in sixteen registers.
TILE_ROWS = 6
# So many rows of two vectors stay in the first-level cache.
PANEL_DEPTH = 320

_load_pair = loader(2)


def product(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """(rows, depth) @ (depth, columns), for non-empty arrays of one float type. `out` is C-contiguous."""
    if out is None:
        out = np.empty((len(left), right.shape[1]), left.dtype)
    panel, tile = (vectors((rows, 2), left.dtype).reshape(rows, -1) for rows in (PANEL_DEPTH, TILE_ROWS))
    _product(np.ascontiguousarray(left), right, out, panel, tile)
    return out


@inlined
def _fill_tile(left: np.ndarray, top: int, start: int, panel: np.ndarray, tile: np.ndarray) -> None:
    """tile = left[top : top + 6, start : start + len(panel)] @ panel. Rows past the end repeat the last."""
    last = len(left) - 1
    a, b, c = left[top, start:], left[min(top + 1, last), start:], left[min(top + 2, last), start:]
    d, e = left[min(top + 3, last), start:], left[min(top + 4, last), start:]
    f = left[min(top + 5, last), start:]
    row = _load_pair(panel, 0)
    sums = row * a[0], row * b[0], row * c[0], row * d[0], row * e[0], row * f[0]
    for k in range(1, len(panel)):
        row = _load_pair(panel, k)
        sums = (
            sums[0] + row * a[k],
            sums[1] + row * b[k],
            sums[2] + row * c[k],
            sums[3] + row * d[k],
            sums[4] + row * e[k],
            sums[5] + row * f[k],
        )
    for i in range(TILE_ROWS):
        store(tile, i, sums[i])


@compiled
def _product(left: np.ndarray, right: np.ndarray, out: np.ndarray, panel: np.ndarray, tile: np.ndarray) -> None:
    width = panel.shape[1]
    out[:] = 0
    for start in range(0, len(right), PANEL_DEPTH):
        for column in range(0, right.shape[1], width):
            source = right[start : start + PANEL_DEPTH, column : column + width]
            depth, columns = source.shape
            for k in range(depth):
                for j in range(columns):
                    panel[k, j] = source[k, j]
            for top in range(0, len(left), TILE_ROWS):
                _fill_tile(left, top, start, panel[:depth], tile)
                for row in range(min(TILE_ROWS, len(left) - top)):
                    target = out[top + row, column:]
                    for j in range(columns):
                        target[j] += tile[row, j]
