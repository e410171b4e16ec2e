"""The sum over all alignments (eq. 11), for a run of sequences against one pack of partners.

Each SIMD lane is another partner, so the recursion has no dependency inside a vector. The partners'
frames are taken a strip of COLUMNS at a time, which stays in the first cache level while the rows of
all the sequences stream past it. Each tile of costs is used at once, for every σ, and never stored.
"""

import numpy as np

from paintrace.kernel.costs import Tile, fill_half_costs
from paintrace.kernel.features import Features
from paintrace.kernel.formulas import logarithm
from paintrace.kernel.recursion import ORIGIN, Frontier, advance, start_sequence
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import vectors


@inlined
def _gather_strip(strip: np.ndarray, columns: np.ndarray, partners: np.ndarray, first_column: int) -> None:
    for lane in range(len(partners)):
        for c in range(COLUMNS):
            frame = min(partners[lane, 0] + first_column + c, partners[lane, 1] - 1)
            for feature in range(len(strip)):
                strip[feature, c, lane] = columns[frame, feature]


@inlined
def _collect(logs: np.ndarray, above: np.ndarray, partners: np.ndarray, first_column: int) -> None:
    """Read off the last cell of each partner that ends in this strip."""
    for lane in range(len(partners)):
        c = partners[lane, 1] - partners[lane, 0] - first_column
        if 1 <= c <= COLUMNS:
            for sigma in range(len(above)):
                logs[sigma, lane] = logarithm(above[sigma, c, 0, lane], above[sigma, c, 1, lane])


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
            start_sequence(frontier.above, origin, first_column)
            for row in range(start, stop, ROWS):
                fill_half_costs(tile, row, features)
                first_row, row_count = row - sequences[0, 0], min(ROWS, stop - row)
                for cost in range(len(tile.half_costs)):
                    for sigma, rate in enumerate(features.rates):
                        kernel = cost * len(features.rates) + sigma
                        advance(frontier, tile.half_costs[cost], kernel, rate, first_row, row_count)
            _collect(logs[index], frontier.above, partners, first_column)


def align(features: Features, sequences: np.ndarray, partners: np.ndarray, costs: int = 1) -> np.ndarray:
    """L, shaped (costs · σ, sequences, partners). Both come as (start, stop) ranges of frames.

    The sequences are consecutive, and there are at most as many partners as lanes. The last cost is the sum of the
    parts'. Any before it are those of each part.
    """
    dtype, kernels = features.rows.dtype, costs * len(features.rates)
    tile = Tile(
        features.rows,
        vectors((features.columns.shape[1], COLUMNS), dtype),
        vectors((features.spans.shape[1], ROWS, COLUMNS), dtype),
        vectors((costs, ROWS, COLUMNS), dtype),
    )
    origin = vectors(ORIGIN.shape, dtype)
    origin[:] = ORIGIN[..., None]
    frontier = Frontier(
        vectors((kernels, sequences[-1, 1] - sequences[0, 0], 2), dtype),
        vectors((kernels, COLUMNS + 1, 2), dtype),
    )
    frontier.left[:] = origin[0, 1]
    logs = np.empty((len(sequences), kernels, len(partners)))
    _align(features, sequences, partners, tile, frontier, origin, logs)
    return logs.transpose(1, 0, 2)
