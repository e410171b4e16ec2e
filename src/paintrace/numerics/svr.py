"""ε-SVR on a precomputed kernel: libsvm's problem, with SIMD and no per-fit overhead.

It minimises ½ βᵀKβ − yᵀβ + ε Σ|β| over −C ≤ β ≤ C with Σβ = 0. Rows without a label are held at β = 0 and
never selected, so one kernel matrix serves every fold without being sliced, and they have no influence.

Most weights soon settle at a bound. So each round steps among the unsettled rows alone, and then brings every
row's residual up to date in float64, which alone decides when to stop.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import vectors
from paintrace.numerics.svr_steps import LANES, Gains, descend, gains

# libsvm stops at 1e-3, which is enough noise to tip a choice between two close settings. Small problems,
# whose validation errors lie closest, can afford to go on.
SMALL, SMALL_TOLERANCE, TOLERANCE = 1000, 1e-6, 1e-3
MOST_STEPS = 100_000_000
# As shares of the gap, which is what the best pair of rows gains per unit: where a round ends, and how far from
# gaining a row may be to take part.
ROUND_END, MARGIN = 0.15, 0.15
MOST_COPIED = 0.55  # share of the rows whose part of the kernel is worth copying


class SVRFit(NamedTuple):
    """One model for each C: f(x) = Σ weights_i K(i, x) + bias."""

    weights: np.ndarray  # (Cs, rows)
    biases: np.ndarray  # (Cs,)
    outputs: np.ndarray  # (Cs, rows): f of every row, labelled or not


class _State(NamedTuple):
    known: np.ndarray  # the rows with a label
    beta: np.ndarray
    residual: np.ndarray  # y − Kβ, with y = 0 for the others


@inlined
def _gap_and_bias(state: _State, C: float, epsilon: float) -> tuple[float, float]:
    best_rise = best_fall = -np.inf
    for row in state.known:
        rise, fall = gains(state.residual[row], state.beta[row], C, epsilon)
        best_rise, best_fall = max(best_rise, rise), max(best_fall, fall)
    return best_rise + best_fall, (best_rise - best_fall) / 2


@compiled
def _round(
    kernel: np.ndarray, rows: Gains, scratch: np.ndarray, state: _State, settings: tuple[float, float, float], most: int
) -> int:
    """Narrow the gap, though not far below the tolerance. Returns the number of steps."""
    (C, epsilon, tolerance), (known, beta, residual) = settings, state
    gap, bias = _gap_and_bias(state, C, epsilon)
    active, count = np.empty(len(known), np.uint32), 0
    for row in known:
        if max(gains(residual[row] - bias, beta[row], C, epsilon)) > -MARGIN * gap:
            active[count] = row
            count += 1
    if count > MOST_COPIED * len(kernel):
        active, count = known.astype(np.uint32), len(known)
        places, part = active, kernel
    else:
        width = math.ceil(count / LANES) * LANES
        places, part = np.arange(count).astype(np.uint32), scratch[: count * width].reshape(count, width)
        for i in range(count):
            source, target = kernel[active[i]], part[i]
            for j in range(count):
                target[j] = source[active[j]]
            target[count:] = 0
    moved, width = np.zeros(len(part)), part.shape[1] // LANES
    rows.rise[:width], rows.fall[:width] = -np.inf, -np.inf
    for k in range(count):
        row, i = active[k], places[k]
        moved[i], rows.diagonal.flat[i] = beta[row], part[i, i]
        rows.rise.flat[i], rows.fall.flat[i] = gains(residual[row] - bias, beta[row], C, epsilon)
    # With too many weights off their bounds, the next round could leave out no more rows than this one.
    free = np.count_nonzero((beta != 0) & (np.abs(beta) < C))
    share = ROUND_END**4 if free > MOST_COPIED * len(kernel) else ROUND_END
    end = max(share * gap, 0.9 * tolerance)
    steps = descend(part.reshape(len(part), width, LANES), rows, moved, C, epsilon, end, most)
    for k in range(count):
        row, new = active[k], moved[places[k]]
        if new != beta[row]:
            source, change, beta[row] = kernel[row], new - beta[row], new
            for j in range(len(residual)):
                residual[j] -= change * source[j]
    return steps


@compiled
def _solve(
    kernel: np.ndarray, rows: Gains, scratch: np.ndarray, labels: np.ndarray, Cs: np.ndarray, epsilon: float
) -> tuple[bool, SVRFit]:
    size, known = len(labels), np.flatnonzero(~np.isnan(labels))
    targets, beta = np.where(np.isnan(labels), 0.0, labels), np.zeros(size)
    state = _State(known, beta, targets.copy())
    tolerance = SMALL_TOLERANCE if len(known) <= SMALL else TOLERANCE
    fit = SVRFit(np.empty((len(Cs), size)), np.empty(len(Cs)), np.empty((len(Cs), size)))
    for c, C in enumerate(Cs):
        # Each solution starts the next. If most weights are at a bound, they will be again.
        if c > 0 and 2 * np.count_nonzero(np.abs(beta) == Cs[c - 1]) > len(known):
            for row in range(size):
                beta[row] = np.sign(beta[row]) * C if abs(beta[row]) == Cs[c - 1] else beta[row] * C / Cs[c - 1]
                state.residual[row] = targets[row] - (targets[row] - state.residual[row]) * C / Cs[c - 1]
        steps = 0
        while _gap_and_bias(state, C, epsilon)[0] >= tolerance:
            taken = _round(kernel, rows, scratch, state, (C, epsilon, tolerance), MOST_STEPS - steps)
            if not taken:
                return False, fit
            steps += taken
        fit.biases[c] = _gap_and_bias(state, C, epsilon)[1]
        for row in range(size):
            fit.weights[c, row], fit.outputs[c, row] = beta[row], targets[row] - state.residual[row] + fit.biases[c]
    return True, fit


@compiled
def biases_if_optimal(
    labels: np.ndarray, weights: np.ndarray, unbiased: np.ndarray, C: float, epsilon: float
) -> np.ndarray:
    """The bias of each of some fits that were found another way, or NaN where `fit_svr` would not have stopped.

    The arrays are (fits, rows), and `unbiased` is Kβ.
    """
    biases = np.full(len(labels), np.nan)
    for fit in range(len(labels)):
        state = _State(np.flatnonzero(~np.isnan(labels[fit])), weights[fit], labels[fit] - unbiased[fit])
        gap, bias = _gap_and_bias(state, C, epsilon)
        if abs(weights[fit].sum()) < SMALL_TOLERANCE and gap < SMALL_TOLERANCE:
            biases[fit] = bias
    return biases


def empty_kernel(size: int) -> np.ndarray:
    """Zeros of (size, size + padding) in float32. Fill in [:, :size], and hand the whole to `fit_svr`.

    The padding may hold any finite numbers.
    """
    return np.zeros((size, math.ceil(size / LANES) * LANES), np.float32)


def padded(matrix: np.ndarray) -> np.ndarray:
    kernel = empty_kernel(len(matrix))
    kernel[:, : len(matrix)] = matrix
    return kernel


def fit_svr(kernel: np.ndarray, labels: np.ndarray, Cs: Sequence[float], epsilon: float) -> SVRFit:
    """Fit the rows whose label is not NaN, for each of the ascending values of C."""
    size, width = kernel.shape
    assert width % LANES == 0 and len(labels) == size and list(Cs) == sorted(Cs)
    if np.isnan(labels).all():
        raise InputError("A fold has no training recording. Add subjects, or choose a protocol with more folds.")
    rows = Gains(*vectors((len(Gains._fields), width // LANES), np.float32))
    rows.number.flat[:] = np.arange(width)
    scratch = np.empty((int(MOST_COPIED * size) + LANES) ** 2, np.float32)
    converged, fit = _solve(kernel, rows, scratch, np.array(labels, float), np.array(Cs, float), float(epsilon))
    if not converged:
        raise InputError(f"The SVR did not converge at C = {max(Cs):g}. Use a smaller C.")
    return fit
