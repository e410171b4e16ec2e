"""MI-SVM's inner problem: the SVM for one choice of witnesses, the instances that stand for positive bags."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.misvm.instance_kernel import KernelRows
from paintrace.methods.misvm.newton import newton_steps
from paintrace.methods.misvm.smo import WorkingSet, optimise

TOLERANCE = 1e-3  # in units of the margin, as in LIBSVM
# Pairwise steps for each member. The first attempt usually suffices; where not, Newton steps do better.
ATTEMPTS = (5,) + (2,) * 750
MOST_CACHED_VALUES = 2**24


@dataclass(frozen=True, eq=False)
class BagIndex:
    """Which instances are whose. They lie bag after bag, and are followed by the mean of each positive bag."""

    starts: np.ndarray  # (bags + 1,)
    positive: np.ndarray  # (bags,)

    @cached_property
    def owners(self) -> np.ndarray:
        """The bag of every instance and mean."""
        own = np.repeat(np.arange(len(self.positive)), np.diff(self.starts))
        return np.append(own, np.flatnonzero(self.positive))

    def highest(self, scores: np.ndarray) -> np.ndarray:
        """(bags,): each bag's greatest score, means aside."""
        return np.maximum.reduceat(scores[: self.starts[-1]], self.starts[:-1])

    def tops(self, scores: np.ndarray) -> np.ndarray:
        """(bags,): the first instance to reach its bag's greatest score."""
        reached = np.flatnonzero(scores == self.highest(scores)[self.owners])
        return reached[np.searchsorted(reached, self.starts[:-1])]

    def witnesses(self, scores: np.ndarray) -> np.ndarray:
        """The `tops` of the positive bags."""
        return self.tops(scores)[self.positive]


@dataclass(frozen=True, eq=False)
class Solution:
    weights: np.ndarray  # y·α for every instance and mean
    bias: float
    scores: np.ndarray  # Kw + bias


def tolerance_for(C: float) -> float:
    """A small C shrinks all differences between scores with it."""
    return TOLERANCE * min(C, 1.0)


def solve_dual(rows: KernelRows, bags: BagIndex, witnesses: np.ndarray, C: float, start: np.ndarray) -> Solution:
    """Minimise ½‖w‖² + C·Σ ξ_bag, where f ≥ 1 − ξ at each witness and f ≤ −1 + ξ all over a negative bag.

    `start` holds feasible weights. Few of a negative bag's instances bind, so each joins the working set,
    and has its kernel row computed, only once it is the worst in its bag.
    """
    owners, negative, tolerance = bags.owners, ~bags.positive, tolerance_for(C)
    weights = start.copy()
    is_member = weights != 0
    is_member[witnesses] = True
    lacks_member = np.bincount(owners, weights=is_member) == 0
    is_member[bags.starts[:-1][lacks_member]] = True
    rows.fetch(np.flatnonzero(is_member), promise=np.where(negative[owners], 0, -1))
    scores = rows.combine(weights)
    while True:
        members = _working_set(rows, bags, is_member, weights, scores, C)
        bias = _converge(rows.values, members, C)
        weights[members.columns] = members.weights
        scores = rows.combine(weights)
        tops = bags.tops(scores)
        # An instance joins if it scores above both the margin and every member of its negative bag.
        allowed = np.maximum(bags.highest(np.where(is_member, scores, -np.inf)), -1 - bias)
        joining = tops[negative & (scores[tops] > allowed + tolerance)]
        if not len(joining):
            return Solution(weights, bias, scores + bias)
        is_member[joining] = True
        rows.fetch(joining, promise=scores - np.where(negative, allowed, scores[tops])[owners])


def _converge(kernel: np.ndarray, members: WorkingSet, C: float) -> float:
    for steps in ATTEMPTS:
        bias = optimise(kernel, members, tolerance_for(C), steps * len(members.columns))
        if not np.isnan(bias):
            return bias
        newton_steps(kernel, members)
    raise InputError(f"MI-SVM did not converge at C = {C:g}. Use a smaller C.")


def _working_set(
    rows: KernelRows, bags: BagIndex, is_member: np.ndarray, weights: np.ndarray, scores: np.ndarray, C: float
) -> WorkingSet:
    owners = bags.owners
    members = np.flatnonzero(is_member)
    members = members[np.argsort(owners[members], kind="stable")]
    starts = np.searchsorted(owners[members], np.arange(len(bags.starts)))
    weights = weights[members]
    room = C - np.add.reduceat(np.abs(weights), starts[:-1])
    room[room < 1e-12 * C] = 0  # a full bag's sum is C only up to rounding
    slopes = np.where(bags.positive[owners[members]], 1.0, -1.0) - scores[members]
    places = min(len(members), MOST_CACHED_VALUES // len(members))
    cache, cached = np.empty((places, len(members)), np.float32), np.full(places, -1)
    return WorkingSet(members, rows.slots[members], starts, bags.positive, room, weights, slopes, cache, cached)
