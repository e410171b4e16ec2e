"""Add rows to a fitted SVR exactly, by following its solution as their labels move from the predicted to the true ones.

At the optimum each row's weight β and residual r = y − f lie on one of five *stairs*:

    stair   0          1             2             3            4
    β       −C         −C to 0       0             0 to C       C
    r       up to −ε   −ε            −ε to ε       ε            from ε

So only one of the two is free to move, and that is the row's *value*. All values change linearly until one comes to the
end of its stair. One pivot then exchanges that row's β and r.

The bias is one more variable, the last. Its equation is Σβ = 0.
"""

from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lane_math import greater_of, if_greater, position_of_largest
from paintrace.numerics.lanes import largest, store
from paintrace.numerics.tableau import IN, OUT, Tableau, in_pieces, load_piece, new_tableau, open_level, sweep

IN_THE_TUBE = 2  # the stair
OVERRUN = 1e-9  # how far a value may pass the end of its stair, so that rounding alone causes no pivot


class Tree(NamedTuple):
    """Training sets that grow from an empty one. Each node is followed by all of its descendants."""

    depths: np.ndarray  # (nodes,), from 1
    added: np.ndarray  # (nodes, rows): the labels that a node has and its parent lacks; NaN elsewhere
    leaves: np.ndarray  # (nodes,): the number of the fit that a leaf stands for; −1 for other nodes


class _Solution(NamedTuple):
    """Each holds a number for each variable, in pieces."""

    values: np.ndarray  # a row with no label counts as labelled 0
    stairs: np.ndarray
    lowest: np.ndarray  # the ends of each value's stair; infinite for the bias and for rows with no label
    highest: np.ndarray


class _Problem(NamedTuple):
    C: float
    epsilon: float
    numbers: np.ndarray  # 0, 1, 2, ..., in pieces
    rates: np.ndarray  # to work in: how far each value would move if all labels moved all the way


@inlined
def _is_free(stair: float) -> bool:
    """Whether β is the value, and so is swept in."""
    return stair == 1 or stair == 3


@inlined
def _way_between(before: float, after: float) -> float:
    """IN, OUT or 0, for a row that went from one stair to another."""
    if _is_free(before) == _is_free(after):
        return 0.0
    return IN if _is_free(after) else OUT


@inlined
def _put_on_stair(solution: _Solution, row: int, stair: int, problem: _Problem) -> None:
    solution.stairs.flat[row] = stair
    solution.lowest.flat[row] = (-np.inf, -problem.C, -problem.epsilon, 0.0, problem.epsilon)[stair]
    solution.highest.flat[row] = (-problem.epsilon, 0.0, problem.epsilon, problem.C, np.inf)[stair]


@inlined
def _move(solution: _Solution, problem: _Problem, most: float) -> tuple[int, float]:
    """Move the labels by `most` of their way, or until a row comes to its stair's end. Returns it and the share."""
    row = load_piece(problem.numbers, 0)
    greatest = 0.0 * row
    for piece in range(len(solution.values)):
        value, rate = load_piece(solution.values, piece), load_piece(problem.rates, piece)
        up, down = load_piece(solution.highest, piece) - value, value - load_piece(solution.lowest, piece)
        urgency = abs(rate) / greater_of(if_greater(rate, 0.0, up, down), OVERRUN)
        row = if_greater(urgency, greatest, load_piece(problem.numbers, piece), row)
        greatest = greater_of(urgency, greatest)
    share = min(1 / largest(greatest), most)
    for piece in range(len(solution.values)):
        store(solution.values, piece, load_piece(solution.values, piece) + share * load_piece(problem.rates, piece))
    return position_of_largest(greatest, row), share


