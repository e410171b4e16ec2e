"""Frame costs, a tile at a time. `features` lays out the numbers that these read."""

from typing import NamedTuple

import numpy as np

from paintrace.kernel.features import Features
from paintrace.kernel.formulas import Triple, euclidean_cost, planar_cost, spatial_cost
from paintrace.kernel.tile import COLUMNS, ROWS, multiply_tile
from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import Number
from paintrace.numerics.lanes import loader, store

_load = loader(COLUMNS)  # a whole row of the tile


class Tile(NamedTuple):
    """ROWS frames of one sequence against COLUMNS frames of each lane's sequence."""

    rows: np.ndarray  # (frames, features)
    strip: np.ndarray  # (features, COLUMNS, lanes)
    sums: np.ndarray  # (dot products, ROWS, COLUMNS, lanes)
    half_costs: np.ndarray  # (costs, ROWS, COLUMNS, lanes): perhaps each part's, and last their sum


@inlined
def _own(tile: Tile, row: int, feature: int) -> Number:
    """The sum of the two frames' own terms."""
    return tile.rows[row, feature] + _load(tile.strip, feature)


@inlined
def _three_own(tile: Tile, row: int, first: int) -> Triple:
    return _own(tile, row, first), _own(tile, row, first + 1), _own(tile, row, first + 2)


@inlined
def _three_sums(tile: Tile, slot: int, r: int) -> Triple:
    return _load(tile.sums, (slot, r)), _load(tile.sums, (slot + 1, r)), _load(tile.sums, (slot + 2, r))


@inlined
def _half_cost(tile: Tile, row: int, r: int, first: int, d: int, tolerance: float) -> Number:
    half_squares = _own(tile, row, first)
    if d == 1:
        return euclidean_cost(half_squares, _load(tile.sums, (0, r)))
    if d == 2:
        return planar_cost((half_squares, _own(tile, row, first + 1)), _three_sums(tile, 0, r), tolerance)
    own = half_squares, _three_own(tile, row, first + 1), _three_own(tile, row, first + 4)
    return spatial_cost(own, (_three_sums(tile, 0, r), _three_sums(tile, 3, r), _three_sums(tile, 6, r)), tolerance)


@inlined
def fill_half_costs(tile: Tile, first_row: int, features: Features) -> None:
    """Set tile.half_costs to D / 2.

    spans[part, 0, 0] is where the part's own terms start; the rest are its dot products.
    """
    spans, d, tolerance, last = features.spans, features.d, features.tolerance, len(tile.half_costs) - 1
    for part in range(len(spans)):
        for slot in range(spans.shape[1] - 1):
            span = spans[part, slot + 1]
            multiply_tile(tile.sums, slot, tile.rows, first_row, tile.strip, span, features.units[part])
        for r in range(ROWS):
            cost = _half_cost(tile, first_row + r, r, spans[part, 0, 0], d, tolerance)
            if last:
                store(tile.half_costs, (part, r), cost)
            store(tile.half_costs, (last, r), cost + _load(tile.half_costs, (last, r)) if part else cost)
