"""The time and memory of a kernel block, from its recordings' lengths. Times are for a core with AVX2."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from paintrace.kernel.packs import packs_of
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec

LANES = 8
# Nanoseconds for one cell in all lanes: of one row of a frame, of a part, and of each recursion at one σ.
ROW, PART, WALK, WIDE = 0.47, 4.0, 3.8, 10.0
DEEPEST = 1100  # the deficit from which the whole table is needed, with an exponent for each cell
SECONDS_A_NUMBER = 4e-8  # to smooth and encode one coordinate of one frame
FACE_ROWS = 136  # 68 positions and as many velocities
FACE_COST = 0.02  # a typical D between two whole faces; a region's is less in proportion to its rows
WITH_ITSELF = 0.025  # the share of that between the frames that a recording aligns with itself


class _Pass(NamedTuple):
    """One call of `log_gak`."""

    rows: float
    parts: int
    costs: int
    typical_cost: float


class _Tables(NamedTuple):
    """Those of one pack of partners."""

    all_rows: float
    n: float  # the usual number of rows
    m: float
    unlikeness: float  # their costs, as a share of the typical


def _passes(spec: GramSpec) -> Iterator[_Pass]:
    regions = len(spec.regions)
    if PRODUCT in spec.channels:
        yield _Pass(FACE_ROWS, regions, regions + 1, FACE_COST / 2)
    else:
        yield from (_Pass(FACE_ROWS / regions, 1, 1, FACE_COST / 2 / regions) for _ in spec.regions)
    if WHOLE_FACE in spec.channels:
        yield _Pass(FACE_ROWS, 1, 1, FACE_COST)


def _weight_of_a_row(spec: GramSpec) -> float:
    """Against that of a 2D point."""
    return {"3d": 3.0, "mesh": 3.0, "blendshapes": 0.6}.get(spec.features, 1.0)


def _nanoseconds_a_cell(spec: GramSpec, one: _Pass, tables: _Tables, longest: float) -> float:
    """On average, since the cells outside band.py's band cost nothing."""
    _, n, m, unlikeness = tables
    # The longer the longest recording, the fewer axes can be rounded to 16 bits.
    row = ROW * _weight_of_a_row(spec) * (1 + 0.3 * min(longest / 2000, 1))
    cost, kernels = row * one.rows + PART * one.parts, one.costs * len(spec.sigmas)
    deficit = 0.85 * (n + m) * 2 * unlikeness * one.typical_cost / min(spec.sigmas) ** 2
    if deficit > DEEPEST:
        return cost + WIDE * kernels
    half_width = min(math.sqrt((12 + deficit / 5) * math.hypot(n, m) / (2 * n * m)), 1)  # as a share of the rows
    return (1 - (1 - half_width) ** 2) * (cost + WALK * kernels)


def _tables(rows: list[float], columns: list[float]) -> Iterator[_Tables]:
    frames, squares = [0, *accumulate(rows)], [0, *accumulate(length**2 for length in rows)]
    for pack in packs_of(columns or rows, LANES, symmetric=not columns):
        longest = (columns or rows)[pack.stop - 1]
        first = 0 if columns else pack.start  # of the rows that it meets
        if not columns and pack.stop - pack.start == 1:  # such as one very long recording
            yield _Tables(longest, longest, longest, WITH_ITSELF)
            first += 1
        if first < len(rows):
            met = frames[-1] - frames[first]
            yield _Tables(met, (squares[-1] - squares[first]) / met, longest, 1.0)


def _kept(spec: GramSpec, lengths: Sequence[float]) -> list[float]:
    return sorted([max(length / spec.step, 1) for length in lengths] * spec.copies)


def block_seconds(spec: GramSpec, row_lengths: Sequence[float], column_lengths: Sequence[float] = ()) -> float:
    """On one core, without start-up. Lengths are the recordings' frames. Without columns, the rows meet themselves."""
    rows, columns = _kept(spec, row_lengths), _kept(spec, column_lengths)
    if not rows:
        return 0.0
    longest, passes = max(rows + columns), list(_passes(spec))
    nanoseconds = sum(
        tables.all_rows * tables.m * _nanoseconds_a_cell(spec, one, tables, longest)
        for tables in _tables(rows, columns)
        for one in passes
    )
    numbers = 2 * _weight_of_a_row(spec) * sum(one.rows for one in passes) * sum(rows + columns)
    return nanoseconds / 1e9 + SECONDS_A_NUMBER * numbers


def block_megabytes(spec: GramSpec, row_lengths: Sequence[float], column_lengths: Sequence[float] = ()) -> float:
    """Beyond what Python and its libraries take."""
    rows, columns = _kept(spec, row_lengths), _kept(spec, column_lengths)
    pairs, frames = len(rows) * len(columns or rows), sum(rows + columns)
    logs = 8 * pairs * len(spec.channels) * len(spec.sigmas)
    faces = 8 * 68 * (sum(row_lengths) + sum(column_lengths))
    # A pass holds its frames as trajectories, joined, in principal axes, and as terms.
    trajectories = 55 * _weight_of_a_row(spec) * max(one.rows for one in _passes(spec)) * frames
    return (logs + faces + trajectories) / 1e6
