"""Sequential minimal optimisation for an SVM whose instances share one slack per bag.

With weights w_i = y_i·α_i, the dual is: maximise Σ y_i·w_i − ½ wᵀKw, where Σ w_i = 0, α ≥ 0 and
each bag's α sum to at most C. Each step raises one weight and lowers another by as much. A bag
that has used up C can still trade weight among its own instances, which a plain SVM never needs.
"""

from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import compiled, inlined

LEAST_CURVATURE = 1e-12  # identical instances have none
MEMBER_BITS = 2**24 - 1
# The rows of `bars`, which hold ∞ for a member whose weight cannot move that way, and otherwise 0.
RISE, FALL = 0, 1


class WorkingSet(NamedTuple):
    """The instances being optimised, in the order of their bags. A positive bag has exactly one."""

    columns: np.ndarray  # (members,): K_ij is kernel[slots[i], columns[j]]
    slots: np.ndarray  # (members,)
    starts: np.ndarray  # (bags + 1,), each bag's first member
    positive: np.ndarray  # (bags,)
    room: np.ndarray  # (bags,), C − Σα
    weights: np.ndarray  # (members,)
    slopes: np.ndarray  # (members,), y − Kw
    cache: np.ndarray  # (places, members), kernel rows cut down to the members
    cached: np.ndarray  # (places,), whose row each place holds, or −1


@inlined
def _mark_bounds(members: WorkingSet, bag: int, bars: np.ndarray) -> None:
    """α can grow while its bag has room, and shrink until it is 0. In a negative bag, the weight is −α."""
    grow, shrink = (RISE, FALL) if members.positive[bag] else (FALL, RISE)
    for i in range(members.starts[bag], members.starts[bag + 1]):
        bars[grow, i] = 0 if members.room[bag] > 0 else np.inf
        bars[shrink, i] = 0 if members.weights[i] != 0 else np.inf


@inlined
def _steepest(slopes: np.ndarray, bars: np.ndarray) -> tuple[int, float]:
    """The best member to raise, and the least slope that is free to fall."""
    riser, highest, lowest = -1, -np.inf, np.inf
    for i in range(len(slopes)):
        if slopes[i] - bars[RISE, i] > highest:
            riser, highest = i, slopes[i]
        if slopes[i] + bars[FALL, i] < lowest:
            lowest = slopes[i]
    return riser, lowest


@inlined
def _best_trade(members: WorkingSet, bars: np.ndarray) -> tuple[int, int, float]:
    """The riser and faller within a full bag whose slopes differ most, and by how much."""
    starts, slopes = members.starts, members.slopes
    riser, faller, widest = -1, -1, 0.0
    for bag in range(len(members.room)):
        if members.room[bag] <= 0 and starts[bag + 1] - starts[bag] > 1:
            up, down, high, low = -1, -1, -np.inf, np.inf
            for i in range(starts[bag], starts[bag + 1]):
                if slopes[i] - bars[RISE, i] > high:
                    up, high = i, slopes[i] - bars[RISE, i]
                if slopes[i] < low:
                    down, low = i, slopes[i]
            if high - low > widest:
                riser, faller, widest = up, down, high - low
    return riser, faller, widest


@inlined
def _best_partner(row: np.ndarray, diagonal: np.ndarray, slopes: np.ndarray, bars: np.ndarray, riser: int) -> int:
    """The member whose fall gains most: (slope difference)² / curvature (Fan, Chen and Lin)."""
    slope, own, best = slopes[riser], diagonal[riser], 0
    for j in range(len(slopes)):
        gap = max(slope - slopes[j] - bars[FALL, j], 0.0)
        gain = np.float64(gap * gap / max(own + diagonal[j] - 2.0 * row[j], LEAST_CURVATURE))
        # Positive floats sort as their bits do. With j in the last bits, the search is a maximum, which vectorises.
        leading_bits = int(gain.view(np.int64)) & ~MEMBER_BITS
        best = max(best, leading_bits | j)
    return best & MEMBER_BITS


@inlined
def _cache_row(kernel: np.ndarray, members: WorkingSet, member: int) -> int:
    """Where in `members.cache` this member's row lies, until the next call."""
    place = member % len(members.cache)
    if members.cached[place] != member:
        members.cached[place] = member
        source = kernel[members.slots[member]]
        for k in range(len(members.columns)):
            members.cache[place, k] = source[np.uint64(members.columns[k])]
    return place


@inlined
def _move(members: WorkingSet, member: int, change: float, row: np.ndarray) -> None:
    members.weights[member] += change
    for k in range(len(row)):
        members.slopes[k] -= change * row[k]


@compiled
def optimise(kernel: np.ndarray, members: WorkingSet, tolerance: float, steps: int) -> float:
    """Step in place until no pair's slopes differ by `tolerance`. The bias, or NaN if the steps run out."""
    columns, slots, starts, positive, room, weights, slopes, cache, _ = members
    count = len(columns)
    diagonal, owners, bars = np.empty(count), np.empty(count, np.int64), np.empty((2, count))
    for bag in range(len(room)):
        _mark_bounds(members, bag, bars)
        for i in range(starts[bag], starts[bag + 1]):
            diagonal[i], owners[i] = kernel[slots[i], columns[i]], bag
    for _step in range(steps):
        i, lowest = _steepest(slopes, bars)
        trade_riser, j, trade_gap = _best_trade(members, bars)
        gap = slopes[i] - lowest
        if max(gap, trade_gap) < tolerance:
            return (slopes[i] + lowest) / 2
        if trade_gap >= gap:
            i = trade_riser
        raised = cache[_cache_row(kernel, members, i)]
        if trade_gap < gap:
            j = _best_partner(raised, diagonal, slopes, bars, i)
        i_bag, j_bag = owners[i], owners[j]
        curvature = diagonal[i] + diagonal[j] - 2.0 * raised[j]
        step = (slopes[i] - slopes[j]) / max(curvature, LEAST_CURVATURE)
        step = min(step, room[i_bag] if positive[i_bag] else -weights[i])
        if i_bag != j_bag:
            step = min(step, weights[j] if positive[j_bag] else room[j_bag])
            room[i_bag] += -step if positive[i_bag] else step
            room[j_bag] += step if positive[j_bag] else -step
        _move(members, i, step, raised)
        _move(members, j, -step, cache[_cache_row(kernel, members, j)])
        _mark_bounds(members, i_bag, bars)
        _mark_bounds(members, j_bag, bars)
    return np.nan
