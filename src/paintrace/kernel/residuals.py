"""Frames as small residuals U from their mean shape M, in the residuals' principal axes, largest first."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import compiled
from paintrace.numerics.procrustes import mean_shape, superimpose

CHUNK = 1024  # frames handled at once: they stay in the cache, and chunks run in parallel
SAMPLE = 512  # frames that the mean and the axes are estimated from


class Tails(NamedTuple):
    """A frame's *tail* from an axis is U in that axis and all smaller ones. These are the greatest of any frame."""

    squares: np.ndarray  # (axes + 1,): ‖tail‖², which ends in 0
    weighted: np.ndarray  # (axes + 1,): ‖tail‖² · ‖U‖^(2d − 2), which bounds the tail's effect on the rotation
    peaks: np.ndarray  # (axes + 1,): the square of the tail's largest axis


class Chunk(NamedTuple):
    own: np.ndarray  # (frames, terms) that depend on one frame alone; the first is ‖U‖² / 2
    coordinates: np.ndarray  # (frames, d, axes)
    tails: Tails
    softest: float  # a lower bound on the own terms' part of the trace


class Part(NamedTuple):
    """The rows of all frames that rotate together, such as a region."""

    chunks: list[Chunk]
    tails: Tails
    stiffness: float  # a lower bound on the trace of FᵀG in any plane of rotation

    @property
    def spread(self) -> float:
        """The greatest ‖U‖²."""
        return self.tails.squares[0]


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
def _measure(coordinates: np.ndarray, half_squares: np.ndarray, tails: Tails) -> None:
    frames, d, axes = coordinates.shape
    squares, remaining = np.empty(axes), np.empty(axes)
    for frame in range(frames):
        squares[:] = 0
        for i in range(d):
            for axis in range(axes):
                squares[axis] += coordinates[frame, i, axis] ** 2
        total = 0.0
        for axis in range(axes - 1, -1, -1):
            total += squares[axis]
            remaining[axis] = total
        half_squares[frame], weight = total / 2, total ** (d - 1)
        for axis in range(axes):
            tails.squares[axis] = max(tails.squares[axis], remaining[axis])
            tails.weighted[axis] = max(tails.weighted[axis], remaining[axis] * weight)
            tails.peaks[axis] = max(tails.peaks[axis], squares[axis])
    for axis in range(axes - 1, -1, -1):
        tails.peaks[axis] = max(tails.peaks[axis], tails.peaks[axis + 1])


def _trace_terms(mean: np.ndarray) -> np.ndarray:
    """The matrix that takes flat U + M/2 to one frame's share of the trace (2D) or the stiffness (3D)."""
    rows, d = mean.shape
    if d == 1:
        return np.empty((rows, 0))
    if d == 2:
        return mean.reshape(-1, 1)
    h = np.einsum("ri,jk->rkij", mean, np.eye(3)).reshape(3 * rows, 3, 3)
    stiffness = 2 * mean.reshape(-1, 1, 1) * np.eye(3) - h - h.transpose(0, 2, 1)
    return stiffness[:, [0, 1, 2, 1, 2, 0], [0, 1, 2, 2, 0, 1]]  # xx, yy, zz, yz, zx, xy


def _softest(terms: np.ndarray, d: int) -> float:
    if d < 3:
        return 2 * terms.min(initial=np.inf)
    coupling = np.abs(terms[:, 3:])  # Gershgorin's bound, which is tight in the mean's principal axes
    return (terms[:, :3] + coupling - coupling.sum(axis=1, keepdims=True)).min()


def decompose(frames: np.ndarray, parallel_map: Callable) -> Part:
    _, rows, d = frames.shape
    sample = frames[:: math.ceil(len(frames) / SAMPLE)]
    mean = mean_shape(sample)
    principal = np.linalg.eigh(mean.T @ mean)[1]
    principal[:, 0] *= np.sign(np.linalg.det(principal))  # a rotation, never a mirror
    mean = mean @ principal
    axes, terms = _principal_axes(superimpose(sample, mean) - mean), _trace_terms(mean)

    def decompose_chunk(start: int) -> Chunk:
        residuals = superimpose(frames[start : start + CHUNK], mean).reshape(-1, rows * d)
        residuals -= mean.ravel()
        coordinates = (residuals @ axes).reshape(-1, d, rows)
        half_squares, tails = np.empty(len(residuals)), Tails(*np.zeros((len(Tails._fields), rows + 1)))
        _measure(coordinates, half_squares, tails)
        own = np.column_stack([half_squares, residuals @ terms + mean.ravel() @ terms / 2])
        return Chunk(own, coordinates, tails, _softest(own[:, 1:], d))

    chunks = list(parallel_map(decompose_chunk, range(0, len(frames), CHUNK)))
    tails = Tails(*np.max([chunk.tails for chunk in chunks], axis=0))
    return Part(chunks, tails, min(chunk.softest for chunk in chunks) - tails.squares[0])
