"""MI-SVM's outer problem: which instance, the witness, stands for each positive bag.

Alternating finds a local optimum. From the bags' means, an RBF kernel often learns only that means are
central, settles on neutral frames and stays there, at several times the least objective. So there is a second
start, from the opposite extreme, which takes over where it reaches a clearly lower objective.
"""

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.misvm.dual import BagIndex, Solution, solve_dual, tolerance_for
from paintrace.methods.misvm.instance_kernel import KernelRows

GENTLE_C = 0.1  # too small to fit a wrong witness, so that the other bags outvote it
CLEARLY_LOWER = 0.75  # closer optima are equally good, and then the published algorithm's stands
MOST_ROUNDS = 500


def fit_each_c(rows: KernelRows, bags: BagIndex, C_values: list[float], second_start: bool) -> list[Solution]:
    """A solution for each C, which does not depend on the other values."""
    zeros = np.zeros(len(rows.instances))
    means, outermost = np.arange(bags.starts[-1], len(zeros)), bags.witnesses(rows.norms)
    gentle = _alternate(rows, bags, GENTLE_C, outermost, zeros) if second_start else None
    solutions = []
    for C in C_values:
        first = solve_dual(rows, bags, means, C, zeros)
        best = _alternate(rows, bags, C, bags.witnesses(first.scores), first.weights)
        if gentle is not None:
            feasible = gentle.weights * min(C / GENTLE_C, 1)
            other = _alternate(rows, bags, C, bags.witnesses(gentle.scores), feasible)
            if _is_flat(best, C) or _objective(bags, other, C) < CLEARLY_LOWER * _objective(bags, best, C):
                best = other
        if _is_flat(best, C):
            raise InputError(
                f"At C = {C:g} MI-SVM finds nothing that sets the positive bags apart, and would give all "
                "one score. Check that the classes' frames differ, or try the RBF kernel with another gamma."
            )
        solutions.append(best)
    return solutions


def _alternate(rows: KernelRows, bags: BagIndex, C: float, witnesses: np.ndarray, weights: np.ndarray) -> Solution:
    """Solve, and pick each positive bag's top instance, in turn until the witnesses hold."""
    owners = bags.owners
    for _ in range(MOST_ROUNDS):
        # Each positive bag's weight moves to its new witness, which keeps the start feasible.
        start = np.where(bags.positive[owners], 0, weights)
        start[witnesses] = np.bincount(owners, weights=weights)[bags.positive]
        solution = solve_dual(rows, bags, witnesses, C, start)
        tops = bags.witnesses(solution.scores)
        # A witness stands unless beaten by more than the solver's error, or near ties could swap for ever.
        beaten = solution.scores[tops] > solution.scores[witnesses] + tolerance_for(C)
        if not beaten.any():
            return solution
        witnesses, weights = np.where(beaten, tops, witnesses), solution.weights
        rows.fetch(witnesses, promise=solution.scores - bags.highest(solution.scores)[owners])
    raise InputError(f"MI-SVM's choice of frames did not settle in {MOST_ROUNDS} rounds at C = {C:g}. Try another C.")


def _objective(bags: BagIndex, solution: Solution, C: float) -> float:
    """½‖w‖² + C·Σ max(0, 1 − y · the bag's score)."""
    margins = np.where(bags.positive, 1, -1) * bags.highest(solution.scores)
    return solution.weights @ (solution.scores - solution.bias) / 2 + C * np.maximum(1 - margins, 0).sum()


def _is_flat(solution: Solution, C: float) -> bool:
    return bool(np.ptp(solution.scores) < 5 * tolerance_for(C))
