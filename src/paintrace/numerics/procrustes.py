"""Procrustes alignment of many frames."""

import numpy as np

from paintrace.numerics.compiled import compiled
from paintrace.numerics.rotations import add_rotated


@compiled
def _superimpose(frames: np.ndarray, target: np.ndarray, d: int, rotated: np.ndarray) -> None:
    for i in range(len(frames)):
        add_rotated(rotated[i], frames[i], target, 1.0, d)


def superimpose(frames: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Each of frames (count, rows, d), rotated to lie closest to target (rows, d)."""
    flat = np.ascontiguousarray(frames, np.float64).reshape(len(frames), -1)
    rotated = np.zeros_like(flat)
    _superimpose(flat, np.array(target, np.float64).ravel(), frames.shape[2], rotated)
    return rotated.reshape(frames.shape)


def mean_shape(frames: np.ndarray) -> np.ndarray:
    """The mean of frames (count, rows, d) once they are rotated onto it."""
    mean = frames[np.argsort(np.einsum("frd,frd->f", frames, frames))[len(frames) // 2]]
    for _ in range(2):
        mean = superimpose(frames, mean).mean(axis=0)
    return mean
