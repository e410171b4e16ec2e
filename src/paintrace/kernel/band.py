"""Which cells are unlikely to matter: those far from the diagonal. docs/kernel.md has the argument.

Everything here is a guess that decides the speed alone. The walk bounds what the band left out, and `certified` holds
that bound to the tolerance.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paintrace.kernel.tile import COLUMNS
from paintrace.kernel.walk import reach_of
from paintrace.numerics.compiled import inlined

# How a kernel's cells are held, quickest first: as a walk in the costs' type, as one in float64, or as Wide numbers.
WALK, DEEP_WALK, WIDE = 0, 1, 2
# What is left out may be this share of exp(L), or the second share for each unit of |L| if that is less.
MOST_LEFT_OUT, MOST_LEFT_OUT_PER_LOG = 1e-3, 4e-6
# With every k at 1, a band of some *depth* would miss about exp(−depth) of the alignments. The costs take a *deficit*
# from L, and nothing from what has strayed, so the depth must grow with it.
DEPTH, DEPTH_A_DEFICIT = 12.0, 0.2
MOST_LOSS = 10.0  # beyond this mean of −log k, some k is likely to be too small for a walk
USED_REACH = 0.8  # of a walk's, since the floor must stay far below the last cell
WIDENINGS = (1, 2, 6)  # of the first guess, for each attempt
WIDEST = 0.7  # of the rows, on each side: a wider band skips too little to risk a failed certificate


class Band(NamedTuple):
    """How each of some sequences is to be aligned with one pack of partners."""

    half_widths: np.ndarray  # (sequences,), in rows on each side of the diagonal; infinite for the whole table
    recursions: np.ndarray  # (sequences, kernels): WALK, DEEP_WALK or WIDE; the last needs the whole table

    def of(self, sequences: np.ndarray) -> "Band":
        return Band(self.half_widths[sequences], self.recursions[sequences])


def attempts(lengths: np.ndarray, partner_lengths: np.ndarray, losses: np.ndarray, dtype: type) -> Iterator[Band]:
    """Ever slower and safer ways. `losses` guesses the mean of −log k, shaped (sequences, kernels, partners)."""
    n, m = lengths[:, None], partner_lengths
    diagonals = np.hypot(n, m)
    deficits = losses * ((n + m + diagonals) / 2)[:, None]  # times the cells of a typical alignment
    reaches = [USED_REACH * reach_of(dtype), USED_REACH * reach_of(np.float64)]
    recursions = np.digitize(deficits.max(axis=2), reaches)
    recursions[losses.max(axis=2) > MOST_LOSS] = WIDE
    depths = DEPTH + DEPTH_A_DEFICIT * deficits.max(axis=1)
    half_widths = np.sqrt(depths * n * diagonals / (2 * m)).max(axis=1)
    half_widths[recursions.max(axis=1) == WIDE] = np.inf
    for widening in WIDENINGS:
        widened = widening * half_widths
        yield Band(np.where(widened < WIDEST * lengths, widened, np.inf), recursions)
        recursions = np.maximum(recursions, DEEP_WALK)  # the guess may have been too shallow for float32 as well


@inlined
def rows_in_band(half_width: float, n: int, shortest: int, longest: int, first_column: int) -> range:
    """The rows of a strip, for partners of these lengths and all between. Neither end ever moves up."""
    if half_width >= n:
        return range(0, n)
    middle = first_column + COLUMNS / 2
    start = 0 if first_column == 0 else max(math.floor(middle * n / longest - half_width), 0)
    stop = n if first_column + COLUMNS >= shortest else min(math.ceil(middle * n / shortest + half_width), n)
    return range(min(start, n - 1), stop)


def certified(logs: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    """For each sequence, whether all of its L are within the tolerance. Both are (kernels, sequences, partners)."""
    allowed = np.minimum(MOST_LEFT_OUT, MOST_LEFT_OUT_PER_LOG * np.abs(logs))
    return np.all(left_out <= allowed, axis=(0, 2))
