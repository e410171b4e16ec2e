"""The recursion of eq. 11 in plain floats, which is several times as fast as with an exponent for each cell.

M[i, j] grows with the number of alignments. Weigh a step down by a, one to the right by b and a diagonal one by ab,
with a + b + ab = 1. Then M[i, j] · aⁱ bʲ is the chance that a random walk reaches the cell, if it survives each cell
with chance k. That never exceeds 1, so nothing overflows. What underflows matters only if the last cell is tiny too.
"""

import math
from typing import NamedTuple

import numpy as np

from paintrace.kernel.formulas import NEAR, local_kernel, shortfall, times_wide
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import Number, greater_of
from paintrace.numerics.lanes import all_positive, load, store, vectors

CERTAIN = 2.0**120  # stands for a chance of 1, so that all of float32's range is used
FLOOR = 2.0**-120  # is added to every cell, since arithmetic on still smaller numbers is slow
TRUSTED = 2.0**-80  # the least last cell that neither the floor nor underflow can have changed
DEEPEST = math.log(CERTAIN / TRUSTED)  # so the walk's chance must be above exp(−DEEPEST)


class Walk(NamedTuple):
    """Like `recursion.Frontier`, the cells that are still needed."""

    left: np.ndarray  # (kernels, rows, lanes)
    above: np.ndarray  # (kernels, 1 + COLUMNS, lanes)
    down: np.ndarray  # (sequences, lanes): a
    right: np.ndarray  # (sequences, lanes): b


def new_walk(kernels: int, lengths: np.ndarray, partner_lengths: np.ndarray, dtype: np.dtype) -> Walk:
    """With the weights whose walk heads for the last cell."""
    n, m = lengths[:, None], partner_lengths
    diagonal = np.hypot(n, m)
    down, right = vectors((2, len(lengths)), dtype)
    down[:, : len(m)] = n / (diagonal + m)
    right[:, : len(m)] = m / (diagonal + n)
    return Walk(vectors((kernels, lengths.sum()), dtype), vectors((kernels, 1 + COLUMNS), dtype), down, right)


@inlined
def start_walk(walk: Walk, kernel: int, first_column: int) -> None:
    """The row above a strip's first is zero, but for M[0, 0]."""
    zero = 0.0 * load(walk.down, 0)
    for c in range(1 + COLUMNS):
        store(walk.above, (kernel, c), zero)
    if first_column == 0:
        store(walk.above, (kernel, 0), zero + CERTAIN)


@inlined
def greatest_of_tile(half_costs: np.ndarray) -> Number:
    greatest = load(half_costs, (0, 0))
    for c in range(COLUMNS):
        in_column = load(half_costs, (0, c))
        for r in range(1, ROWS):
            in_column = greater_of(in_column, load(half_costs, (r, c)))
        greatest = greater_of(greatest, in_column)
    return greatest


@inlined
def _cross(
    walk: Walk, half_costs: np.ndarray, place: tuple[int, int, int], rate: float, row_count: int, near: bool
) -> None:
    sequence, kernel, first_row = place
    down, right = load(walk.down, sequence), load(walk.right, sequence)
    corner = load(walk.above, (kernel, 0))
    store(walk.above, (kernel, 0), load(walk.left, (kernel, first_row + row_count - 1)))
    for c in range(COLUMNS):
        diagonal, cell = corner, load(walk.above, (kernel, c + 1))
        corner = cell
        for r in range(row_count):
            left = load(walk.left, (kernel, first_row + r))
            arriving = down * cell + (right * (left + down * diagonal) + FLOOR)
            power = load(half_costs, (r, c)) * rate
            cell = arriving - arriving * shortfall(power) if near else times_wide(arriving, local_kernel(power))
            store(walk.left, (kernel, first_row + r), cell)
            diagonal = left
        store(walk.above, (kernel, c + 1), cell)


@inlined
def advance_walk(
    walk: Walk, half_costs: np.ndarray, greatest: Number, place: tuple[int, int, int], rate: float, row_count: int
) -> None:
    """Cross one tile, whose greatest half cost is given. `place` is the sequence, the kernel and the first row."""
    # Each call is compiled for its constants, so the usual tile has neither a loop nor a branch.
    if not all_positive(greatest * rate - NEAR):
        _cross(walk, half_costs, place, rate, row_count, False)
    elif row_count == ROWS:
        _cross(walk, half_costs, place, rate, ROWS, True)
    else:
        _cross(walk, half_costs, place, rate, row_count, True)


@inlined
def walk_logarithm(walk: Walk, last_cell: float, sequence: int, lane: int, n: int, m: int) -> float:
    """L of a table of n × m cells, or NaN if the walk cannot give it."""
    if not last_cell > TRUSTED:
        return np.nan
    down, right = np.float64(walk.down[sequence, lane]), np.float64(walk.right[sequence, lane])
    return math.log(np.float64(last_cell) / CERTAIN) - n * math.log(down) - m * math.log(right)
