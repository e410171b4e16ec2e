"""The time and memory of a kernel block, from its recordings' lengths. Times are for a core with AVX2."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec

LANES = 8
# Nanoseconds for one cell in all lanes: of one row of a frame, of a part, and of the recursion at one σ.
ROW, PART, WALK, WIDE = 0.42, 4.0, 2.5, 10.0
DEEPEST = 130  # the least total loss at which the recursion needs an exponent for each cell
SECONDS_A_NUMBER = 5.5e-8  # to smooth and encode one coordinate of one frame
FACE_ROWS = 136  # 68 positions and as many velocities
FACE_COST = 0.02  # a typical D between two whole faces; a region's is less in proportion to its rows


class _Pass(NamedTuple):
    """One call of `log_gak`."""

    rows: float
    parts: int
    costs: int
    typical_cost: float


def _passes(spec: GramSpec) -> Iterator[_Pass]:
    regions = len(spec.regions)
    if PRODUCT in spec.channels:
        yield _Pass(FACE_ROWS, regions, regions + 1, FACE_COST / 2)
    else:
        yield from (_Pass(FACE_ROWS / regions, 1, 1, FACE_COST / 2 / regions) for _ in spec.regions)
    if WHOLE_FACE in spec.channels:
        yield _Pass(FACE_ROWS, 1, 1, FACE_COST)


def _weight_of_a_row(spec: GramSpec) -> float:
    """Against 2D. A blendshape is one number, and there are 52 of them where there are 68 points."""
    return {"3d": 2.5, "mesh": 2.5, "blendshapes": 0.3}.get(spec.features, 1.0)


def _nanoseconds_a_cell(spec: GramSpec, one: _Pass, length: float, longest: float) -> float:
    """In a table with sides of about this length. Skipped cells count, at no cost."""
    loss = 1.7 * length * 2 * one.typical_cost / min(spec.sigmas) ** 2
    half_width = min(math.sqrt(0.7 * (14 + loss) / length), 1)
    share = 1 - (1 - half_width) ** 2
    # The longer the longest recording, the fewer axes can be rounded to 16 bits.
    row = ROW * _weight_of_a_row(spec) * (1 + 0.6 * min(longest / 2000, 1))
    recursion = WALK if loss < DEEPEST else WIDE
    return share * (row * one.rows + PART * one.parts + recursion * one.costs * len(spec.sigmas))


def _packs(rows: list[float], columns: list[float]) -> Iterator[tuple[float, float]]:
    """For each pack of partners, its longest and all the frames that it meets. The lengths ascend."""
    if columns:
        all_rows = sum(rows)
        yield from ((longest, all_rows) for longest in columns[::-LANES])
        return
    before = [0, *accumulate(rows)]
    for start in range(0, len(rows), LANES):
        yield rows[start : start + LANES][-1], before[-1] - before[start]


def _kept(spec: GramSpec, lengths: Sequence[float]) -> list[float]:
    return sorted([max(length / spec.step, 1) for length in lengths] * spec.copies)


def block_seconds(spec: GramSpec, row_lengths: Sequence[float], column_lengths: Sequence[float] = ()) -> float:
    """On one core, without start-up. Lengths are the recordings' frames. Without columns, the rows meet themselves."""
    rows, columns = _kept(spec, row_lengths), _kept(spec, column_lengths)
    longest, passes = max(rows + columns, default=1), list(_passes(spec))
    nanoseconds = sum(
        length * frames * _nanoseconds_a_cell(spec, one, length, longest)
        for length, frames in _packs(rows, columns)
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
    trajectories = 70 * _weight_of_a_row(spec) * max(one.rows for one in _passes(spec)) * frames
    return (logs + faces + trajectories) / 1e6
