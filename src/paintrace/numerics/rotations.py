"""Rotate one frame onto another. A frame is (rows, d); with d = 1 there is nothing to rotate."""

import math

import numpy as np

from paintrace.numerics.compiled import inlined

Vector = tuple[float, float, float]


@inlined
def _add_rotated_2d(total: np.ndarray, frame: np.ndarray, target: np.ndarray, weight: float) -> None:
    """Frames are flat here (x, y, x, y, ...), so that LLVM knows their strides and vectorises."""
    cosine = sine = 0.0
    for row in range(len(frame) // 2):
        x, y = frame[2 * row], frame[2 * row + 1]
        cosine += x * target[2 * row] + y * target[2 * row + 1]
        sine += x * target[2 * row + 1] - y * target[2 * row]
    length = math.sqrt(cosine * cosine + sine * sine)
    cosine, sine = (weight * cosine / length, weight * sine / length) if length > 0 else (weight, 0.0)
    for row in range(len(frame) // 2):
        x, y = frame[2 * row], frame[2 * row + 1]
        total[2 * row] += cosine * x - sine * y
        total[2 * row + 1] += sine * x + cosine * y


@inlined
def _plus(a: Vector, scale: float, b: Vector) -> Vector:
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


@inlined
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def _square(a: Vector) -> float:
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2]


@inlined
def _nearest_rotation(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector, Vector]:
    """The rotation Q that maximises tr(QᵀH), for H with rows a, b and c.

    H + cofactors(H) has the same best rotation and more even singular values, so repeating that step
    converges, also for flat or mirrored shapes. It is ten times as fast as an SVD.
    """
    zero = (0.0, 0.0, 0.0)
    # A lopsided nudge picks one rotation where many are equally good, as for points on a line.
    nudge = 1e-14 * math.sqrt(_square(a) + _square(b) + _square(c)) + 1e-150
    a, b = _plus(a, nudge, (1.0, 0.1, 0.2)), _plus(b, nudge, (0.3, 0.8, 0.1))
    c = _plus(c, nudge, (0.1, 0.4, 0.6))
    for _ in range(200):
        scale = math.sqrt(3 / (_square(a) + _square(b) + _square(c)))
        a, b, c = _plus(zero, scale, a), _plus(zero, scale, b), _plus(zero, scale, c)
        bc, ca, ab = _cross(b, c), _cross(c, a), _cross(a, b)
        if _square(_plus(a, -1.0, bc)) + _square(_plus(b, -1.0, ca)) + _square(_plus(c, -1.0, ab)) < 1e-29:
            break
        a, b, c = _plus(a, 1.0, bc), _plus(b, 1.0, ca), _plus(c, 1.0, ab)
    return a, b, c


@inlined
def _point(frame: np.ndarray, row: int) -> Vector:
    return frame[3 * row], frame[3 * row + 1], frame[3 * row + 2]


@inlined
def _add_rotated_3d(total: np.ndarray, frame: np.ndarray, target: np.ndarray, weight: float) -> None:
    a = b = c = (0.0, 0.0, 0.0)
    for row in range(len(frame) // 3):
        (x, y, z), goal = _point(frame, row), _point(target, row)
        a, b, c = _plus(a, x, goal), _plus(b, y, goal), _plus(c, z, goal)
    a, b, c = _nearest_rotation(a, b, c)
    for row in range(len(frame) // 3):
        x, y, z = _point(frame, row)
        moved = _plus(_plus(_plus(_point(total, row), weight * x, a), weight * y, b), weight * z, c)
        total[3 * row], total[3 * row + 1], total[3 * row + 2] = moved


@inlined
def add_rotated(total: np.ndarray, frame: np.ndarray, target: np.ndarray, weight: float, d: int) -> None:
    """total += weight · frame · Q, where the rotation Q brings frame closest to target. All are flat."""
    if d == 2:
        _add_rotated_2d(total, frame, target, weight)
    elif d == 3:
        _add_rotated_3d(total, frame, target, weight)
    else:
        for row in range(len(frame)):
            total[row] += weight * frame[row]
