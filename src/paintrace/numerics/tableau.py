"""A symmetric matrix under Gauss–Jordan pivots, of which only the columns that are asked for are ever computed.

To *sweep* a variable exchanges it with its equation: with the set F swept, the matrix A has become −A_FF⁻¹ within F,
A_FF⁻¹ A_FN between F and the rest, and the Schur complement within the rest. Each pivot, in or out, subtracts one outer
product, so it is kept as one vector.

Pivots are made in nested *levels*. A level starts from the one above it, and is undone by opening it anew.
"""

import math
from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import inlined
from paintrace.numerics.lanes import lane_count, loader, store, vectors

IN, OUT = 1.0, -1.0
LEAST_PIVOT = 1e-9  # smaller ones, or those of the wrong sign, come from a singular or indefinite matrix
PIVOTS_A_VARIABLE = 12  # that there is room for; about three are usual
# A column is cut into *pieces* of a few SIMD vectors, which stay in registers while all pivots pass.
_REGISTERS_A_PIECE = 4
PIECE = _REGISTERS_A_PIECE * lane_count(np.float64)
load_piece = loader(_REGISTERS_A_PIECE)


class Tableau(NamedTuple):
    columns: np.ndarray  # (levels, size, pieces, PIECE): after each level's last pivot; level 0 is A
    is_computed: np.ndarray  # (levels, size), for each of those columns
    vectors: np.ndarray  # (pieces, pivots, PIECE): each pivot subtracts vector · vectorᵀ · scale
    scales: np.ndarray  # (pivots,)
    ends: np.ndarray  # (levels,): how many pivots have been made in each level and those above it
    shares: np.ndarray  # (pivots,), to work in

    @property
    def matrix(self) -> np.ndarray:
        size = self.columns.shape[1]
        return self.columns[0].reshape(size, -1)[:, :size]


def in_pieces(shape: tuple[int, ...], size: int) -> np.ndarray:
    """Zeros of (*shape, pieces, PIECE), with room for `size` numbers in the last two axes."""
    return vectors((*shape, math.ceil(size / PIECE)), np.float64, PIECE)


def new_tableau(size: int, levels: int) -> Tableau:
    """Fill in its `matrix`, which may be done again for each new problem."""
    room, is_computed = PIVOTS_A_VARIABLE * size, np.zeros((levels, size), bool)
    is_computed[0] = True
    columns, pivots = in_pieces((levels, size), size), in_pieces((room,), size).reshape(-1, room, PIECE)
    return Tableau(columns, is_computed, pivots, np.empty(room), np.zeros(levels, int), np.empty(room))


@inlined
def open_level(tableau: Tableau, level: int) -> None:
    tableau.ends[level] = tableau.ends[level - 1]
    for j in range(tableau.is_computed.shape[1]):
        tableau.is_computed[level, j] = False


@inlined
def _carry(tableau: Tableau, level: int, j: int) -> None:
    """Take column j from the level above through this level's pivots."""
    columns, _, vectors, scales, ends, shares = tableau
    pivots = range(np.uintp(ends[level - 1]), np.uintp(ends[level]))  # unsigned: no check for wraparound
    for pivot in pivots:
        shares[pivot] = vectors[j // PIECE, pivot, j % PIECE] * scales[pivot]
    for piece in range(len(vectors)):
        column = load_piece(columns, (level - 1, j, piece))
        for pivot in pivots:
            column = column - shares[pivot] * load_piece(vectors, (piece, pivot))
        store(columns, (level, j, piece), column)


@inlined
def _update_column(tableau: Tableau, level: int, j: int) -> None:
    """The levels above this one are finished, so they keep their column for the next time."""
    computed = level - 1
    while not tableau.is_computed[computed, j]:
        computed -= 1
    for below in range(computed + 1, level + 1):
        _carry(tableau, below, j)
        tableau.is_computed[below, j] = below < level


@inlined
def sweep(tableau: Tableau, level: int, j: int, direction: float, sign: float, right_side: np.ndarray) -> bool:
    """Sweep variable j IN or OUT, also in `right_side`, which is in pieces. Returns whether the pivot had this sign."""
    count, place = tableau.ends[level], (j // PIECE, j % PIECE)
    _update_column(tableau, level, j)
    column = tableau.columns[level, j]
    pivot = column[place]
    if direction == OUT:  # the outer products leave a swept variable's diagonal too high by 2
        pivot -= 2
    if count == len(tableau.scales) or not sign * pivot > LEAST_PIVOT:
        return False
    column[place] = pivot - direction
    tableau.scales[count], tableau.ends[level] = 1 / pivot, count + 1
    share = right_side[place] / pivot
    for piece in range(len(column)):
        store(tableau.vectors, (piece, count), load_piece(column, piece))
        store(right_side, piece, load_piece(right_side, piece) - share * load_piece(column, piece))
    return True
