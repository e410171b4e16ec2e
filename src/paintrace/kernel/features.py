"""Turn frames into the numbers whose dot products give the frame cost, in as few products as is safe.

Residuals from the mean shape are written in their principal axes, largest first. Then:

- Axes that hold nothing (centring empties two) are dropped.
- The further rotation between two frames is small, so some of its terms need only the *head* axes.
  The head is as short as a worst-case bound over all frames allows.
- float32 is used when its rounding is within the same allowance, and float64 otherwise.

The mean and the axes are a change of coordinates: they move the result only within `_allowance`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paintrace.compiled import compiled
from paintrace.errors import InputError
from paintrace.kernel.tile import ROWS
from paintrace.numerics.procrustes import mean_shape, superimpose

CHUNK = 1024  # frames handled at once: they stay in the cache, and chunks run in parallel
SAMPLE = 512  # frames that the mean and the axes are estimated from
EMPTY = 1e-10  # squared length that dropped axes may hold


class Features(NamedTuple):
    rows: np.ndarray  # (frames + ROWS, features), for a frame on the left of the dot products
    columns: np.ndarray  # the same, for a frame on the right
    spans: np.ndarray  # (parts, 1 + dot products, 3): start in rows, start in columns, length
    rates: np.ndarray  # (σ,): exp(−D / σ²) = 2 ** (rate · D / 2)
    d: int
    tolerance: float


class _Chunk(NamedTuple):
    own: np.ndarray  # (frames, terms) that depend on one frame alone; the first is ‖U‖² / 2
    coordinates: np.ndarray  # (frames, d, axes)
    tails: np.ndarray  # (2, axes + 1): the greatest ‖U from this axis on‖², plain and times ‖U‖^(2d − 2)
    softest: float  # a lower bound on the own terms' part of the trace


class _Part(NamedTuple):
    chunks: list[_Chunk]
    tails: np.ndarray
    stiffness: float  # a lower bound on the trace of FᵀG in any plane of rotation


def _allowance(sigmas: np.ndarray, longest: int) -> float:
    """The error in D that keeps L within half of its documented tolerance."""
    return 5e-9 + float(sigmas.min()) ** 2 * 1.25e-4 / longest


def _principal_axes(residuals: np.ndarray) -> np.ndarray:
    """The matrix that takes a flat frame (rows · d) to flat coordinates (d · axes)."""
    rows, d = residuals.shape[1:]
    if d == 2:  # a 2D frame is a complex vector, and complex axes commute with rotation
        vectors = residuals[..., 0] + 1j * residuals[..., 1]
        axes = np.linalg.eigh(vectors.conj().T @ vectors)[1][:, ::-1]
        return np.block([axes.real, axes.imag, -axes.imag, axes.real]).reshape(2 * rows, 2 * rows)
    vectors = residuals.transpose(0, 2, 1).reshape(-1, rows)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    return np.einsum("ra,ij->rija", axes, np.eye(d)).reshape(d * rows, d * rows)


@compiled
def _measure(coordinates: np.ndarray, half_squares: np.ndarray, tails: np.ndarray, remaining: np.ndarray) -> None:
    frames, d, axes = coordinates.shape
    for frame in range(frames):
        total = 0.0
        for axis in range(axes - 1, -1, -1):
            for i in range(d):
                total += coordinates[frame, i, axis] ** 2
            remaining[axis] = total
        half_squares[frame] = total / 2
        for axis in range(axes):
            tails[0, axis] = max(tails[0, axis], remaining[axis])
            tails[1, axis] = max(tails[1, axis], remaining[axis] * total ** (d - 1))


def _trace_terms(mean: np.ndarray) -> np.ndarray:
    """The matrix that takes flat U + M/2 to one frame's share of the trace (2D) or the stiffness (3D)."""
    rows, d = mean.shape
    if d < 3:
        return mean.reshape(-1, 1)[:, : d - 1]
    h = np.einsum("ri,jk->rkij", mean, np.eye(3)).reshape(3 * rows, 3, 3)
    stiffness = 2 * mean.reshape(-1, 1, 1) * np.eye(3) - h - h.transpose(0, 2, 1)
    return stiffness[:, [0, 1, 2, 1, 2, 0], [0, 1, 2, 2, 0, 1]]


def _softest(terms: np.ndarray) -> float:
    if terms.shape[1] < 6:
        return 2 * terms.min(initial=np.inf)
    coupling = np.abs(terms[:, 3:])  # Gershgorin's bound, which is tight in the mean's principal axes
    return (terms[:, :3] + coupling - coupling.sum(axis=1, keepdims=True)).min()


