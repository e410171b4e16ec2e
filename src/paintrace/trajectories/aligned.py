"""Faces without head rotation or size, and their summary statistics."""

import numpy as np

from paintrace.recordings.layouts import Layout
from paintrace.trajectories.faces import Face, has_velocity


def aligned(face: Face, layout: Layout) -> np.ndarray:
    """Each frame at unit size, rotated onto the recording's upright mean shape. No cohort statistic enters."""
    points = face.points.astype(np.float64)
    if points.shape[2] == 1:
        return points
    points /= np.maximum(np.linalg.norm(points, axis=(1, 2), keepdims=True), 1e-12)
    if points.shape[2] == 2:
        return _aligned_in_the_plane(points, layout)
    from paintrace.numerics.procrustes import mean_shape, superimpose

    return superimpose(points, _upright(mean_shape(points), layout))


def _aligned_in_the_plane(points: np.ndarray, layout: Layout) -> np.ndarray:
    """As complex numbers, where a rotation is a product. That is quick enough to save a job from loading numba."""
    frames = points[..., 0] + 1j * points[..., 1]

    def turned_onto(target: np.ndarray) -> np.ndarray:
        return frames * np.exp(-1j * np.angle(frames @ target.conj()))[:, None]

    mean = turned_onto(turned_onto(frames[len(frames) // 2]).mean(axis=0)).mean(axis=0)
    upright = turned_onto(_upright(np.column_stack([mean.real, mean.imag]), layout) @ [1, 1j])
    return np.stack([upright.real, upright.imag], axis=2)


def _upright(shape: np.ndarray, layout: Layout) -> np.ndarray:
    """Turned so that x runs from the face's right side to its left, and y from the brows to the chin."""
    right, left = ([layout.standard[n] for n in side] for side in (range(8), range(9, 17)))
    across = shape[left].mean(axis=0) - shape[right].mean(axis=0)
    for right_point, left_point in ((17, 26), (19, 24), (36, 45), (39, 42)):
        across += shape[layout.standard[left_point]] - shape[layout.standard[right_point]]
    x = across / np.linalg.norm(across)
    if len(x) == 2:
        return shape @ np.array([x, [-x[1], x[0]]]).T
    down = shape[layout.standard[8]] - shape[layout.standard[27]]
    z = np.cross(x, down)
    z /= np.linalg.norm(z)
    return shape @ np.array([x, np.cross(z, x), z]).T


def summary(points: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """(3, points, d): each aligned coordinate's mean, standard deviation and mean absolute speed."""
    speeds = np.abs(np.diff(points, axis=0))[has_velocity(stretches, 1)]
    return np.stack([points.mean(axis=0), points.std(axis=0), speeds.sum(axis=0) / max(len(speeds), 1)])


def resampled(points: np.ndarray, length: int) -> np.ndarray:
    """The means over `length` equal spans of time, so that no brief expression falls between samples."""
    edges = np.linspace(0, len(points), length + 1)
    whole = np.minimum(edges.astype(int), len(points) - 1)
    integral = (np.cumsum(points, axis=0) - points)[whole] + (edges - whole)[:, None, None] * points[whole]
    return np.diff(integral, axis=0) * length / len(points)
