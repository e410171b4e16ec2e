"""Frame costs, a tile at a time. features.py lays out the terms that these read."""

from typing import NamedTuple

import numpy as np

from paintrace.kernel.features import Encoding
from paintrace.kernel.formulas import (
    NEAR,
    Triple,
    euclidean_cost,
    near_local_kernel,
    plain_local_kernel,
    planar_cost,
    spatial_cost,
)
from paintrace.kernel.tile import COLUMNS, ROWS, multiply_tile
from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import Number, greater_of
from paintrace.numerics.lanes import all_positive, loader, store, vectors

_load = loader(COLUMNS)  # a whole row of the tile


class Tile(NamedTuple):
    """ROWS frames of one sequence against a *strip*, which is COLUMNS frames of each lane's partner."""

    rows: np.ndarray  # (frames, terms)
    strip: np.ndarray  # (terms, COLUMNS, lanes)
    sums: np.ndarray  # (dot products, ROWS, COLUMNS, lanes)
    half_costs: np.ndarray  # (costs, ROWS, COLUMNS, lanes): perhaps each part's, and last their sum
    local_kernels: np.ndarray  # (ROWS, COLUMNS, lanes): of one cost and σ


def empty_tile(encoding: Encoding, each_part: bool) -> Tile:
    dtype, (parts, products) = encoding.rows.dtype, encoding.floats.shape
    costs = parts + 1 if each_part else 1
    return Tile(
        encoding.rows,
        vectors((encoding.columns.shape[1], COLUMNS), dtype),
        vectors((products, ROWS, COLUMNS), dtype),
        vectors((costs, ROWS, COLUMNS), dtype),
        vectors((ROWS, COLUMNS), dtype),
    )


@inlined
def gather_strip(tile: Tile, columns: np.ndarray, lane: int, first_frame: int, stop: int) -> None:
    """Fill one lane of the strip. Past `stop`, its partner repeats its last frame."""
    for c in range(COLUMNS):
        frame = columns[min(first_frame + c, stop - 1)]
        for term in range(len(frame)):
            tile.strip[term, c, lane] = frame[term]


@inlined
def _own(tile: Tile, row: int, term: int) -> Number:
    """The sum of the two frames' own terms."""
    return tile.rows[np.uintp(row), np.uintp(term)] + _load(tile.strip, term)  # unsigned: no check for wraparound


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
def _fields(span: np.void) -> tuple[int, int, int]:
    return span["row"], span["column"], span["length"]


@inlined
def fill_half_costs(tile: Tile, first_row: int, encoding: Encoding) -> None:
    """Set tile.half_costs to D / 2."""
    parts, products = encoding.floats.shape
    total = len(tile.half_costs) - 1  # where the sum of the parts goes
    for part in range(parts):
        for slot in range(products):
            floats, pairs = _fields(encoding.floats[part, slot]), _fields(encoding.pairs[part, slot])
            multiply_tile(tile.sums, slot, tile.rows, first_row, tile.strip, floats, pairs, encoding.units[part])
        own_start = encoding.own_starts[part]
        for r in range(ROWS):
            cost = _half_cost(tile, first_row + r, r, own_start, encoding.d, encoding.tolerance)
            if part < total:
                store(tile.half_costs, (part, r), cost)
            if part > 0:
                cost = cost + _load(tile.half_costs, (total, r))
            store(tile.half_costs, (total, r), cost)


@inlined
def greatest_half_cost(tile: Tile, cost: int) -> Number:
    greatest = _load(tile.half_costs, (cost, 0))
    for r in range(1, ROWS):
        greatest = greater_of(greatest, _load(tile.half_costs, (cost, r)))
    return greatest


@inlined
def fill_local_kernels(tile: Tile, cost: int, rate: float, greatest: Number) -> None:
    """Set tile.local_kernels to k, given `greatest_half_cost`."""
    if all_positive(greatest * rate - NEAR):
        for r in range(ROWS):
            store(tile.local_kernels, r, near_local_kernel(_load(tile.half_costs, (cost, r)) * rate))
    else:
        for r in range(ROWS):
            store(tile.local_kernels, r, plain_local_kernel(_load(tile.half_costs, (cost, r)) * rate))
