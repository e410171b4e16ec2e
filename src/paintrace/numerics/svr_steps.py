"""The SVR's inner loop: move two weights at a time, chosen as libsvm chooses them, in float32 SIMD."""

from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import greater_of, if_greater, position_of_largest
from paintrace.numerics.lanes import lane_count, largest, load, prefetch, store

LANES = lane_count(np.float32)
AHEAD = 32  # vectors: a large kernel's rows come from main memory
OVERSHOOT = 1.4  # longer steps than the best for the pair alone zigzag less; any factor below 2 still gains
FLAT = 1e-12  # stands in for a curvature that is not positive, as the kernel may be indefinite


class Gains(NamedTuple):
    """One value a row, each shaped (vectors, lanes). Gains tend to zero, which is where float32 is precise."""

    rise: np.ndarray  # the objective's gain per unit of raising β, or −∞ where it cannot rise
    fall: np.ndarray  # of lowering it
    diagonal: np.ndarray
    number: np.ndarray


@inlined
def gains(residual: float, beta: float, C: float, epsilon: float) -> tuple[float, float]:
    """Of raising and of lowering β, where the residual is y − Kβ."""
    rise = residual - epsilon if beta >= 0 else residual + epsilon
    fall = -residual - epsilon if beta <= 0 else epsilon - residual
    if beta >= C:
        rise = -np.inf
    if beta <= -C:
        fall = -np.inf
    return rise, fall


@inlined
def _move(kernel: np.ndarray, rows: Gains, i: int, j: int, step: float) -> tuple[int, float, float]:
    """Follow β_i rising and β_j falling by `step`. Returns the best row to raise next, and the best gains."""
    position = load(rows.number, 0)
    best_rise = best_fall = position - np.inf
    for v in range(kernel.shape[1]):
        prefetch(kernel, (j, v + AHEAD, 0))
        change = step * (load(kernel, (i, v)) - load(kernel, (j, v)))
        rise, fall = load(rows.rise, v) - change, load(rows.fall, v) + change
        store(rows.rise, v, rise)
        store(rows.fall, v, fall)
        position = if_greater(rise, best_rise, load(rows.number, v), position)
        best_rise, best_fall = greater_of(rise, best_rise), greater_of(fall, best_fall)
    return position_of_largest(best_rise, position), largest(best_rise), largest(best_fall)


@inlined
def _partner(kernel: np.ndarray, rows: Gains, i: int, rise: float) -> int:
    """The row to lower that, with row i, improves the objective most."""
    position = load(rows.number, 0)
    best, own = position - np.inf, rows.diagonal.flat[i]
    for v in range(kernel.shape[1]):
        prefetch(kernel, (i, v + AHEAD, 0))
        slope = greater_of(rise + load(rows.fall, v), 0.0)
        gain = slope * slope / greater_of(own + load(rows.diagonal, v) - 2.0 * load(kernel, (i, v)), FLAT)
        position = if_greater(gain, best, load(rows.number, v), position)
        best = greater_of(gain, best)
    return position_of_largest(best, position)


@inlined
def descend(kernel: np.ndarray, rows: Gains, beta: np.ndarray, C: float, epsilon: float, gap: float, most: int) -> int:
    """Step until no pair gains `gap` per unit. The kernel is (rows, vectors, lanes). Returns the number of steps."""
    i, rise, fall = _move(kernel, rows, 0, 0, 0.0)
    steps = 0
    while rise + fall >= gap and steps < most:
        j = _partner(kernel, rows, i, rise)
        curvature = np.float64(rows.diagonal.flat[i]) + rows.diagonal.flat[j] - 2.0 * kernel[i, j // LANES, j % LANES]
        residual_i = rise - gains(0.0, beta[i], C, epsilon)[0]
        residual_j = gains(0.0, beta[j], C, epsilon)[1] - rows.fall.flat[j]
        # A step ends at a bound, or at 0, where the slope of ε|β| changes.
        top = C if beta[i] >= 0 else 0.0
        bottom = -C if beta[j] <= 0 else 0.0
        step = min(OVERSHOOT * (rise + rows.fall.flat[j]) / max(curvature, FLAT), top - beta[i], beta[j] - bottom)
        beta[i] = top if step == top - beta[i] else beta[i] + step
        beta[j] = bottom if step == beta[j] - bottom else beta[j] - step
        rows.rise.flat[i], rows.fall.flat[i] = gains(residual_i, beta[i], C, epsilon)
        rows.rise.flat[j], rows.fall.flat[j] = gains(residual_j, beta[j], C, epsilon)
        i, rise, fall = _move(kernel, rows, i, j, step)
        steps += 1
    return steps
