"""Adam (Kingma and Ba), in one pass over float32 parameters."""

import math

import numpy as np

from paintrace.numerics.compiled import compiled

MEAN_DECAY = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8
# A silent unit's averages decay into denormal numbers, which many CPUs handle a hundred times slower.
NEGLIGIBLE = 1e-30


class Adam:
    """m ← β₁m + (1 − β₁)g;  v ← β₂v + (1 − β₂)g²;  θ ← θ − rate · √(1 − β₂ᵗ)/(1 − β₁ᵗ) · m/(√v + ε)."""

    def __init__(self, parameters: np.ndarray, learning_rate: float) -> None:
        self._parameters = parameters
        self._learning_rate = learning_rate
        self._means = np.zeros_like(parameters)
        self._squares = np.zeros_like(parameters)
        self._steps = 0

    def step(self, gradient: np.ndarray) -> None:
        """Change the (parameters,) array in place."""
        self._steps += 1
        correction = math.sqrt(1 - SQUARE_DECAY**self._steps) / (1 - MEAN_DECAY**self._steps)
        rate = np.float32(self._learning_rate * correction)
        _step(self._parameters, gradient, self._means, self._squares, rate)


@compiled
def _step(parameters: np.ndarray, gradient: np.ndarray, means: np.ndarray, squares: np.ndarray, rate: float) -> None:
    zero, negligible = np.float32(0), np.float32(NEGLIGIBLE)
    for i in range(len(parameters)):
        slope = gradient[i]
        mean = np.float32(MEAN_DECAY) * means[i] + np.float32(1 - MEAN_DECAY) * slope
        square = np.float32(SQUARE_DECAY) * squares[i] + np.float32(1 - SQUARE_DECAY) * slope * slope
        means[i] = zero if abs(mean) < negligible else mean
        squares[i] = zero if square < negligible else square
        parameters[i] -= rate * mean / (np.sqrt(square) + np.float32(EPSILON))
