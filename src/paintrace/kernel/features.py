"""Encode frames as the numbers whose dot products give the frame cost. docs/kernel.md derives them.

A frame's *terms* are, for each part in turn: its own terms, which depend on that frame alone; the factors of the dot
products for the axes held as floats; and the same for the axes held as pairs of 16-bit numbers.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from paintrace.kernel.cuts import Cuts, Rounding, allowance_of, choose_cuts, choose_precision, float_error
from paintrace.kernel.residuals import CHUNK, Chunk, Part, decompose
from paintrace.kernel.tile import ROWS
from paintrace.numerics.compiled import compiled

# One dot product: `length` terms, which start at `row` in one frame and at `column` in the other.
SPAN = np.dtype([("row", np.int64), ("column", np.int64), ("length", np.int64)])


class Encoding(NamedTuple):
    """All frames of a call. In the table of a pair of sequences, one gives the rows and the other the columns."""

    rows: np.ndarray  # (frames + ROWS, terms): each frame as a row; a tile may reach past the last
    columns: np.ndarray  # the same, as a column
    own_starts: np.ndarray  # (parts,): where the own terms start
    floats: np.ndarray  # (parts, dot products) of SPAN
    pairs: np.ndarray  # likewise; each dot product is the sum of its floats' and its pairs'
    units: np.ndarray  # (parts,): what 1 stands for in a product of pairs
    rates: np.ndarray  # (σ,), from `rates_of`
    d: int  # 2 or 3 coordinates, or 1 for the Euclidean cost
    tolerance: float  # of D / 2, where `formulas` cuts its search for the rotation short

    def of_part(self, part: int) -> "Encoding":
        one = slice(part, part + 1)
        return self._replace(
            own_starts=self.own_starts[one], floats=self.floats[one], pairs=self.pairs[one], units=self.units[one]
        )


class _Factors(NamedTuple):
    """Blocks of (frames, terms), to be laid side by side."""

    rows: list[np.ndarray]
    columns: list[np.ndarray]


def rates_of(sigmas: np.ndarray) -> np.ndarray:
    """exp(−D / σ²) = 2 ** (rate · D / 2)."""
    return -2 * np.log2(np.e) / sigmas**2


def _factors(coordinates: np.ndarray, head: int) -> _Factors:
    """Of (frames, d, axes) coordinates. Small axes come first, so that sums round less.

    Gauss's trick saves a product in each plane: x y′ − y x′ = (x − y)(x′ + y′) − x x′ + y y′.
    """
    _, d, axes = coordinates.shape
    planes = list(coordinates[:, :, ::-1].transpose(1, 0, 2))
    if d == 1:
        return _Factors(planes, planes)
    if d == 2:
        (x_tail, x), (y_tail, y) = (np.hsplit(values, [axes - head]) for values in planes)
        return _Factors([x_tail, y_tail, y - x, x, -x - y], [x_tail, y_tail, y, x + y, x])
    x, y, z = planes
    return _Factors([x, y, z, y - z, z - x, x - y], [x, y, z, y + z, z + x, x + y])


def _spans(d: int, axes: int, head: int, first: int) -> tuple[list[tuple[int, int, int]], int]:
    """Where each dot product lies in the blocks of `_factors`, if those start at `first`; and where they end."""
    if d == 1:
        return [(first, first, axes)], first + axes
    if d == 2:
        rest_of_real = 2 * (axes - head) + head
        shared, rest_of_twist = first + rest_of_real, first + rest_of_real + head
        spans = [(shared, shared, head), (first, first, rest_of_real), (rest_of_twist, rest_of_twist, head)]
        return spans, rest_of_twist + head
    starts = [first + block * axes for block in range(6)]
    x_head, y_head, z_head = (start + axes - head for start in starts[:3])
    couplings = [(y_head, z_head, head), (z_head, x_head, head), (x_head, y_head, head)]
    return [(start, start, axes) for start in starts] + couplings, first + 6 * axes


@compiled
def _round(coordinates: np.ndarray, first: int, step: float, rounded: np.ndarray) -> float:
    """Round the axes from `first` on to whole steps. Returns the farthest that any frame moves."""
    frames, d, axes = rounded.shape
    greatest = 0.0
    for frame in range(frames):
        square = 0.0
        for i in range(d):
            exact, whole = coordinates[frame, i, first:], rounded[frame, i]
            for axis in range(axes):
                nearest = np.rint(exact[axis] / step)
                whole[axis] = np.int32(nearest)
                square += (nearest * step - exact[axis]) ** 2
        greatest = max(greatest, square)
    return np.sqrt(greatest)


class _RoundedTooFarError(Exception):
    """A frame moved farther than its cuts allow for."""


def _terms(chunk: Chunk, cuts: Cuts, rounding: Rounding) -> _Factors:
    """Own terms, floats and pairs. Two 16-bit numbers take the place of one float32."""
    floats = _factors(chunk.coordinates[:, :, : cuts.floats], cuts.float_head)
    rounded = np.empty((*chunk.coordinates.shape[:2], cuts.kept - cuts.floats), np.int16)
    shift = _round(chunk.coordinates, cuts.floats, cuts.step, rounded)
    if rounding == "usual" and shift > cuts.shift:
        raise _RoundedTooFarError
    row_pairs, column_pairs = (np.hstack(side).view(np.float32) for side in _factors(rounded, cuts.paired_head))
    return _Factors([chunk.own, *floats.rows, row_pairs], [chunk.own, *floats.columns, column_pairs])


def _layout(parts: Sequence[Part], cuts: Sequence[Cuts], d: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """An Encoding's `own_starts`, `floats` and `pairs`, in the order of `_terms`; and the number of terms."""
    own_starts, floats, pairs, end = [], [], [], 0
    for part, cut in zip(parts, cuts, strict=True):
        own_starts.append(end)
        end += part.chunks[0].own.shape[1]
        float_spans, end = _spans(d, cut.floats, cut.float_head, end)
        pair_spans, end = _spans(d, (cut.kept - cut.floats) // 2, cut.paired_head // 2, end)
        floats.append(float_spans)
        pairs.append(pair_spans)
    return np.array(own_starts), np.array(floats, SPAN), np.array(pairs, SPAN), end


def _encode_parts(
    parts: Sequence[Part], sigmas: np.ndarray, allowance: float, dtype: type, rounding: Rounding, parallel_map: Callable
) -> Encoding:
    count, d = sum(len(chunk.own) for chunk in parts[0].chunks), parts[0].chunks[0].coordinates.shape[1]
    tolerance = allowance / len(parts) / 16
    spare = (allowance - float_error(parts, dtype)) / len(parts) - 2 * tolerance
    cuts = [choose_cuts(part, d, spare, rounding) for part in parts]
    own_starts, floats, pairs, width = _layout(parts, cuts, d)
    rows: np.ndarray = np.zeros((count + ROWS, width), dtype)
    columns: np.ndarray = np.zeros((count + ROWS, width), dtype)

    def write_chunk(index: int) -> None:
        terms = [_terms(part.chunks[index], cut, rounding) for part, cut in zip(parts, cuts, strict=True)]
        place = slice(index * CHUNK, min((index + 1) * CHUNK, count))
        np.concatenate([block for part in terms for block in part.rows], axis=1, out=rows[place])
        np.concatenate([block for part in terms for block in part.columns], axis=1, out=columns[place])

    list(parallel_map(write_chunk, range(len(parts[0].chunks))))
    units: np.ndarray = np.square([cut.step for cut in cuts]).astype(dtype)
    return Encoding(rows, columns, own_starts, floats, pairs, units, rates_of(sigmas).astype(dtype), d, tolerance)


def encode(
    frames: Sequence[np.ndarray], sigmas: np.ndarray, longest: int, parallel_map: Callable, use_pairs: bool
) -> Encoding:
    """`frames` has one (frames, rows, d) array for each part whose costs add, and `longest` is a sequence's length."""
    parts = [decompose(part, parallel_map) for part in frames]
    dtype, allowance = choose_precision(parts, sigmas, longest, frames[0].shape[2]), allowance_of(sigmas, longest)
    if not use_pairs or dtype is np.float64:
        return _encode_parts(parts, sigmas, allowance, dtype, "none", parallel_map)
    try:
        return _encode_parts(parts, sigmas, allowance, dtype, "usual", parallel_map)
    except _RoundedTooFarError:
        return _encode_parts(parts, sigmas, allowance, dtype, "worst", parallel_map)


def encode_apart(frames: np.ndarray, sigma: float) -> Encoding:
    """For the Euclidean cost of (frames, values), in float64, with no term that depends on another frame."""
    count, width = frames.shape
    table = np.zeros((count + ROWS, 1 + width))
    table[:count, 1:] = frames
    table[:, 0] = np.einsum("ij,ij->i", table[:, 1:], table[:, 1:]) / 2
    floats, _ = _spans(d=1, axes=width, head=0, first=1)
    return Encoding(
        rows=table,
        columns=table,
        own_starts=np.zeros(1, int),
        floats=np.array([floats], SPAN),
        pairs=np.zeros((1, 1), SPAN),
        units=np.ones(1),
        rates=rates_of(np.array([sigma], float)),
        d=1,
        tolerance=0.0,
    )
