"""The recursion of eq. 11 within a band, in plain floats, with a bound on what that leaves out. See docs/kernel.md.

M[i, j] grows with the number of alignments. Weigh a step down by a, one to the right by b and a diagonal one by ab,
with a + b + ab = 1. Then M[i, j] · aⁱ bʲ is the chance that a random walk reaches the cell, if it survives each cell
with chance k. That never exceeds 1, so nothing overflows.

Each cell holds two such chances. One is of the walks that STAYED in the band. The other bounds those that STRAYED from
it, by supposing that all that has *escaped* so far comes back, unharmed, at every cell of the band's edge.
"""

import math
from typing import NamedTuple

import numpy as np

from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import Number
from paintrace.numerics.lanes import in_type_of, load, load_like, store, vectors

STAYED, STRAYED = 0, 1
SPARE_POWERS = 6  # of two, between the walk's numbers and the ends of their type's range


class Walk(NamedTuple):
    """Like `recursion.Frontier`, the cells that are still needed. They may be float64 beside costs in float32."""

    left: np.ndarray  # (kernels, rows, 2, lanes)
    above: np.ndarray  # (kernels, 1 + COLUMNS, 2, lanes)
    escaped: np.ndarray  # (sequences, kernels, lanes)
    down: np.ndarray  # (sequences, lanes): a
    right: np.ndarray  # (sequences, lanes): b
    certain: float  # stands for a chance of 1, so that the type's whole range is used
    floor: float  # is added to both chances of each cell: smaller numbers are slow, and what underflows has strayed


class Place(NamedTuple):
    sequence: int
    kernel: int
    offset: int  # where the sequence's rows start in `Walk.left`


def reach_of(dtype: type) -> float:
    """A walk in this type can hold chances down to exp(−reach)."""
    return -2 * math.log(2) * (np.finfo(dtype).minexp + SPARE_POWERS)


def new_walk(dtype: type, lanes: int, kernels: int, lengths: np.ndarray, partner_lengths: np.ndarray) -> Walk:
    """With the weights whose walk heads for the last cell."""
    n, m = lengths[:, None], partner_lengths
    down, right = vectors((2, len(lengths)), dtype, lanes)
    down[:, : len(m)], right[:, : len(m)] = n / (np.hypot(n, m) + m), m / (np.hypot(n, m) + n)
    shapes = (kernels, lengths.sum(), 2), (kernels, 1 + COLUMNS, 2), (len(lengths), kernels)
    left, above, escaped = (vectors(shape, dtype, lanes) for shape in shapes)
    floor = 2.0 ** (np.finfo(dtype).minexp + SPARE_POWERS)
    return Walk(left, above, escaped, down, right, 1 / floor, floor)


@inlined
def enter_strip(walk: Walk, place: Place, rows: range, earlier: range, like: Number) -> None:
    """Set the band's edges for a strip with these rows. `earlier` has those of the strip before, or none."""
    sequence, kernel, offset = place
    escaped = load_like(like, walk.escaped, (sequence, kernel))
    zero = 0.0 * load_like(like, walk.down, sequence)
    for row in range(earlier.start, min(rows.start, earlier.stop)):  # which the band leaves behind
        escaped = escaped + load_like(like, walk.left, (kernel, offset + row, STAYED))
    store(walk.escaped, (sequence, kernel), escaped)
    for row in range(earlier.stop, rows.stop):  # which it newly takes in
        store(walk.left, (kernel, offset + row, STRAYED), escaped)
    for c in range(1 + COLUMNS):
        store(walk.above, (kernel, c, STAYED), zero)
        store(walk.above, (kernel, c, STRAYED), escaped if rows.start > 0 else zero)
    if earlier.stop == 0:  # M[0, 0]
        store(walk.above, (kernel, 0, STAYED), zero + walk.certain)


@inlined
def escape_below(walk: Walk, place: Place, like: Number) -> None:
    """After a strip that ended above the table's last row."""
    escaped = load_like(like, walk.escaped, (place.sequence, place.kernel))
    for c in range(COLUMNS):
        escaped = escaped + load_like(like, walk.above, (place.kernel, c + 1, STAYED))
    store(walk.escaped, (place.sequence, place.kernel), escaped)


@inlined
def _get(like: Number, cells: np.ndarray, kernel: int, position: int) -> tuple[Number, Number]:
    return load_like(like, cells, (kernel, position, STAYED)), load_like(like, cells, (kernel, position, STRAYED))


@inlined
def _put(cells: np.ndarray, kernel: int, position: int, chances: tuple[Number, Number]) -> None:
    store(cells, (kernel, position, STAYED), chances[STAYED])
    store(cells, (kernel, position, STRAYED), chances[STRAYED])


@inlined
def _cross(walk: Walk, place: Place, local_kernels: np.ndarray, row: int, rows: int) -> None:
    like, kernel, first = load(local_kernels, (0, 0)), place.kernel, place.offset + row
    down, right = load_like(like, walk.down, place.sequence), load_like(like, walk.right, place.sequence)
    corner = _get(like, walk.above, kernel, 0)
    _put(walk.above, kernel, 0, _get(like, walk.left, kernel, first + rows - 1))
    for c in range(COLUMNS):
        diagonal, cell = corner, _get(like, walk.above, kernel, c + 1)
        corner = cell
        for r in range(rows):
            left, k = _get(like, walk.left, kernel, first + r), in_type_of(down, load(local_kernels, (r, c)))
            # The cell above comes last, since each row waits for it.
            by_down, by_right = k * down, k * right
            stayed = by_down * cell[STAYED] + (by_right * (left[STAYED] + down * diagonal[STAYED]) + walk.floor)
            strayed = by_down * cell[STRAYED] + (by_right * (left[STRAYED] + down * diagonal[STRAYED]) + walk.floor)
            cell, diagonal = (stayed, strayed), left
            _put(walk.left, kernel, first + r, cell)
        _put(walk.above, kernel, c + 1, cell)


@inlined
def advance_walk(walk: Walk, place: Place, local_kernels: np.ndarray, row: int, rows: int) -> None:
    """Cross the tile that starts at `row`."""
    if rows == ROWS:  # a constant lets the usual tile be unrolled
        _cross(walk, place, local_kernels, row, ROWS)
    else:
        _cross(walk, place, local_kernels, row, rows)


@inlined
def walk_result(walk: Walk, place: Place, c: int, lane: int, n: int, m: int) -> tuple[float, float]:
    """L of a table of n × m cells that ends in walk.above[c], and a bound on the share of exp(L) that it misses."""
    stayed = np.float64(walk.above[place.kernel, c, STAYED, lane])
    down, right = np.float64(walk.down[place.sequence, lane]), np.float64(walk.right[place.sequence, lane])
    log = math.log(stayed) - math.log(walk.certain) - n * math.log(down) - m * math.log(right)
    return log, walk.above[place.kernel, c, STRAYED, lane] / stayed
