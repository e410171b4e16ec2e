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
    can_trade = np.bincount(owners, weights=weighted, minlength=len(room)) > 1  # even if the bag is full
    free = np.flatnonzero(weighted & (can_trade | (room > 0))[owners])
    if not 1 < len(free) <= MOST_FREE:
        return
    rows = kernel[np.ix_(members.slots[free], members.columns)].astype(np.float64)
    owners, curvature = owners[free], rows[:, free]
    weights, slopes = members.weights[free], members.slopes[free]
    ridge = RIDGE * (1 + curvature.diagonal().max()) * np.eye(len(free))
    inverse = np.asfortranarray(np.linalg.inv((curvature + curvature.T) / 2 + ridge))
    pools = _pools(room, owners)
    for pool in np.unique(pools):
        _hold_sum(inverse, pools == pool)
    for _ in range(len(free) - len(np.unique(pools))):
        direction = _balanced(inverse @ slopes, weights != 0, _pools(room, owners))
        growth = np.sign(weights) * direction
        filling = np.where(room > 0, np.bincount(owners, weights=growth, minlength=len(room)), 0)
        to_zero, to_full = _reach(np.abs(weights), -growth), _reach(room, filling)
        step = min(1.0, to_zero.min(), to_full.min())
        emptied, filled = to_zero <= step, to_full <= step
        weights = np.where(emptied, 0, weights + step * direction)
        room[:] = np.where(filled, 0, room - step * filling)
        slopes -= step * direction @ curvature
        if emptied.sum() + filled.sum() != 1:  # the optimum, or several bounds that may depend on each other
            break
        _hold_sum(inverse, emptied | filled[owners])
    members.slopes[:] -= (weights - members.weights[free]) @ rows
    members.weights[free] = weights


def _pools(room: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Each weight's pool, within which the sum must hold: its own bag if that is full, or one for all the others."""
    return np.where(room[owners] > 0, len(room), owners)


def _hold_sum(inverse: np.ndarray, chosen: np.ndarray) -> None:
    """P ← P − Pa(Pa)ᵀ / aᵀPa in place, after which every step P·slopes sums to 0 over the chosen weights."""
    column = inverse[:, chosen].sum(axis=1)
    along = column[chosen].sum()
    if along != 0:
        dger(-1 / along, column, column, a=inverse, overwrite_a=True)


def _balanced(direction: np.ndarray, movable: np.ndarray, pools: np.ndarray) -> np.ndarray:
    """Remove the rounding errors that would move fixed weights, or let a pool's sum drift."""
    sums = np.bincount(pools, weights=np.where(movable, direction, 0))
    counts = np.bincount(pools, weights=movable)
    excess = sums / np.maximum(counts, 1)
    return np.where(movable, direction - excess[pools], 0)


def _reach(distance: np.ndarray, speed: np.ndarray) -> np.ndarray:
    """The step that covers each distance; infinite where the speed does not lead that way."""
    return np.divide(distance, speed, out=np.full(len(distance), np.inf), where=speed > 0)