def _decompose(frames: np.ndarray, parallel_map: Callable) -> _Part:
    _, rows, d = frames.shape
    sample = frames[:: -(-len(frames) // SAMPLE)]
    mean = mean_shape(sample)
    principal = np.linalg.eigh(mean.T @ mean)[1]
    mean = mean @ principal * np.linalg.det(principal) ** (np.arange(d) == 0)  # a rotation, never a mirror
    axes, terms = _principal_axes(superimpose(sample, mean) - mean), _trace_terms(mean)

    def decompose_chunk(start: int) -> _Chunk:
        residuals = superimpose(frames[start : start + CHUNK], mean).reshape(-1, rows * d)
        residuals -= mean.ravel()
        coordinates = (residuals @ axes).reshape(-1, d, rows)
        half_squares, tails = np.empty(len(residuals)), np.zeros((2, rows + 1))
        _measure(coordinates, half_squares, tails, np.empty(rows))
        own = np.column_stack([half_squares, residuals @ terms + mean.ravel() @ terms / 2])
        return _Chunk(own, coordinates, tails, _softest(own[:, 1:]))

    chunks = list(parallel_map(decompose_chunk, range(0, len(frames), CHUNK)))
    tails = np.max([chunk.tails for chunk in chunks], axis=0)
    return _Part(chunks, tails, min(chunk.softest for chunk in chunks) - tails[0, 0])


def _factors(chunk: _Chunk, head: int, kept: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """A chunk's row and column features, as blocks. Small axes come first, so that sums round less.

    Gauss's trick saves a product in each plane: x y′ − y x′ = (x − y)(x′ + y′) − x x′ + y y′.
    """
    own, coordinates = chunk.own, list(chunk.coordinates[:, :, :kept][:, :, ::-1].transpose(1, 0, 2))
    if len(coordinates) == 1:
        return [own, *coordinates], [own, *coordinates]
    if len(coordinates) == 2:
        (x_tail, x), (y_tail, y) = (np.hsplit(values, [kept - head]) for values in coordinates)
        return [own, x_tail, y_tail, y - x, x, -x - y], [own, x_tail, y_tail, y, x + y, x]
    x, y, z = coordinates
    return [own, x, y, z, y - z, z - x, x - y], [own, x, y, z, y + z, z + x, x + y]


def _spans(d: int, starts: np.ndarray, head: int) -> list[tuple[int, int, int]]:
    """Where `costs` finds the own terms and each dot product, given where `_factors`' blocks start."""
    blocks = [(start, start, stop - start) for start, stop in pairwise(starts)]
    if d == 2:  # shared by both; the rest of the real part; the rest of the imaginary part
        return [blocks[0], blocks[4], (starts[1], starts[1], starts[4] - starts[1]), blocks[5]]
    if d == 3:  # then y z′, z x′ and x y′ of the head
        x, y, z = starts[2:5] - head
        return [*blocks, (y, z, head), (z, x, head), (x, y, head)]
    return blocks


def _head(part: _Part, d: int, allowance: float) -> int:
    """The fewest axes that keep the error of the further rotation within the allowance."""
    stiffness = max(part.stiffness, 0) if d > 1 else 0
    if d == 2:  # the tail is left out of the twist
        return int(np.argmax(2 * part.tails[1] <= allowance * stiffness))
    return int(np.argmax(part.tails[1] <= allowance * stiffness**2))  # of the stiffness


def _precision(parts: Sequence[_Part], sigmas: np.ndarray, longest: int, d: int) -> type:
    allowance = _allowance(sigmas, longest)
    spread = sum(part.tails[0, 0] for part in parts)
    exponents_stay_whole = 12 * spread * longest / sigmas.min() ** 2 < 2**24
    well_conditioned = d < 3 or all(part.stiffness > 0 for part in parts)
    if 2 * np.finfo(np.float32).eps * spread < allowance and exponents_stay_whole and well_conditioned:
        return np.float32
    if 2 * np.finfo(np.float64).eps * spread > allowance:
        raise InputError(
            f"Coordinates that vary by {np.sqrt(spread):.3g} are too large for σ = {sigmas.min():g}. "
            "Scale the faces to unit size, or raise σ."
        )
    return np.float64


def encode(frames: Sequence[np.ndarray], sigmas: np.ndarray, longest: int, parallel_map: Callable) -> Features:
    """Features of all frames, given as one (frames, rows, d) array for each part whose costs add."""
    count, _, d = frames[0].shape
    parts = [_decompose(part, parallel_map) for part in frames]
    dtype = _precision(parts, sigmas, longest, d)
    allowance = _allowance(sigmas, longest) / len(parts)
    cuts, spans, width = [], [], 0
    for part in parts:
        kept = int(np.argmax(part.tails[0] <= EMPTY))
        head = min(kept, _head(part, d, allowance))
        cuts.append((head, kept))
        starts = np.cumsum([width, *(block.shape[1] for block in _factors(part.chunks[-1], head, kept)[0])])
        spans.append(_spans(d, starts, head))
        width = starts[-1]
    rows, columns = np.zeros((2, count + ROWS, width), dtype)

    def write_chunk(index: int) -> None:
        factors = [_factors(part.chunks[index], *cut) for part, cut in zip(parts, cuts, strict=True)]
        for side, table in enumerate((rows, columns)):
            out = table[index * CHUNK : min((index + 1) * CHUNK, count)]
            np.concatenate([block for part in factors for block in part[side]], axis=1, out=out)

    list(parallel_map(write_chunk, range(len(parts[0].chunks))))
    rates = (-2 * np.log2(np.e) / sigmas**2).astype(dtype)
    return Features(rows, columns, np.array(spans), rates, d, allowance / 8)
