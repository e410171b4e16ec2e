"""Slow, literal float64 versions of the method, which everything fast is compared with."""

import numpy as np
from numba import njit
from scipy.interpolate import make_smoothing_spline


def rotation_onto(frame, target):
    u, _, vt = np.linalg.svd(frame.T @ target)
    u[:, -1] *= np.sign(np.linalg.det(u @ vt))
    return u @ vt


def frame_costs(x, y):
    if x.ndim == 2:
        return ((x[:, None] - y[None]) ** 2).sum(-1)
    h = np.einsum("ira,jrb->ijab", x, y, optimize=True)
    if x.shape[2] == 2:
        best = np.hypot(h[..., 0, 0] + h[..., 1, 1], h[..., 1, 0] - h[..., 0, 1])
    else:
        s = np.linalg.svd(h, compute_uv=False)
        best = s[..., 0] + s[..., 1] + np.sign(np.linalg.det(h)) * s[..., 2]
    return np.maximum((x**2).sum((1, 2))[:, None] + (y**2).sum((1, 2)) - 2 * best, 0)


@njit
def _log_sum_over_alignments(log_k):
    n, m = log_k.shape
    total = np.full((n + 1, m + 1), -np.inf)
    total[0, 0] = 0
    for i in range(n):
        for j in range(m):
            total[i + 1, j + 1] = log_k[i, j] + np.logaddexp(
                np.logaddexp(total[i, j], total[i + 1, j]), total[i, j + 1]
            )
    return total[n, m]


def log_local_kernel(costs, sigma):
    return -costs / sigma**2 - np.log(2 - np.exp(-costs / sigma**2))


def log_gak_of_costs(costs, sigmas):
    return np.array([_log_sum_over_alignments(log_local_kernel(costs, sigma)) for sigma in sigmas])


def log_gak(xs, ys, sigmas):
    return np.array([[log_gak_of_costs(frame_costs(x, y), sigmas) for y in ys] for x in xs]).transpose(2, 0, 1)


def tolerance(logs, xs, ys, sigmas):
    lengths = np.add.outer([len(x) for x in xs], [len(y) for y in ys])
    return 1e-3 + 1e-5 * np.abs(logs) + 2e-8 * lengths / np.asarray(sigmas)[:, None, None] ** 2


def spline_in_tangent_space(frames, base, smoothing):
    aligned = np.array([frame @ rotation_onto(frame, frames[base]) for frame in frames])
    return make_smoothing_spline(np.arange(len(frames)), aligned, lam=1 / smoothing)


def smooth(frames, smoothing):
    return np.array([spline_in_tangent_space(frames, i, smoothing)(i) for i in range(len(frames))])
