"""ε-SVR on a precomputed kernel: libsvm's problem and pair selection, with SIMD and no per-fit overhead.

It minimises ½ βᵀKβ − yᵀβ + ε Σ|β| over −C ≤ β ≤ C with Σβ = 0. Rows without a label are held at β = 0 and
never selected, so one kernel matrix serves every fold without being sliced, and they have no influence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.compiled import compiled, inlined
from paintrace.errors import InputError
from paintrace.numerics.lane_math import Number, greater_of, if_greater
from paintrace.numerics.lanes import lane_count, largest, load, load_widened, store, vectors

LANES = lane_count(np.float64)
# libsvm stops at 1e-3, which is enough noise to tip a choice between two close settings. Small problems,
# whose validation errors lie closest, can afford to go on.
SMALL, SMALL_TOLERANCE, TOLERANCE = 1000, 1e-6, 1e-3
FLAT = 1e-12  # stands in for a curvature that is not positive, as the kernel may be indefinite
MOST_STEPS = 100_000_000


class _Rows(NamedTuple):
    """One value a row, each shaped (vectors, lanes)."""

    residual: np.ndarray  # y − Kβ
    rising: np.ndarray  # raising β gains residual + rising per unit: ±ε, or −∞ where it cannot rise
    falling: np.ndarray  # lowering β gains falling − residual
    diagonal: np.ndarray
    number: np.ndarray


@inlined
def _set_slopes(rows: _Rows, i: int, beta: float, C: float, epsilon: float) -> None:
    rows.rising.flat[i] = -np.inf if beta >= C else -epsilon if beta >= 0 else epsilon
    rows.falling.flat[i] = -np.inf if beta <= -C else -epsilon if beta <= 0 else epsilon


@inlined
def _position_of_largest(values: Number, positions: Number) -> int:
    return int(largest(if_greater(largest(values), values, -1.0, positions)))


@inlined
def _move(kernel: np.ndarray, rows: _Rows, i: int, j: int, step: float) -> tuple[int, float, float]:
    """Follow β_i rising and β_j falling by `step`. Returns the best row to raise next, and the best gains."""
    position = load(rows.number, 0)
    best_rise = best_fall = position - np.inf
    for v in range(len(rows.residual)):
        residual = load(rows.residual, v) - step * (load_widened(kernel, (i, v)) - load_widened(kernel, (j, v)))
        store(rows.residual, v, residual)
        rise = residual + load(rows.rising, v)
        position = if_greater(rise, best_rise, load(rows.number, v), position)
        best_rise = greater_of(rise, best_rise)
        best_fall = greater_of(load(rows.falling, v) - residual, best_fall)
    return _position_of_largest(best_rise, position), largest(best_rise), largest(best_fall)


@inlined
def _partner(kernel: np.ndarray, rows: _Rows, i: int, rise: float) -> int:
    """The row to lower that, with row i, improves the objective most."""
    position = load(rows.number, 0)
    best, own = position - np.inf, rows.diagonal.flat[i]
    for v in range(len(rows.residual)):
        slope = greater_of(rise + load(rows.falling, v) - load(rows.residual, v), 0.0)
        gain = slope * slope / greater_of(own + load(rows.diagonal, v) - 2.0 * load_widened(kernel, (i, v)), FLAT)
        position = if_greater(gain, best, load(rows.number, v), position)
        best = greater_of(gain, best)
    return _position_of_largest(best, position)


@compiled
def _solve(kernel: np.ndarray, rows: _Rows, labels: np.ndarray, costs: np.ndarray, epsilon: float, fit: tuple) -> bool:
    weights, biases, outputs = fit
    beta, known = np.zeros(len(labels)), np.flatnonzero(labels == labels)
    rows.residual[:], rows.rising[:], rows.falling[:] = 0, -np.inf, -np.inf
    for row in known:
        rows.residual.flat[row] = labels[row]
    for c, C in enumerate(costs):  # each solution starts the next
        for row in known:
            _set_slopes(rows, row, beta[row], C, epsilon)
        i, rise, fall = _move(kernel, rows, 0, 0, 0.0)
        steps = 0
        while rise + fall >= (SMALL_TOLERANCE if len(known) <= SMALL else TOLERANCE):
            j = _partner(kernel, rows, i, rise)
            curvature = rows.diagonal.flat[i] + rows.diagonal.flat[j] - 2.0 * kernel[i, j // LANES, j % LANES]
            # A step ends at a bound, or at 0, where the slope of ε|β| changes.
            top, bottom = C if beta[i] >= 0 else 0.0, -C if beta[j] <= 0 else 0.0
            slope = rise + rows.falling.flat[j] - rows.residual.flat[j]
            step = min(slope / max(curvature, FLAT), top - beta[i], beta[j] - bottom)
            beta[i] = top if step == top - beta[i] else beta[i] + step
            beta[j] = bottom if step == beta[j] - bottom else beta[j] - step
            _set_slopes(rows, i, beta[i], C, epsilon)
            _set_slopes(rows, j, beta[j], C, epsilon)
            i, rise, fall = _move(kernel, rows, i, j, step)
            steps += 1
            if steps > MOST_STEPS:
                return False
        weights[c], biases[c] = beta, (rise - fall) / 2
        for i in range(len(labels)):
            outputs[c, i] = (labels[i] if labels[i] == labels[i] else 0.0) - rows.residual.flat[i] + biases[c]
    return True


class Fit(NamedTuple):
    """One model for each C: f(x) = Σ weights_i K(i, x) + bias."""

    weights: np.ndarray  # (costs, rows)
    biases: np.ndarray  # (costs,)
    outputs: np.ndarray  # (costs, rows): f of every row, labelled or not


def empty_kernel(size: int) -> np.ndarray:
    """Zeros of (size, size + padding) in float32. Fill in [:, :size], and hand the whole to `fit_svr`."""
    return np.zeros((size, -(-size // LANES) * LANES), np.float32)


def padded(matrix: np.ndarray) -> np.ndarray:
    kernel = empty_kernel(len(matrix))
    kernel[:, : len(matrix)] = matrix
    return kernel


def fit_svr(kernel: np.ndarray, labels: np.ndarray, costs: Sequence[float], epsilon: float) -> Fit:
    """Fit the rows whose label is not NaN, for each of the ascending costs C."""
    size, width = kernel.shape
    assert width % LANES == 0 and len(labels) == size and list(costs) == sorted(costs)
    if np.isnan(labels).all():
        raise InputError("A fold has no training recording. Add subjects, or choose a protocol with more folds.")
    rows = _Rows(*vectors((len(_Rows._fields), width // LANES), np.float64))
    rows.diagonal.flat[:size], rows.number.flat[:] = kernel.diagonal(), np.arange(width)
    fit = Fit(np.empty((len(costs), size)), np.empty(len(costs)), np.empty((len(costs), size)))
    if not _solve(
        kernel.reshape(size, -1, LANES),
        rows,
        np.array(labels, float),
        np.array(costs, float),
        float(epsilon),
        tuple(fit),
    ):
        raise InputError(f"The SVR did not converge at C = {max(costs):g}. Use a smaller C.")
    return fit
