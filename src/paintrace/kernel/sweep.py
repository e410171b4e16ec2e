"""The sum over alignments (eq. 11) within a band, for some sequences against one *pack*: a partner for each SIMD lane.

The recursion then has no dependency inside a vector. The partners' frames are taken a strip of COLUMNS at a time, which
stays in the first cache level while the rows of all the sequences stream past it. Each tile of costs is used at once,
for every *kernel* (a cost with a σ), and never stored.
"""

from typing import NamedTuple

import numpy as np

from paintrace.kernel.band import DEEP_WALK, WALK, WIDE, Band, rows_in_band
from paintrace.kernel.costs import Tile, fill_half_costs, fill_local_kernels, gather_strip, greatest_half_cost
from paintrace.kernel.features import Encoding
from paintrace.kernel.formulas import logarithm
from paintrace.kernel.recursion import ORIGIN, Frontier, advance, start_strip
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.kernel.walk import Place, Walk, advance_walk, enter_strip, escape_below, new_walk, walk_result
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import lane_count, load, vectors


class _Cells(NamedTuple):
    """Those of each recursion, and which of them each sequence and kernel uses."""

    recursions: np.ndarray
    walk: Walk
    deep_walk: Walk
    frontier: Frontier
    origin: np.ndarray


class Swept(NamedTuple):
    """Each is (kernels, sequences, partners)."""

    logs: np.ndarray
    left_out: np.ndarray  # a bound on the share of exp(L) that is missing


@inlined
def _enter_strip(cells: _Cells, sequence: int, offset: int, first_column: int, rows: range, earlier: range) -> None:
    like = load(cells.origin, (0, 0, 0))
    for kernel, recursion in enumerate(cells.recursions[sequence]):
        if recursion == WALK:
            enter_strip(cells.walk, Place(sequence, kernel, offset), rows, earlier, like)
        elif recursion == DEEP_WALK:
            enter_strip(cells.deep_walk, Place(sequence, kernel, offset), rows, earlier, like)
        else:
            start_strip(cells.frontier.above, kernel, cells.origin, first_column)


@inlined
def _cross_tile(cells: _Cells, sequence: int, offset: int, tile: Tile, rates: np.ndarray, row: int, rows: int) -> None:
    for cost in range(len(tile.half_costs)):
        greatest = greatest_half_cost(tile, cost)
        for sigma, rate in enumerate(rates):
            kernel = cost * len(rates) + sigma
            recursion, place = cells.recursions[sequence, kernel], Place(sequence, kernel, offset)
            if recursion == WIDE:
                advance(cells.frontier, tile.half_costs[cost], kernel, rate, offset + row, rows)
                continue
            fill_local_kernels(tile, cost, rate, greatest)
            if recursion == WALK:
                advance_walk(cells.walk, place, tile.local_kernels, row, rows)
            else:
                advance_walk(cells.deep_walk, place, tile.local_kernels, row, rows)


@inlined
def _escape_below(cells: _Cells, sequence: int, offset: int) -> None:
    like = load(cells.origin, (0, 0, 0))
    for kernel, recursion in enumerate(cells.recursions[sequence]):
        if recursion == WALK:
            escape_below(cells.walk, Place(sequence, kernel, offset), like)
        else:
            escape_below(cells.deep_walk, Place(sequence, kernel, offset), like)


@inlined
def _collect(cells: _Cells, sequence: int, lane: int, n: int, m: int, swept: Swept) -> None:
    """Read off L, once the strip with a partner's last frame is done."""
    c = 1 + (m - 1) % COLUMNS
    for kernel, recursion in enumerate(cells.recursions[sequence]):
        if recursion == WALK:
            result = walk_result(cells.walk, Place(sequence, kernel, 0), c, lane, n, m)
        elif recursion == DEEP_WALK:
            result = walk_result(cells.deep_walk, Place(sequence, kernel, 0), c, lane, n, m)
        else:
            result = logarithm(cells.frontier.above[kernel, c, 0, lane], cells.frontier.above[kernel, c, 1, lane]), 0.0
        swept.logs[kernel, sequence, lane], swept.left_out[kernel, sequence, lane] = result


@compiled
def _sweep(
    encoding: Encoding,
    sequences: np.ndarray,
    partners: np.ndarray,
    half_widths: np.ndarray,
    tile: Tile,
    cells: _Cells,
    swept: Swept,
) -> None:
    shortest, longest = partners[0, 1] - partners[0, 0], partners[-1, 1] - partners[-1, 0]
    for first_column in range(0, longest, COLUMNS):
        for lane in range(len(partners)):
            gather_strip(tile, encoding.columns, lane, partners[lane, 0] + first_column, partners[lane, 1])
        offset = 0
        for sequence in range(len(sequences)):
            start, n = sequences[sequence, 0], sequences[sequence, 1] - sequences[sequence, 0]
            rows = rows_in_band(half_widths[sequence], n, shortest, longest, first_column)
            earlier = range(0, 0)
            if first_column > 0:
                earlier = rows_in_band(half_widths[sequence], n, shortest, longest, first_column - COLUMNS)
            _enter_strip(cells, sequence, offset, first_column, rows, earlier)
            for row in range(rows.start, rows.stop, ROWS):
                fill_half_costs(tile, start + row, encoding)
                _cross_tile(cells, sequence, offset, tile, encoding.rates, row, min(ROWS, rows.stop - row))
            if rows.stop < n:
                _escape_below(cells, sequence, offset)
            else:
                for lane in range(len(partners)):
                    m = partners[lane, 1] - partners[lane, 0]
                    if first_column < m <= first_column + COLUMNS:
                        _collect(cells, sequence, lane, n, m, swept)
            offset += n


def lengths_of(ranges: np.ndarray) -> np.ndarray:
    return ranges[:, 1] - ranges[:, 0]


def sweep(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile, band: Band) -> Swept:
    """Sequences and partners are (start, stop) ranges of the encoding's frames. The partners' lengths ascend."""
    dtype, kernels = encoding.rows.dtype.type, band.recursions.shape[1]

    def lengths_for(recursion: int) -> np.ndarray:
        """A recursion that nothing uses needs no room."""
        return lengths_of(sequences if np.any(band.recursions == recursion) else sequences[:0])

    walk, deep_walk = (
        new_walk(walk_type, lane_count(dtype), kernels, lengths_for(recursion), lengths_of(partners))
        for recursion, walk_type in ((WALK, dtype), (DEEP_WALK, np.float64))
    )
    origin = vectors(ORIGIN.shape, dtype)
    origin[:] = ORIGIN[..., None]
    frontier = Frontier(
        vectors((kernels, lengths_for(WIDE).sum(), 2), dtype), vectors((kernels, 1 + COLUMNS, 2), dtype)
    )
    frontier.left[:] = origin[0, 1]
    swept = Swept(*np.empty((2, kernels, len(sequences), len(partners))))
    cells = _Cells(band.recursions, walk, deep_walk, frontier, origin)
    _sweep(encoding, sequences, partners, band.half_widths, tile, cells, swept)
    return swept
