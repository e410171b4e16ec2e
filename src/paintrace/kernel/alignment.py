"""The sum over all alignments (eq. 11), for a run of sequences against one pack of partners.

Each SIMD lane is another partner, so the recursion has no dependency inside a vector. The partners'
frames are taken a strip of COLUMNS at a time, which stays in the first cache level while the rows of
all the sequences stream past it. Each tile of costs is used at once, for every σ, and never stored.
"""

import math
from typing import NamedTuple

import numpy as np

from paintrace.compiled import compiled, inlined
from paintrace.kernel.costs import Tile, fill_half_costs
from paintrace.kernel.features import Features
from paintrace.kernel.formulas import Wide, local_kernel, next_cell, normalised
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.numerics.lanes import load, store, vectors


class Frontier(NamedTuple):
    """The cells of M that are still needed, each a mantissa and an exponent."""

    left: np.ndarray  # (σ, rows, 2, lanes): the column before this strip
    above: np.ndarray  # (σ, 1 + COLUMNS, 2, lanes): the row above this tile, from that column on


@inlined
def _get(cells: np.ndarray, sigma: int, position: int) -> Wide:
    return load(cells, (sigma, position, 0)), load(cells, (sigma, position, 1))


@inlined
def _put(cells: np.ndarray, sigma: int, position: int, value: Wide) -> None:
    store(cells, (sigma, position, 0), value[0])
    store(cells, (sigma, position, 1), value[1])


@inlined
def _advance(frontier: Frontier, tile: Tile, sigma: int, rate: float, first_row: int, row_count: int) -> None:
    for r in range(row_count):
        diagonal, cell = _get(frontier.above, sigma, 0), _get(frontier.left, sigma, first_row + r)
        _put(frontier.above, sigma, 0, cell)
        for c in range(COLUMNS):
            above = _get(frontier.above, sigma, c + 1)
            cell = next_cell(local_kernel(load(tile.half_costs, (r, c)) * rate), diagonal, above, cell)
            _put(frontier.above, sigma, c + 1, cell)
            diagonal = above
        _put(frontier.left, sigma, first_row + r, normalised(cell))
    for c in range(COLUMNS):
        _put(frontier.above, sigma, c + 1, normalised(_get(frontier.above, sigma, c + 1)))


@inlined
def _gather_strip(strip: np.ndarray, columns: np.ndarray, partners: np.ndarray, first_column: int) -> None:
    for lane in range(len(partners)):
        for c in range(COLUMNS):
            frame = min(partners[lane, 0] + first_column + c, partners[lane, 1] - 1)
            for feature in range(len(strip)):
                strip[feature, c, lane] = columns[frame, feature]


@inlined
def _start_sequence(above: np.ndarray, origin: np.ndarray, first_column: int) -> None:
    """The row above a sequence's first is zero, but for M[0, 0] = 1."""
    for sigma in range(len(above)):
        for c in range(COLUMNS + 1):
            _put(above, sigma, c, _get(origin, 0, min(first_column + c, 1)))


@inlined
def _collect(logs: np.ndarray, above: np.ndarray, partners: np.ndarray, first_column: int) -> None:
    """Read off the last cell of each partner that ends in this strip."""
    for lane in range(len(partners)):
        c = partners[lane, 1] - partners[lane, 0] - first_column
        if 1 <= c <= COLUMNS:
            for sigma in range(len(above)):
                mantissa, exponent = (
                    np.float64(above[sigma, c, 0, lane]),
                    np.float64(above[sigma, c, 1, lane]),
                )
                logs[sigma, lane] = math.log(mantissa) + exponent * math.log(2.0)


@compiled
def _align(
    features: Features,
    sequences: np.ndarray,
    partners: np.ndarray,
    tile: Tile,
    frontier: Frontier,
    origin: np.ndarray,
    logs: np.ndarray,
) -> None:
    longest = 0
    for lane in range(len(partners)):
        longest = max(longest, partners[lane, 1] - partners[lane, 0])
    for first_column in range(0, longest, COLUMNS):
        _gather_strip(tile.strip, features.columns, partners, first_column)
        for index in range(len(sequences)):
            start, stop = sequences[index, 0], sequences[index, 1]
            _start_sequence(frontier.above, origin, first_column)
            for row in range(start, stop, ROWS):
                fill_half_costs(tile, row, features.spans, features.d, features.tolerance)
                for sigma in range(len(features.rates)):
                    _advance(
                        frontier,
                        tile,
                        sigma,
                        features.rates[sigma],
                        row - sequences[0, 0],
                        min(ROWS, stop - row),
                    )
            _collect(logs[index], frontier.above, partners, first_column)


def align(features: Features, sequences: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """L, shaped (σ, sequences, partners). Both come as (start, stop) ranges of frames.

    The sequences are consecutive, and there are at most as many partners as lanes.
    """
    dtype, sigmas = features.rows.dtype, len(features.rates)
    tile = Tile(
        features.rows,
        vectors((features.columns.shape[1], COLUMNS), dtype),
        vectors((features.spans.shape[1], ROWS, COLUMNS), dtype),
        vectors((ROWS, COLUMNS), dtype),
    )
    origin = vectors((1, 2, 2), dtype)  # the numbers one and zero
    origin[0, :, 0], origin[0, 1, 1] = 1, -np.inf
    frontier = Frontier(
        vectors((sigmas, sequences[-1, 1] - sequences[0, 0], 2), dtype),
        vectors((sigmas, COLUMNS + 1, 2), dtype),
    )
    frontier.left[:] = origin[0, 1]
    logs = np.empty((len(sequences), sigmas, len(partners)))
    _align(features, sequences, partners, tile, frontier, origin, logs)
    return logs.transpose(1, 0, 2)
