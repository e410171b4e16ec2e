"""Turn frames into the numbers whose dot products give the frame cost, in as few products as is safe.

Of the residuals' axes, largest first:

- Those that hold nothing (centring empties two) are dropped.
- The further rotation between two frames is small, so some of its terms need only the *head* axes.
- All but the first few are so small that 16 bits hold them, and a CPU multiplies those two at a time.
- float32 is used when its rounding is small enough, and float64 otherwise.

Each cut follows from a worst-case bound over all frames, so it moves the result only within `_allowance`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.kernel.residuals import CHUNK, Chunk, Part, decompose
from paintrace.kernel.tile import ROWS
from paintrace.numerics.pairs import LONGEST

EMPTY = 1e-10  # squared length that dropped axes may hold
Blocks = list[np.ndarray]


class Features(NamedTuple):
    rows: np.ndarray  # (frames + ROWS, features), for a frame on the left of the dot products
    columns: np.ndarray  # the same, for a frame on the right
    spans: np.ndarray  # (parts, 1 + dot products, 6): start in rows, in columns, and length; of floats, then of pairs
    units: np.ndarray  # (parts,): what 1 stands for in a product of pairs
    rates: np.ndarray  # (σ,)
    d: int
    tolerance: float


class _Cuts(NamedTuple):
    """How many axes of a part are floats, in the head, and used at all."""

    floats: int
    head: int
    kept: int
    step: float  # that the other axes are rounded to


def rates_of(sigmas: np.ndarray) -> np.ndarray:
    """exp(−D / σ²) = 2 ** (rate · D / 2)."""
    return -2 * np.log2(np.e) / sigmas**2


def _allowance(sigmas: np.ndarray, longest: int) -> float:
    """The error in D that keeps L within half of its documented tolerance. The head takes one, all else another."""
    return 5e-9 + float(sigmas.min()) ** 2 * 1.25e-4 / longest


def _float_error(parts: Sequence[Part], dtype: type) -> float:
    return 2 * float(np.finfo(dtype).eps) * sum(part.tails[0, 0] for part in parts)


def _precision(parts: Sequence[Part], sigmas: np.ndarray, longest: int, d: int) -> type:
    allowance = _allowance(sigmas, longest)
    spread = sum(part.tails[0, 0] for part in parts)
    exponents_stay_whole = 12 * spread * longest / sigmas.min() ** 2 < 2**24
    well_conditioned = d < 3 or all(part.stiffness > 0 for part in parts)
    if _float_error(parts, np.float32) < allowance and exponents_stay_whole and well_conditioned:
        return np.float32
    if _float_error(parts, np.float64) > allowance:
        raise InputError(
            f"Coordinates that vary by {np.sqrt(spread):.3g} are too large for σ = {sigmas.min():g}. "
            "Scale the faces to unit size, or raise σ."
        )
    return np.float64


def _head(part: Part, d: int, allowance: float) -> int:
    """The fewest axes that keep the error of the further rotation within the allowance."""
    stiffness = max(part.stiffness, 0) if d > 1 else 0
    if d == 2:  # the tail is left out of the twist
        return int(np.argmax(2 * part.tails[1] <= allowance * stiffness))
    return int(np.argmax(part.tails[1] <= allowance * stiffness**2))  # of the stiffness


def _cuts(part: Part, d: int, allowance: float, allowance_of_pairs: float) -> _Cuts:
    """Rounding a tail of length t by at most e changes D by at most 4 t e + 2 e², whatever the rotation."""
    kept = int(np.argmax(part.tails[0] <= EMPTY))
    lengths = np.sqrt(part.tails[0, : kept + 1])
    steps = np.sqrt(2) * lengths / LONGEST  # `_factors` adds coordinates
    shifts = steps / 2 * np.sqrt(d * (kept - np.arange(kept + 1)))
    floats = int(np.argmax(4 * lengths * shifts + 2 * shifts**2 <= allowance_of_pairs))
    floats += (kept - floats) % 2
    head = min(kept, _head(part, d, allowance))
    return _Cuts(floats, head + max(head - floats, 0) % 2, kept, steps[floats] or 1.0)


def _factors(coordinates: np.ndarray, head: int) -> tuple[Blocks, Blocks]:
    """The row and column features of (frames, d, axes) coordinates. Small axes come first, so that sums round less.

    Gauss's trick saves a product in each plane: x y′ − y x′ = (x − y)(x′ + y′) − x x′ + y y′.
    """
    _, d, axes = coordinates.shape
    planes = list(coordinates[:, :, ::-1].transpose(1, 0, 2))
    if d == 1:
        return planes, planes
    if d == 2:
        (x_tail, x), (y_tail, y) = (np.hsplit(values, [axes - head]) for values in planes)
        return [x_tail, y_tail, y - x, x, -x - y], [x_tail, y_tail, y, x + y, x]
    x, y, z = planes
    return [x, y, z, y - z, z - x, x - y], [x, y, z, y + z, z + x, x + y]


def _spans(d: int, axes: int, head: int) -> tuple[np.ndarray, int]:
    """Where each dot product lies among the features of `_factors`, and their number."""
    starts = np.cumsum([0, *(block.shape[1] for block in _factors(np.empty((0, d, axes)), head)[0])])
    spans = [(start, start, stop - start) for start, stop in pairwise(starts)]
    if d == 2:  # shared by both; the rest of the real part; the rest of the imaginary part
        spans = [spans[3], (0, 0, starts[3]), spans[4]]
    if d == 3:  # then y z′, z x′ and x y′ of the head
        x, y, z = starts[1:4] - head
        spans += [(y, z, head), (z, x, head), (x, y, head)]
    return np.array(spans), starts[-1]


def _layout(part: Part, cuts: _Cuts, first: int) -> tuple[np.ndarray, int]:
    """A part's spans, and where its features end. Its own terms start at `first`; floats and pairs follow."""
    own, d = part.chunks[0].own.shape[1], part.chunks[0].coordinates.shape[1]
    floats, float_count = _spans(d, cuts.floats, min(cuts.head, cuts.floats))
    pairs, pair_count = _spans(d, (cuts.kept - cuts.floats) // 2, max(cuts.head - cuts.floats, 0) // 2)
    floats[:, :2] += first + own
    pairs[:, :2] += first + own + float_count
    spans = np.vstack([[first, first, own, 0, 0, 0], np.hstack([floats, pairs])])
    return spans, first + own + float_count + pair_count


def _blocks(chunk: Chunk, cuts: _Cuts) -> list[Blocks]:
    """A chunk's row features and its column features, in the order of `_layout`."""
    floats = _factors(chunk.coordinates[:, :, : cuts.floats], min(cuts.head, cuts.floats))
    rounded = np.rint(chunk.coordinates[:, :, cuts.floats : cuts.kept] / cuts.step).astype(np.int16)
    pairs = (np.hstack(side).view(np.float32) for side in _factors(rounded, max(cuts.head - cuts.floats, 0)))
    return [[chunk.own, *side, paired] for side, paired in zip(floats, pairs, strict=True)]


def encode(
    frames: Sequence[np.ndarray], sigmas: np.ndarray, longest: int, parallel_map: Callable, use_pairs: bool
) -> Features:
    """Features of all frames, given as one (frames, rows, d) array for each part whose costs add."""
    count, _, d = frames[0].shape
    parts = [decompose(part, parallel_map) for part in frames]
    dtype = _precision(parts, sigmas, longest, d)
    allowance = _allowance(sigmas, longest) / len(parts)
    tolerance = allowance / 8  # of D / 2, where `formulas` cuts its search for the rotation short
    spare = max(allowance - 2 * tolerance - _float_error(parts, dtype) / len(parts), 0)
    spare *= use_pairs and dtype is np.float32
    cuts, spans, width = [_cuts(part, d, allowance, spare) for part in parts], [], 0
    for part, cut in zip(parts, cuts, strict=True):
        own_spans, width = _layout(part, cut, width)
        spans.append(own_spans)
    rows, columns = np.zeros((2, count + ROWS, width), dtype)

    def write_chunk(index: int) -> None:
        blocks = [_blocks(part.chunks[index], cut) for part, cut in zip(parts, cuts, strict=True)]
        for side, table in enumerate((rows, columns)):
            out = table[index * CHUNK : min((index + 1) * CHUNK, count)]
            np.concatenate([block for part in blocks for block in part[side]], axis=1, out=out)

    list(parallel_map(write_chunk, range(len(parts[0].chunks))))
    units: np.ndarray = np.square([cut.step for cut in cuts]).astype(dtype)
    return Features(rows, columns, np.array(spans), units, rates_of(sigmas).astype(dtype), d, tolerance)
