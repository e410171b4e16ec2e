"""Sequential minimal optimisation for an SVM whose instances share one slack per bag.

With weights w_i = y_i·α_i, the dual is: maximise Σ y_i·w_i − ½ wᵀKw, where Σ w_i = 0, α ≥ 0 and
each bag's α sum to at most C. Each step raises one weight and lowers another by as much. A bag
that has used up C can still trade weight among its own instances, which a plain SVM never needs.
"""

from typing import NamedTuple

import numpy as np

from paintrace.compiled import compiled, inlined

LEAST_CURVATURE = 1e-12  # identical instances have none


class WorkingSet(NamedTuple):
    """The instances being optimised, in the order of their bags. A positive bag has exactly one."""

    columns: np.ndarray  # (members,): K_ij is kernel[slots[i], columns[j]]
    slots: np.ndarray  # (members,)
    starts: np.ndarray  # (bags + 1,), each bag's first member
    positive: np.ndarray  # (bags,)
    room: np.ndarray  # (bags,), C − Σα
    weights: np.ndarray  # (members,)
    slopes: np.ndarray  # (members,), y − Kw


@inlined
def _steepest_pairs(members: WorkingSet) -> tuple[int, int, float, int, int, int]:
    """The best member to raise and its bag; the least slope free to fall; the best trade in a full bag."""
    starts, weights, slopes = members.starts, members.weights, members.slopes
    riser, riser_bag, highest, lowest = -1, -1, -np.inf, np.inf
    trade_riser, trade_faller, trade_bag, widest = -1, -1, -1, 0.0
    for bag in range(len(members.room)):
        up, down, high, low = -1, -1, -np.inf, np.inf
        if members.positive[bag]:
            up = starts[bag]
            if members.room[bag] > 0:
                high = slopes[up]
            if weights[up] > 0:
                lowest = min(lowest, slopes[up])
        else:
            for i in range(starts[bag], starts[bag + 1]):
                if weights[i] < 0 and slopes[i] > high:
                    up, high = i, slopes[i]
                if slopes[i] < low:
                    down, low = i, slopes[i]
            if members.room[bag] > 0:
                lowest = min(lowest, low)
            elif high - low > widest:
                trade_riser, trade_faller, trade_bag, widest = up, down, bag, high - low
        if high > highest:
            riser, riser_bag, highest = up, bag, high
    return riser, riser_bag, lowest, trade_riser, trade_faller, trade_bag


@inlined
def _best_partner(kernel: np.ndarray, diagonal: np.ndarray, members: WorkingSet, riser: int) -> tuple[int, int]:
    """The member, and its bag, whose fall gains most: (slope difference)² / curvature (Fan, Chen and Lin)."""
    faller, faller_bag, best = -1, -1, 0.0
    slot, slope = members.slots[riser], members.slopes[riser]
    for bag in range(len(members.room)):
        start = members.starts[bag]
        if (members.weights[start] if members.positive[bag] else members.room[bag]) > 0:
            for j in range(start, members.starts[bag + 1]):
                gap = max(slope - members.slopes[j], 0.0)
                curvature = diagonal[riser] + diagonal[j] - 2.0 * kernel[slot, members.columns[j]]
                gain = gap * gap / max(curvature, LEAST_CURVATURE)
                if gain > best:
                    faller, faller_bag, best = j, bag, gain
    return faller, faller_bag


@compiled
def optimise(kernel: np.ndarray, members: WorkingSet, tolerance: float, steps: int) -> float:
    """Step in place until no pair's slopes differ by `tolerance`. The bias, or NaN if the steps run out."""
    columns, slots, _, positive, room, weights, slopes = members
    diagonal = np.empty(len(columns))
    for i in range(len(columns)):
        diagonal[i] = kernel[slots[i], columns[i]]
    for _step in range(steps):
        i, i_bag, lowest, trade_riser, j, j_bag = _steepest_pairs(members)
        gap = slopes[i] - lowest
        trade_gap = slopes[trade_riser] - slopes[j] if j_bag >= 0 else 0.0
        if max(gap, trade_gap) < tolerance:
            return (slopes[i] + lowest) / 2
        if trade_gap >= gap:
            i, i_bag = trade_riser, j_bag
        else:
            j, j_bag = _best_partner(kernel, diagonal, members, i)
        curvature = diagonal[i] + diagonal[j] - 2.0 * kernel[slots[i], columns[j]]
        step = (slopes[i] - slopes[j]) / max(curvature, LEAST_CURVATURE)
        step = min(step, room[i_bag] if positive[i_bag] else -weights[i])
        if i_bag != j_bag:
            step = min(step, weights[j] if positive[j_bag] else room[j_bag])
            room[i_bag] += -step if positive[i_bag] else step
            room[j_bag] += step if positive[j_bag] else -step
        weights[i] += step
        weights[j] -= step
        raised, lowered = kernel[slots[i]], kernel[slots[j]]
        for k in range(len(columns)):
            slopes[k] -= step * (np.float64(raised[columns[k]]) - lowered[columns[k]])
    return np.nan
