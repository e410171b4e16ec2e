"""Frame costs, a tile at a time. `features` lays out the numbers that these read."""

from typing import NamedTuple

import numpy as np

from paintrace.compiled import inlined
from paintrace.kernel.formulas import planar_gain, spatial_gain
from paintrace.kernel.tile import COLUMNS, ROWS, multiply_tile
from paintrace.numerics.lane_math import Number, greater_of
from paintrace.numerics.lanes import loader, store

_load = loader(COLUMNS)  # a whole row of the tile


class Tile(NamedTuple):
    """ROWS frames of one sequence against COLUMNS frames of each lane's sequence."""

    rows: np.ndarray  # (frames, features)
    strip: np.ndarray  # (features, COLUMNS, lanes)
    sums: np.ndarray  # (dot products, ROWS, COLUMNS, lanes)
    half_costs: np.ndarray  # (ROWS, COLUMNS, lanes)


@inlined
def _both(tile: Tile, row: int, feature: int) -> Number:
    """The sum of the two frames' own terms."""
    return tile.rows[row, feature] + _load(tile.strip, feature)


@inlined
def _euclidean(tile: Tile, row: int, r: int, first: int) -> Number:
    return _both(tile, row, first) - _load(tile.sums, (0, r))


@inlined
def _planar(tile: Tile, row: int, r: int, first: int) -> Number:
    shared = _load(tile.sums, (0, r))
    real, imaginary = shared + _load(tile.sums, (1, r)), shared + _load(tile.sums, (2, r))
    return _both(tile, row, first) - real - planar_gain(_both(tile, row, first + 1) + real, imaginary)


@inlined
def _three_sums(tile: Tile, slot: int, r: int) -> tuple[Number, Number, Number]:
    return _load(tile.sums, (slot, r)), _load(tile.sums, (slot + 1, r)), _load(tile.sums, (slot + 2, r))


@inlined
def _spatial(tile: Tile, row: int, r: int, first: int, tolerance: float) -> Number:
    xx, yy, zz = _three_sums(tile, 0, r)
    mixed, (yz, zx, xy) = _three_sums(tile, 3, r), _three_sums(tile, 6, r)
    twist = (mixed[0] + (zz - yy), mixed[1] + (xx - zz), mixed[2] + (yy - xx))
    unrotated = greater_of(_both(tile, row, first) - (xx + yy + zz), 0.0)
    stiffness = (
        _both(tile, row, first + 1) + 2.0 * (yy + zz),
        _both(tile, row, first + 2) + 2.0 * (zz + xx),
        _both(tile, row, first + 3) + 2.0 * (xx + yy),
        _both(tile, row, first + 4) + (twist[0] - 2.0 * yz),
        _both(tile, row, first + 5) + (twist[1] - 2.0 * zx),
        _both(tile, row, first + 6) + (twist[2] - 2.0 * xy),
    )
    return unrotated - spatial_gain(stiffness, twist, unrotated, tolerance)


@inlined
def fill_half_costs(tile: Tile, first_row: int, spans: np.ndarray, d: int, tolerance: float) -> None:
    """Set tile.half_costs to D / 2, summed over the parts.

    spans[part, 0, 0] is where the part's own terms start; the rest are its dot products.
    """
    for part in range(len(spans)):
        for slot in range(spans.shape[1] - 1):
            span = (spans[part, slot + 1, 0], spans[part, slot + 1, 1], spans[part, slot + 1, 2])
            multiply_tile(tile.sums, slot, tile.rows, first_row, tile.strip, span)
        first = spans[part, 0, 0]
        for r in range(ROWS):
            if d == 2:
                cost = _planar(tile, first_row + r, r, first)
            elif d == 3:
                cost = _spatial(tile, first_row + r, r, first, tolerance)
            else:
                cost = _euclidean(tile, first_row + r, r, first)
            cost = greater_of(cost, 0.0)
            store(tile.half_costs, r, cost + _load(tile.half_costs, r) if part else cost)
