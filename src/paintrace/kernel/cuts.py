"""How little arithmetic keeps the frame cost within its allowance. docs/kernel.md derives each bound.

Of a part's axes, largest first:

- Those that hold nothing (centring empties two) are dropped.
- The further rotation between two frames is small, so some of its terms need only the first axes, the *head*.
- All but the first few are so small that 16 bits hold them, and a CPU multiplies those two at a time, as *pairs*.
- float32 is used when its rounding is small enough, and float64 otherwise.

Each cut follows from a worst-case bound over all frames.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.kernel.residuals import Part, Tails
from paintrace.numerics.pairs import LONGEST

EMPTY = 1e-10  # squared length that dropped axes may hold
PRODUCTS_OF_AN_AXIS = {1: (1, 0), 2: (2, 1), 3: (6, 3)}  # by d: for any axis, and more for one in the head
LEAST_FLOAT32_SIGMA = 1e-15  # below it, 1 / σ² nears the largest float32
DEVIATIONS = 6  # above the mean, that the usual rounding allows for
# What to expect of rounding to 16 bits. Frames are held to the "usual" once they are rounded; the "worst" always holds.
Rounding = Literal["none", "usual", "worst"]


class Cuts(NamedTuple):
    """Numbers of a part's axes, counted from the largest."""

    floats: int  # are held as floats, and the rest as pairs
    head: int
    kept: int
    step: float  # that the pairs' axes are rounded to
    shift: float  # the farthest that this rounding may move a frame

    @property
    def float_head(self) -> int:
        return min(self.head, self.floats)

    @property
    def paired_head(self) -> int:
        return self.head - self.float_head


def allowance_of(sigmas: np.ndarray, longest: int) -> float:
    """The error in D that keeps L within its documented tolerance."""
    return 1e-8 + float(sigmas.min()) ** 2 * 2.5e-4 / longest


def float_error(parts: Sequence[Part], dtype: type) -> float:
    """What rounding to this type may change D by."""
    return 2 * float(np.finfo(dtype).eps) * sum(part.spread for part in parts)


def choose_precision(parts: Sequence[Part], sigmas: np.ndarray, longest: int, d: int) -> type:
    """Rounding may take half of the allowance."""
    allowance, sigma = allowance_of(sigmas, longest) / 2, sigmas.min()
    spread = sum(part.spread for part in parts)
    exponents_stay_whole = sigma > LEAST_FLOAT32_SIGMA and 12 * spread * longest / sigma**2 < 2**24
    well_conditioned = d < 3 or all(part.stiffness > 0 for part in parts)
    if float_error(parts, np.float32) < allowance and exponents_stay_whole and well_conditioned:
        return np.float32
    if float_error(parts, np.float64) > allowance:
        raise InputError(
            f"Coordinates that vary by {np.sqrt(spread):.3g} are too large for σ = {sigma:g}. "
            "Scale the faces to unit size, or raise σ."
        )
    return np.float64


def _head_errors(part: Part, d: int) -> np.ndarray:
    """What a head of 0, 1, 2, ... axes may change D by."""
    weighted = part.tails.weighted
    if d == 1:  # nothing rotates
        return np.zeros_like(weighted)
    if part.stiffness <= 0:
        return np.where(weighted > 0, np.inf, 0)
    if d == 2:  # the tail is left out of the twist
        return 2 * weighted / part.stiffness
    return weighted / part.stiffness**2  # the tail is left out of the stiffness


def _steps(tails: Tails) -> np.ndarray:
    """The finest step for each tail: its dot products must fit in 32 bits, and a sum of two coordinates in 16."""
    return np.sqrt(np.maximum(tails.squares, 2 * tails.peaks)) / LONGEST


def _shifts(tails: Tails, d: int, kept: int, rounding: Rounding) -> np.ndarray:
    """How far rounding moves a frame, if all but 0, 1, ..., `kept` axes are rounded."""
    numbers = d * np.arange(kept, -1, -1)
    squares = numbers / 4  # in steps: each number moves by at most a half
    if rounding == "usual":  # evenly spread errors have squares of mean 1/12 and variance 1/180
        squares = np.minimum(squares, numbers / 12 + DEVIATIONS * np.sqrt(numbers / 180))
    return _steps(tails)[: kept + 1] * np.sqrt(squares)


def choose_cuts(part: Part, d: int, allowance: float, rounding: Rounding) -> Cuts:
    """The cuts with the fewest products among those whose errors add up to no more than the allowance."""
    kept = int(np.count_nonzero(part.tails.squares > EMPTY))
    head_errors = _head_errors(part, d)[: kept + 1]
    head_errors[kept] = 0  # it leaves out only what is dropped anyway
    # A pair holds two axes, so an even number of them is rounded.
    floats = np.array([kept]) if rounding == "none" else np.arange(kept, -1, -2)
    # Moving tails of length t by at most e changes D by at most 4 t e + 2 e², whatever the rotation.
    lengths, shifts = np.sqrt(part.tails.squares), _shifts(part.tails, d, kept, rounding)
    spare = (allowance - 4 * lengths[: kept + 1] * shifts - 2 * shifts**2)[floats]
    floats, spare = floats[spare >= 0], spare[spare >= 0]
    heads = np.count_nonzero(head_errors > spare[:, None], axis=1)
    paired_heads = np.maximum(heads - floats, 0)
    heads += paired_heads % 2
    for_any_axis, for_the_head = PRODUCTS_OF_AN_AXIS[d]
    # A float counts twice.
    products = for_any_axis * (kept + floats) + for_the_head * (heads + np.minimum(heads, floats))
    best = np.argmin(products)
    step = _steps(part.tails)[floats[best]] if floats[best] < kept else 1.0
    return Cuts(int(floats[best]), int(heads[best]), kept, step, shifts[floats[best]])
