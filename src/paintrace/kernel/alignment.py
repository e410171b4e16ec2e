"""The sum over all alignments (eq. 11), for some sequences against one *pack*: a partner for each SIMD lane.

The recursion then has no dependency inside a vector. The partners' frames are taken a strip of COLUMNS at a time, which
stays in the first cache level while the rows of all the sequences stream past it. Each tile of costs is used at once,
for every *kernel* (a cost with a σ), and never stored.

Sequences and partners come as (start, stop) ranges of an Encoding's frames.
"""

import math

import numpy as np

from paintrace.kernel.band import Band, certified, narrow, rows_in_band, whole_table
from paintrace.kernel.costs import Tile, empty_tile, fill_half_costs, gather_strip
from paintrace.kernel.features import Encoding
from paintrace.kernel.formulas import logarithm
from paintrace.kernel.recursion import ORIGIN, Frontier, advance, start_strip
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.kernel.walk import Walk, advance_walk, greatest_of_tile, new_walk, start_walk, walk_logarithm
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import load, store, vectors

FRAMES_PER_PROBE = 16
CAUTION = 1.0  # the mean cost is taken to be this many probes' worth more than they found


@compiled
def _probe(
    encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile, probes: int, means: np.ndarray
) -> None:
    """Add the mean D / 2 of a few tiles along each diagonal to `means`, shaped (sequences, costs, lanes)."""
    for probe in range(probes):
        share = (probe + 0.5) / probes
        for lane in range(len(partners)):
            start, stop = partners[lane, 0], partners[lane, 1]
            gather_strip(tile, encoding.columns, lane, start + int(share * (stop - start)), stop)
        for sequence in range(len(sequences)):
            start, stop = sequences[sequence, 0], sequences[sequence, 1]
            row_count = min(ROWS, stop - start)
            fill_half_costs(tile, start + int(share * (stop - start - row_count + 1)), encoding)
            for cost in range(len(tile.half_costs)):
                mean = load(means, (sequence, cost))
                for r in range(row_count):
                    for c in range(COLUMNS):
                        mean = mean + load(tile.half_costs, (cost, r, c)) * (1 / (probes * row_count * COLUMNS))
                store(means, (sequence, cost), mean)


@inlined
def _cross_tile(
    tile: Tile, rates: np.ndarray, cells: tuple[Frontier, Walk], band: Band, sequence: int, first_row: int, rows: int
) -> None:
    frontier, walk = cells
    for cost in range(len(tile.half_costs)):
        half_costs = tile.half_costs[cost]
        greatest = greatest_of_tile(half_costs)
        for sigma in range(len(rates)):
            kernel = cost * len(rates) + sigma
            if band.walks[sequence, kernel]:
                advance_walk(walk, half_costs, greatest, (sequence, kernel, first_row), rates[sigma], rows)
            else:
                advance(frontier, half_costs, kernel, rates[sigma], first_row, rows)


@inlined
def _collect(
    logs: np.ndarray, cells: tuple[Frontier, Walk], band: Band, sequence: int, lane: int, n: int, m: int
) -> None:
    """Read off L, once the strip with a partner's last frame is done."""
    (frontier, walk), c = cells, 1 + (m - 1) % COLUMNS
    for kernel in range(len(logs)):
        if band.walks[sequence, kernel]:
            log = walk_logarithm(walk, walk.above[kernel, c, lane], sequence, lane, n, m)
        else:
            log = logarithm(frontier.above[kernel, c, 0, lane], frontier.above[kernel, c, 1, lane])
        logs[kernel, sequence, lane] = log


