"""A fully connected ReLU network with dropout: its outputs and its gradient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from paintrace.methods.frames.products import lay_out, product, rounding_pays
from paintrace.numerics.compiled import compiled

DROPOUT_AFTER = (2, 3)  # hidden layers, counted from 1


@dataclass(frozen=True, eq=False)
class Network:
    """All parameters lie in one vector, so that an optimiser passes over them once."""

    widths: tuple[int, ...]  # inputs, hidden layers, outputs
    parameters: np.ndarray

    @cached_property
    def layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Views of each layer's (inputs, outputs) weights and (outputs,) biases."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.widths):
            middle = start + outputs * inputs
            weights = self.parameters[start:middle].reshape(inputs, outputs)
            start = middle + outputs
            layers.append((weights, self.parameters[middle:start]))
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
    return {
        layer: _mask(rng.bit_generator.random_raw(-(-rows * width // 2)), dropout, rows, width)
        for layer, width in enumerate(network.widths[:-1])
        if dropout and layer in DROPOUT_AFTER
    }


def activations(network: Network, inputs: np.ndarray, masks: Mapping[int, np.ndarray]) -> list[np.ndarray]:
    """(rows, width) values, inputs first: aₗ = maskₗ · max(0, aₗ₋₁Wₗ + bₗ). The outputs are linear."""
    values = [inputs]
    for layer, (weights, biases) in enumerate(network.layers, start=1):
        value = product(values[-1], lay_out(weights, rounding_pays(values[-1])))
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
    errors.sum(axis=0, out=out.layers[-1][1])
    for layer in reversed(range(len(network.layers))):
        product(values[layer].T, lay_out(errors, rounding_pays(values[layer])), out=out.layers[layer][0])
        if layer > 0:
            errors = product(errors, lay_out(network.layers[layer][0].T))
            _pass_back(errors, values[layer], masks.get(layer), out.layers[layer - 1][1])


@compiled
def _mask(random_bits: np.ndarray, dropout: float, rows: int, width: int) -> np.ndarray:
    draws = random_bits.view(np.uint32)[: rows * width].reshape(rows, width)
    return (draws >= np.uint32(dropout * 2**32)) * np.float32(1 / (1 - dropout))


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
            error = errors[row, unit] * np.float32(values[row, unit] > 0)
            if mask is not None:
                error *= mask[row, unit]
            errors[row, unit] = error
            bias_slopes[unit] += error
