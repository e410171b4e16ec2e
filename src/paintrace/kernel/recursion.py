"""Carry the recursion of eq. 11 across one tile, with an exponent for each cell, which suits any input.

A GPU thread runs this too, on arrays with no lane axis.
"""

from typing import NamedTuple

import numpy as np

from paintrace.kernel.formulas import Wide, local_kernel, next_cell, normalised
from paintrace.kernel.tile import COLUMNS
from paintrace.numerics.compiled import inlined
from paintrace.numerics.lanes import load, store

ORIGIN = np.array([[[1, 0], [1, -np.inf]]])  # the numbers one and zero, as cells


class Frontier(NamedTuple):
    """The cells of M that are still needed, each a mantissa and an exponent."""

    left: np.ndarray  # (kernels, rows, 2, lanes): the column before this strip
    above: np.ndarray  # (kernels, 1 + COLUMNS, 2, lanes): the row above this tile, from that column on


@inlined
def _get(cells: np.ndarray, kernel: int, position: int) -> Wide:
    return load(cells, (kernel, position, 0)), load(cells, (kernel, position, 1))


@inlined
def _put(cells: np.ndarray, kernel: int, position: int, value: Wide) -> None:
    store(cells, (kernel, position, 0), value[0])
    store(cells, (kernel, position, 1), value[1])


@inlined
def advance(
    frontier: Frontier, half_costs: np.ndarray, kernel: int, rate: float, first_row: int, row_count: int
) -> None:
    for r in range(row_count):
        diagonal, cell = _get(frontier.above, kernel, 0), _get(frontier.left, kernel, first_row + r)
        _put(frontier.above, kernel, 0, cell)
        for c in range(COLUMNS):
            above = _get(frontier.above, kernel, c + 1)
            cell = next_cell(local_kernel(load(half_costs, (r, c)) * rate), diagonal, above, cell)
            _put(frontier.above, kernel, c + 1, cell)
            diagonal = above
        _put(frontier.left, kernel, first_row + r, normalised(cell))
    for c in range(COLUMNS):
        _put(frontier.above, kernel, c + 1, normalised(_get(frontier.above, kernel, c + 1)))


@inlined
def start_strip(above: np.ndarray, kernel: int, origin: np.ndarray, first_column: int) -> None:
    """The row above a strip's first is zero, but for M[0, 0] = 1."""
    for c in range(COLUMNS + 1):
        _put(above, kernel, c, _get(origin, 0, min(first_column + c, 1)))
