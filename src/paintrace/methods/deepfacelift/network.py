"""A fully connected ReLU network with dropout: its outputs and its gradient."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paintrace.numerics.compiled import compiled

DROPOUT_AFTER = (2, 3)  # hidden layers, counted from 1


class Layer(NamedTuple):
    weights: np.ndarray  # (inputs, outputs)
    biases: np.ndarray  # (outputs,)


@dataclass(frozen=True, eq=False)
class Network:
    """All parameters lie in one vector, so that an optimiser passes over them once."""

    widths: tuple[int, ...]  # inputs, hidden layers, outputs
    parameters: np.ndarray

    @cached_property
    def layers(self) -> list[Layer]:
        """Views of the parameters."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.widths):
            middle = start + outputs * inputs
            weights = self.parameters[start:middle].reshape(inputs, outputs)
            start = middle + outputs
            layers.append(Layer(weights, self.parameters[middle:start]))
        return layers


def initial_network(widths: Sequence[int], rng: np.random.Generator) -> Network:
    """Float32 parameters, uniform in ±√(6 / (inputs + outputs)) for each layer (Glorot and Bengio)."""
    layers = [
        rng.uniform(-1, 1, (inputs + 1) * outputs) * np.sqrt(6 / (inputs + outputs))
        for inputs, outputs in pairwise(widths)
    ]
    return Network(tuple(widths), np.concatenate(layers, dtype=np.float32))


def dropout_masks(network: Network, rows: int, dropout: float, rng: np.random.Generator) -> dict[int, np.ndarray]:
    """By hidden layer, (rows, width) factors: 0 with probability p, otherwise 1 / (1 − p)."""
    masks = {}
    for layer, width in enumerate(network.widths[:-1]):
        if dropout > 0 and layer in DROPOUT_AFTER:
            random_words = rng.bit_generator.random_raw(math.ceil(rows * width / 2))  # 64 bits serve two units
            masks[layer] = _mask(random_words, dropout, rows, width)
    return masks


def activations(network: Network, inputs: np.ndarray, masks: Mapping[int, np.ndarray]) -> list[np.ndarray]:
    """(rows, width) values, inputs first: aₗ = maskₗ · max(0, aₗ₋₁Wₗ + bₗ). The outputs are linear."""
    values = [inputs]
    for layer, (weights, biases) in enumerate(network.layers, start=1):
        value = values[-1] @ weights
        if layer < len(network.layers):
            _activate(value, biases, masks.get(layer))
        else:
            value += biases
        values.append(value)
    return values


def backpropagate(
    network: Network, inputs: np.ndarray, targets: np.ndarray, masks: Mapping[int, np.ndarray], out: Network
) -> None:
    """Write to `out` the gradient of Σ(output − target)² / (2 · rows). A NaN target adds nothing."""
    values = activations(network, inputs, masks)
    errors = np.where(np.isnan(targets), 0, values[-1] - targets) / len(inputs)
    errors.sum(axis=0, out=out.layers[-1].biases)
    for layer in range(len(network.layers) - 1, 0, -1):
        np.matmul(values[layer].T, errors, out=out.layers[layer].weights)
        errors = errors @ network.layers[layer].weights.T
        _pass_back(errors, values[layer], masks.get(layer), out.layers[layer - 1].biases)
    # The first layer's product is the dearest. Dropout cuts about a fifth of the rows off from it altogether.
    reached = errors.any(axis=1)
    np.matmul(inputs[reached].T, errors[reached], out=out.layers[0].weights)


@compiled
def _mask(random_words: np.ndarray, dropout: float, rows: int, width: int) -> np.ndarray:
    draws = random_words.view(np.uint32)
    least_kept, factor = np.uint32(dropout * 2**32), np.float32(1 / (1 - dropout))
    mask = np.empty(rows * width, np.float32)
    for unit in range(len(mask)):
        mask[unit] = factor if draws[unit] >= least_kept else np.float32(0)
    return mask.reshape(rows, width)


@compiled
def _activate(sums: np.ndarray, biases: np.ndarray, mask: np.ndarray | None) -> None:
    for row in range(len(sums)):
        for unit in range(len(biases)):
            value = sums[row, unit] + biases[unit]
            if mask is not None:
                value *= mask[row, unit]
            sums[row, unit] = np.float32(0) if value < 0 else value


@compiled
def _pass_back(errors: np.ndarray, values: np.ndarray, mask: np.ndarray | None, bias_slopes: np.ndarray) -> None:
    """Take errors back through `_activate`, in place, and sum them by unit."""
    bias_slopes[:] = 0
    for row in range(len(errors)):
        for unit in range(len(bias_slopes)):
            error = errors[row, unit]
            if values[row, unit] <= 0:
                error = np.float32(0)
            if mask is not None:
                error *= mask[row, unit]
            errors[row, unit] = error
            bias_slopes[unit] += error
