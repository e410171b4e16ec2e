"""Blended cubic smoothing splines on the manifold (Szczapa et al. §4.1; Gousenbourger, Massart and Absil)."""

from functools import lru_cache

import numpy as np
from scipy.linalg import solveh_banded

from paintrace.numerics.compiled import compiled
from paintrace.numerics.procrustes import superimpose
from paintrace.numerics.rotations import add_rotated

NEGLIGIBLE_WEIGHT = 1e-10


def hat_matrix(n: int, smoothing: float) -> np.ndarray:
    """S = I − Q (λR + QᵀQ)⁻¹ Qᵀ, of the natural cubic spline with unit knot spacing (Reinsch)."""
    if n < 3:
        return np.eye(n)
    second_differences = np.diff(np.eye(n), 2, axis=0)
    bands = np.repeat([[6 + smoothing * 2 / 3], [-4 + smoothing / 6], [1.0]], n - 2, axis=1)
    solved = solveh_banded(bands[: n - 2], second_differences, lower=True)
    return np.eye(n) - np.diff(np.pad(solved, ((2, 2), (0, 0))), 2, axis=0)


@lru_cache(maxsize=1024)
def _band(n: int, smoothing: float, reach: int) -> np.ndarray:
    """(n, 2 · reach + 1): S[i, i − reach : i + reach + 1]."""
    padded = np.pad(hat_matrix(n, smoothing), ((0, 0), (reach, reach)))
    return padded[np.arange(n)[:, None], np.arange(n)[:, None] + np.arange(2 * reach + 1)]


@lru_cache
def _reach(smoothing: float) -> int:
    """How many frames away S still has weight. It falls by the slowest root of the spline's recurrence."""
    roots = np.abs(np.roots([1, -4 + smoothing / 6, 6 + smoothing * 2 / 3, -4 + smoothing / 6, 1]))
    return int(np.ceil(np.log(NEGLIGIBLE_WEIGHT / min(1, 10 / smoothing)) / np.log(roots[roots < 1].max()))) + 1


@compiled
def _blend(frames: np.ndarray, band: np.ndarray, d: int, smoothed: np.ndarray) -> None:
    n, reach = len(frames), band.shape[1] // 2
    for i in range(n):
        # Far from both ends, all rows of S are alike: a long recording repeats the band's middle row.
        row = min(i, max(len(band) // 2, len(band) - (n - i)))
        for k in range(max(i - reach, 0), min(i + reach + 1, n)):
            add_rotated(smoothed[i], frames[k], frames[i], band[row, k - i + reach], d)


def smooth(frames: np.ndarray, smoothing: float | None) -> np.ndarray:
    """The curve at the frame times: F̃_i = Σ_k S_ik F_k Q_ki, where Q_ki rotates F_k onto F_i."""
    if smoothing is None:
        return frames
    reach = max(_reach(smoothing), 2)
    flat = np.ascontiguousarray(frames, np.float64).reshape(len(frames), -1)
    smoothed = np.zeros_like(flat)
    _blend(flat, _band(min(len(frames), 2 * reach + 1), smoothing, reach), frames.shape[2], smoothed)
    return smoothed.reshape(frames.shape)


def curve_at(frames: np.ndarray, smoothing: float, times: np.ndarray) -> np.ndarray:
    """The curve between frames: the splines of the two nearest tangent spaces, blended by 3u² − 2u³."""
    from scipy.interpolate import CubicSpline

    n = len(frames)
    weights = CubicSpline(np.arange(n), hat_matrix(n, smoothing), bc_type="natural")(times)
    points = []
    for time, row in zip(times, weights, strict=True):
        i = min(int(time), n - 2)
        first, second = (np.tensordot(row, superimpose(frames, frames[base]), 1) for base in (i, i + 1))
        u = time - i
        points.append(first + (3 * u**2 - 2 * u**3) * (superimpose(second[None], first)[0] - first))
    return np.array(points)