@inlined
def _add_rows(tableau: Tableau, depth: int, solution: _Solution, labels: np.ndarray, problem: _Problem) -> bool:
    """Returns whether the path could be followed."""
    values, rates, last_added = solution.values.flat, problem.rates.flat, -1
    for row in range(problem.rates.size):
        rates[row] = 0
        if row < len(labels) and not np.isnan(labels[row]):
            rates[row], values[row], last_added = labels[row] + values[row], 0, row
            _put_on_stair(solution, row, IN_THE_TUBE, problem)
    if tableau.ends[depth] == 0 and last_added >= 0:
        # Of the very first rows, one must sit on the tube to hold the bias.
        rates[last_added] -= problem.epsilon
        _put_on_stair(solution, last_added, IN_THE_TUBE + 1, problem)
        for variable, sign in ((last_added, 1.0), (len(labels), -1.0)):
            if not sweep(tableau, depth, variable, IN, sign, problem.rates):
                return False
    remaining = 1.0
    while True:
        row, share = _move(solution, problem, remaining)
        if not share < remaining:
            return True
        remaining -= share
        if rates[row] > 0:
            _put_on_stair(solution, row, int(solution.stairs.flat[row]) + 1, problem)
            values[row] = solution.lowest.flat[row]
        else:
            _put_on_stair(solution, row, int(solution.stairs.flat[row]) - 1, problem)
            values[row] = solution.highest.flat[row]
        direction = IN if _is_free(solution.stairs.flat[row]) else OUT
        if not sweep(tableau, depth, row, direction, direction, problem.rates):
            return False


@inlined
def _keep_net_pivots(tableau: Tableau, depth: int, before: np.ndarray, after: np.ndarray, problem: _Problem) -> bool:
    """Redo a level with only the rows that changed for good, since all that follow pay for each of its pivots."""
    open_level(tableau, depth)
    for direction in (IN, OUT):  # in this order, some weight is always free to hold the bias
        for row in range(before.size):
            way = _way_between(before.flat[row], after.flat[row])
            if way == direction and not sweep(tableau, depth, row, direction, direction, problem.rates):
                return False
    return True


@inlined
def _weight(solution: _Solution, row: int, C: float) -> float:
    stair, value = int(solution.stairs.flat[row]), solution.values.flat[row]
    if not _is_free(stair):
        return (stair - IN_THE_TUBE) / 2 * C
    for bound in (-C, 0.0, C):  # the weight that holds the bias may rest on one, and must then count as bound
        if abs(value - bound) < 10 * OVERRUN:
            return bound
    return value


@compiled
def _descend(tableau: Tableau, tree: Tree, stack: _Solution, problem: _Problem, weights: np.ndarray) -> None:
    """The fields of `stack` have a first axis of depths."""
    followed = np.ones(len(stack.values), np.bool_)
    for node in range(len(tree.depths)):
        depth, fit = tree.depths[node], tree.leaves[node]
        open_level(tableau, depth)
        for field in stack:
            for piece in range(field.shape[1]):
                store(field, (depth, piece), load_piece(field, (depth - 1, piece)))
        solution = _Solution(stack.values[depth], stack.stairs[depth], stack.lowest[depth], stack.highest[depth])
        followed[depth] = followed[depth - 1] and _add_rows(tableau, depth, solution, tree.added[node], problem)
        if followed[depth] and fit >= 0:
            for row in range(weights.shape[1]):
                weights[fit, row] = _weight(solution, row, problem.C)
        elif followed[depth] and tableau.ends[depth - 1] > 0:
            followed[depth] = _keep_net_pivots(tableau, depth, stack.stairs[depth - 1], solution.stairs, problem)


class Paths:
    """Follows one tree for any number of kernels, in the same memory."""

    def __init__(self, tree: Tree) -> None:
        variables, levels = tree.added.shape[1] + 1, tree.depths.max() + 1
        self._tree, self._tableau = tree, new_tableau(variables, levels)
        self._tableau.matrix[-1, :-1] = self._tableau.matrix[:-1, -1] = 1  # of the bias
        self._stack = _Solution(*in_pieces((len(_Solution._fields), levels), variables))
        self._stack.stairs[0], self._stack.lowest[0], self._stack.highest[0] = IN_THE_TUBE, -np.inf, np.inf
        self._numbers, self._rates = in_pieces((2,), variables)
        self._numbers.flat = np.arange(self._numbers.size)

    def weights(self, kernel: np.ndarray, C: float, epsilon: float) -> np.ndarray:
        """Of each leaf's fit, shaped (fits, rows). They are NaN where the kernel is not positive definite."""
        self._tableau.matrix[:-1, :-1] = kernel
        weights = np.full((self._tree.leaves.max() + 1, len(kernel)), np.nan)
        _descend(self._tableau, self._tree, self._stack, _Problem(C, epsilon, self._numbers, self._rates), weights)
        return weights
