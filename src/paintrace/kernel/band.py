"""Which cells cannot matter: those far from the diagonal. docs/kernel.md has the argument.

No local kernel exceeds 1, so the alignments that leave a band add at most their *number* to exp(L), and that number
depends on the lengths alone. A guess at L chooses the band. The L that is then found must certify it.
"""

import math
from typing import NamedTuple

import numpy as np

from paintrace.kernel.tile import COLUMNS
from paintrace.kernel.walk import DEEPEST
from paintrace.numerics.compiled import compiled, inlined

# What is left out may be this share of exp(L), or the second share for each unit of |L| if that is less.
MOST_LEFT_OUT, MOST_LEFT_OUT_PER_LOG = 1e-3, 4e-6
MARGIN = 0.3  # by which a guess understates L
WIDEST = 0.8  # of the rows, on each side: a wider band skips too little to risk a failed certificate


class Band(NamedTuple):
    """How each of some sequences is to be aligned with one pack of partners."""

    half_widths: np.ndarray  # (sequences,), in rows on each side of the diagonal
    walks: np.ndarray  # (sequences, kernels): whether to use walk.py, or else recursion.py
    log_left_out: np.ndarray  # (sequences, partners): of a bound on the number of alignments that leave the band


def whole_table(lengths: np.ndarray, partners: int, kernels: int) -> Band:
    """Every cell, each with its own exponent: right for any input."""
    sequences = len(lengths)
    return Band(lengths.astype(float), np.zeros((sequences, kernels), bool), np.full((sequences, partners), -np.inf))


@inlined
def rows_in_band(half_width: float, n: int, shortest: int, longest: int, first_column: int) -> tuple[int, int]:
    """The (start, stop) of the rows that a strip needs, for partners of these lengths and all between."""
    # A strip takes nothing from above its first row, so that row must serve the column before it as well.
    highest = (first_column - 1) * (n - 1) / max(longest - 1, 1) - half_width
    lowest = (first_column + COLUMNS - 1) * (n - 1) / max(shortest - 1, 1) + half_width
    if half_width >= n:
        return 0, n
    return max(math.ceil(highest), 0), min(math.floor(lowest) + 1, n)


@inlined
def _log_count_bound(down: int, right: int, lean: float) -> tuple[float, float]:
    """At most exp(α · down + β · right) paths go this far, whenever sinh α · sinh β = 1. Returns that exponent and α.

    The bound is least for `lean` = 1.
    """
    alpha, beta = math.asinh(lean * right / down), math.asinh(down / (lean * right))
    return alpha * down + beta * right, alpha


@inlined
def _curvature(down: int, right: int) -> float:
    """Of `_log_count_bound` in log(lean), where it is least."""
    return down * right / math.hypot(down, right)


@inlined
def leaving_bound(down: int, right: int, depth: float) -> tuple[float, float]:
    """(level, slope), such that at most exp(level − slope · w) paths stray over w rows from the diagonal, for any w.

    The bound is tightest where it is about exp(−depth) of all paths.
    """
    lean = math.exp(min(math.sqrt(2 * depth / _curvature(down, right)), 10.0))
    one_level, greater_alpha = _log_count_bound(down, right, lean)
    other_level, lesser_alpha = _log_count_bound(down, right, 1 / lean)
    return math.log(2) + max(one_level, other_level), greater_alpha - lesser_alpha


@inlined
def _guess_deficit(down: int, right: int, loss: float) -> float:
    """How far L may lie below `_log_count_bound`, if −log k is typically `loss`."""
    cells_on_a_path = (down + right + math.hypot(down, right)) / 2
    slack_of_the_bound = math.log(2 * math.pi * _curvature(down, right)) / 2
    return slack_of_the_bound + loss * cells_on_a_path + MARGIN


@inlined
def _log_share_allowed(log: float) -> float:
    return math.log(min(MOST_LEFT_OUT, MOST_LEFT_OUT_PER_LOG * abs(log)))


@compiled
def narrow(band: Band, lengths: np.ndarray, partner_lengths: np.ndarray, losses: np.ndarray) -> None:
    """Narrow `whole_table` as far as seems safe.

    `losses` is a cautious mean of −log k, shaped (sequences, kernels, partners).
    """
    levels, slopes = np.empty(len(partner_lengths)), np.empty(len(partner_lengths))
    for sequence, n in enumerate(lengths):
        if min(n, partner_lengths.min()) == 1:  # there is only one alignment
            continue
        band.walks[sequence] = True
        half_width = 0.0
        for lane, m in enumerate(partner_lengths):
            deficit = 0.0
            for kernel in range(losses.shape[1]):
                of_kernel = _guess_deficit(n - 1, m - 1, losses[sequence, kernel, lane])
                band.walks[sequence, kernel] &= of_kernel < DEEPEST
                deficit = max(deficit, of_kernel)
            guess = _log_count_bound(n - 1, m - 1, 1.0)[0] - deficit
            log_share = _log_share_allowed(guess)
            levels[lane], slopes[lane] = leaving_bound(n - 1, m - 1, deficit - log_share)
            half_width = max(half_width, (levels[lane] - guess - log_share) / slopes[lane])
        # A band must also be wide enough to hold an alignment, however steep its diagonal.
        half_width = max(half_width, n / (partner_lengths.min() - 1))
        if half_width < WIDEST * n:
            band.half_widths[sequence] = half_width
            for lane in range(len(partner_lengths)):
                band.log_left_out[sequence, lane] = levels[lane] - slopes[lane] * half_width


def certified(band: Band, logs: np.ndarray) -> np.ndarray:
    """For each sequence, whether all of its L, shaped (kernels, sequences, partners), are within the tolerance."""
    allowed = np.minimum(MOST_LEFT_OUT, MOST_LEFT_OUT_PER_LOG * np.abs(logs))
    with np.errstate(over="ignore", invalid="ignore"):
        return np.all(np.exp(band.log_left_out - logs) <= allowed, axis=(0, 2))
