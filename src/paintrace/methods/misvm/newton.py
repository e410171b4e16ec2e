"""Newton steps on MI-SVM's free weights. On a kernel of low rank, pairwise steps alone crawl as C grows."""

import numpy as np
from scipy.linalg.blas import dger

from paintrace.methods.misvm.smo import WorkingSet

MOST_FREE = 600  # the steps cost free³, and a kernel with so many free weights suits pairwise steps
RIDGE = 1e-6  # of the kernel's diagonal: outweighs float32 rounding, and bounds steps in flat directions


def newton_steps(kernel: np.ndarray, members: WorkingSet) -> None:
    """Move in place to the optimum over the weights that are not at a bound, fixing each that reaches one."""
    room = members.room
    owners = np.repeat(np.arange(len(room)), np.diff(members.starts))
    weighted = members.weights != 0
    free = np.flatnonzero(weighted & ((room > 0) | (np.bincount(owners, weighted) > 1))[owners])
    if not 1 < len(free) <= MOST_FREE:
        return
    rows = kernel[np.ix_(members.slots[free], members.columns)].astype(np.float64)
    owners, weights, slopes, curvature = owners[free], members.weights[free], members.slopes[free], rows[:, free]
    ridge = RIDGE * (1 + curvature.diagonal().max()) * np.eye(len(free))
    inverse = np.asfortranarray(np.linalg.inv((curvature + curvature.T) / 2 + ridge))
    # Each full bag keeps its sum, and the other bags keep theirs between them.
    pools = np.where(room[owners] > 0, -1, owners)
    for pool in np.unique(pools):
        _hold_sum(inverse, pools == pool)
    for _ in range(len(free) - len(np.unique(pools))):
        direction = _balanced(inverse @ slopes, weights != 0, np.where(room[owners] > 0, len(room), owners))
        growth = np.sign(weights) * direction
        filling = np.bincount(owners, growth, len(room)) * (room > 0)
        to_zero, to_full = _reach(np.abs(weights), -growth), _reach(room, filling)
        step = min(1.0, to_zero.min(), to_full.min())
        weights = np.where(to_zero <= step, 0, weights + step * direction)
        room[:] = np.where(to_full <= step, 0, room - step * filling)
        slopes -= step * direction @ curvature
        emptied, filled = to_zero <= step, to_full <= step
        if emptied.sum() + filled.sum() != 1:  # the optimum, or several bounds that may depend on each other
            break
        _hold_sum(inverse, emptied | filled[owners])
    members.slopes[:] -= (weights - members.weights[free]) @ rows
    members.weights[free] = weights


def _hold_sum(inverse: np.ndarray, chosen: np.ndarray) -> None:
    """P ← P − Pa(Pa)ᵀ / aᵀPa in place, after which every step P·slopes sums to 0 over the chosen weights."""
    column = inverse[:, chosen].sum(axis=1)
    if (along := column[chosen].sum()) != 0:
        dger(-1 / along, column, column, a=inverse, overwrite_a=True)


def _balanced(direction: np.ndarray, movable: np.ndarray, pools: np.ndarray) -> np.ndarray:
    """Remove the rounding errors that would move fixed weights, or let a pool's sum drift."""
    excess = np.bincount(pools, direction * movable) / np.maximum(np.bincount(pools, movable), 1)
    return (direction - excess[pools]) * movable


def _reach(distance: np.ndarray, speed: np.ndarray) -> np.ndarray:
    return np.divide(distance, speed, out=np.full(len(distance), np.inf), where=speed > 0)
