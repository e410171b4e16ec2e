"""Matrix products on one thread, in the widest vectors that the CPU has.

They are most of the frame models' time. BLAS is two thirds slower at them wherever it was built for, or is pinned
to, an older CPU, and it has no product of 16-bit numbers, which takes half as long as one of floats.
"""

from typing import NamedTuple

import numpy as np

from paintrace.methods.frames.rounding import round_columns, round_rows
from paintrace.methods.frames.tile import ROWS, VECTORS, fill_tile
from paintrace.numerics.compiled import compiled, cpu_features
from paintrace.numerics.lanes import VECTOR_BYTES

FEWEST_ROUNDED = 128  # features
NO_UNITS = np.empty(0, np.float32)
# Elsewhere, pairs take more instructions than fused float arithmetic does.
_PAIRS_ARE_FAST = "+avx2" in cpu_features()


class Columns(NamedTuple):
    """A product's right side, laid out for the tile."""

    panels: np.ndarray  # (panels, depth, a tile's width)
    units: np.ndarray  # of each column, if the panels hold rounded pairs
    columns: int


def rounding_pays(inputs: np.ndarray) -> bool:
    """Whether products with these (rows, features) gain more from 16 bits than the rounding costs."""
    return inputs.dtype == np.float32 and inputs.shape[1] >= FEWEST_ROUNDED and _PAIRS_ARE_FAST


def lay_out(right: np.ndarray, rounded: bool = False) -> Columns:
    """From (depth, columns) in either memory order, which must be float32 to be rounded."""
    if not rounded:
        return Columns(_panels(right), NO_UNITS, right.shape[1])
    if right.flags.c_contiguous:
        panels, units = _rounded_panels(right)
        return Columns(panels, units, right.shape[1])
    pairs, units = round_rows(right.T)
    panels = _panels(pairs.T)
    return Columns(panels, np.pad(units, (0, -len(units) % panels.shape[2])), len(units))


def product(left: np.ndarray, right: Columns, out: np.ndarray | None = None) -> np.ndarray:
    """(rows, depth) @ (depth, columns), for non-empty arrays of one float type. `out` is C-contiguous.

    If `right` was rounded, so is each row of `left`.
    """
    if out is None:
        out = np.empty((len(left), right.columns), left.dtype)
    units = NO_UNITS
    if len(right.units) and left.flags.c_contiguous:
        left, units = round_rows(left)
    elif len(right.units):
        pairs = np.empty((1, right.panels.shape[1], len(left)), np.int32)
        left, units = pairs[0].T, round_columns(left.T, pairs)
    _product(left, right.panels, units, right.units, out)
    return out


@compiled
def _empty_panels(depth: int, columns: int, dtype: type) -> np.ndarray:
    """Aligned, so that no vector straddles a cache line."""
    itemsize = np.empty(0, dtype).itemsize
    width = VECTORS * VECTOR_BYTES // itemsize
    count = -(-columns // width)
    raw: np.ndarray = np.empty(count * depth * width + width, dtype)
    start = -np.int64(raw.ctypes.data) % VECTOR_BYTES // itemsize
    return raw[start : start + count * depth * width].reshape(count, depth, width)


@compiled
def _panels(right: np.ndarray) -> np.ndarray:
    depth, columns = right.shape
    panels = _empty_panels(depth, columns, right.dtype)
    panels[-1] = 0  # stray denormal numbers would be slow
    for panel in range(len(panels)):
        start = panel * panels.shape[2]
        for k in range(depth):
            # Unsigned indices need no check for being negative, which would keep the loop from being vectorised.
            for j in range(np.uint64(min(panels.shape[2], columns - start))):
                panels[panel, k, j] = right[k, np.uint64(start) + j]
    return panels


@compiled
def _rounded_panels(right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    panels = _empty_panels((len(right) + 1) // 2, right.shape[1], np.int32)
    return panels, round_columns(right, panels)


@compiled
def _product(
    left: np.ndarray, panels: np.ndarray, row_units: np.ndarray, column_units: np.ndarray, out: np.ndarray
) -> None:
    width = panels.shape[2]
    for panel in range(len(panels)):
        column = panel * width
        for top in range(0, len(left), ROWS):
            tile = out[top : top + ROWS, column : column + width]
            fill_tile(left[top:], panels[panel], row_units[top:], column_units[column:], tile)