@compiled
def _sweep(
    encoding: Encoding,
    sequences: np.ndarray,
    partners: np.ndarray,
    tile: Tile,
    cells: tuple[Frontier, Walk],
    band: Band,
    origin: np.ndarray,
    logs: np.ndarray,
) -> None:
    frontier, walk = cells
    shortest, longest = partners[0, 1] - partners[0, 0], partners[-1, 1] - partners[-1, 0]
    for first_column in range(0, longest, COLUMNS):
        for lane in range(len(partners)):
            gather_strip(tile, encoding.columns, lane, partners[lane, 0] + first_column, partners[lane, 1])
        earlier_rows = 0  # of the sequences before this one
        for sequence in range(len(sequences)):
            start, n = sequences[sequence, 0], sequences[sequence, 1] - sequences[sequence, 0]
            for kernel in range(len(logs)):
                if band.walks[sequence, kernel]:
                    start_walk(walk, kernel, first_column)
                else:
                    start_strip(frontier.above, kernel, origin, first_column)
            first, stop = rows_in_band(band.half_widths[sequence], n, shortest, longest, first_column)
            for row in range(first, stop, ROWS):
                fill_half_costs(tile, start + row, encoding)
                _cross_tile(tile, encoding.rates, cells, band, sequence, earlier_rows + row, min(ROWS, stop - row))
            if first_column + COLUMNS >= shortest:
                for lane in range(len(partners)):
                    m = partners[lane, 1] - partners[lane, 0]
                    if first_column < m <= first_column + COLUMNS:
                        _collect(logs, cells, band, sequence, lane, n, m)
            earlier_rows += n


def _lengths(ranges: np.ndarray) -> np.ndarray:
    return ranges[:, 1] - ranges[:, 0]


def _align_in_band(
    encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile, band: Band
) -> np.ndarray:
    dtype, kernels, lengths = encoding.rows.dtype, band.walks.shape[1], _lengths(sequences)
    origin = vectors(ORIGIN.shape, dtype)
    origin[:] = ORIGIN[..., None]
    rows = 0 if band.walks.all() else lengths.sum()
    frontier = Frontier(vectors((kernels, rows, 2), dtype), vectors((kernels, 1 + COLUMNS, 2), dtype))
    frontier.left[:] = origin[0, 1]
    walk = new_walk(kernels, lengths, _lengths(partners), dtype)
    logs = np.empty((kernels, len(sequences), len(partners)))
    _sweep(encoding, sequences, partners, tile, (frontier, walk), band, origin, logs)
    return logs


def align_whole(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, each_part: bool = False) -> np.ndarray:
    """Like `align`, from every cell, so that no pair's rounding depends on another pair."""
    tile = empty_tile(encoding, each_part)
    band = whole_table(_lengths(sequences), len(partners), len(tile.half_costs) * len(encoding.rates))
    return _align_in_band(encoding, sequences, partners, tile, band)


def _losses(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile) -> np.ndarray:
    """A cautious guess at the mean of −log k along each diagonal, shaped (sequences, kernels, partners)."""
    probes = 1 + _lengths(partners)[-1] // FRAMES_PER_PROBE
    means = vectors((len(sequences), len(tile.half_costs)), encoding.rows.dtype)
    _probe(encoding, sequences, partners, tile, probes, means)
    half_costs = means[:, :, None, : len(partners)].astype(float) * (1 + CAUTION / probes)
    # −log k is at most 2 D / σ², and nearly that wherever cells can be skipped.
    losses = -2 * math.log(2) * encoding.rates[:, None] * half_costs
    return losses.reshape(len(sequences), -1, len(partners))


def align(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, each_part: bool = False) -> np.ndarray:
    """L, shaped (costs · σ, sequences, partners). There are at most as many partners as lanes, shortest first.

    The last cost is the sum of the parts'. With `each_part`, those of each part come before it.
    """
    tile = empty_tile(encoding, each_part)
    losses = _losses(encoding, sequences, partners, tile)
    band = whole_table(_lengths(sequences), len(partners), losses.shape[1])
    narrow(band, _lengths(sequences), _lengths(partners), losses)
    logs = _align_in_band(encoding, sequences, partners, tile, band)
    failed = ~certified(band, logs)
    if failed.any():
        logs[:, failed] = align_whole(encoding, sequences[failed], partners, each_part)
    return logs
