"""A fully connected ReLU network with dropout: its outputs and its gradient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from paintrace.frames.products import product

DROPOUT_AFTER = (2, 3)  # hidden layers, counted from 1


@dataclass(frozen=True, eq=False)
class Network:
    """All parameters lie in one vector, so that an optimiser passes over them once."""

    widths: tuple[int, ...]  # inputs, hidden layers, outputs
    parameters: np.ndarray

    @property
    def layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Views of each layer's (outputs, inputs) weights and (outputs,) biases."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.widths):
            middle = start + outputs * inputs
            weights = self.parameters[start:middle].reshape(outputs, inputs)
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
        layer: (rng.random((rows, width), np.float32) >= dropout) * np.float32(1 / (1 - dropout))
        for layer, width in enumerate(network.widths[:-1])
        if dropout and layer in DROPOUT_AFTER
    }


def activations(network: Network, inputs: np.ndarray, masks: Mapping[int, np.ndarray]) -> list[np.ndarray]:
    """(rows, width) values, inputs first: aₗ = maskₗ · max(0, aₗ₋₁Wₗᵀ + bₗ). The outputs are linear."""
    values = [inputs]
    for layer, (weights, biases) in enumerate(network.layers, start=1):
        value = product(inputs, weights.T) if layer == 1 else values[-1] @ weights.T
        value += biases
        if layer < len(network.widths) - 1:
            np.maximum(value, 0, out=value)
        if layer in masks:
            value *= masks[layer]
        values.append(value)
    return values


def backpropagate(
    network: Network, inputs: np.ndarray, targets: np.ndarray, masks: Mapping[int, np.ndarray], out: Network
) -> None:
    """Write to `out` the gradient of Σ(output − target)² / (2 · rows). A NaN target adds nothing."""
    values = activations(network, inputs, masks)
    errors = np.where(np.isnan(targets), 0, values[-1] - targets) / len(inputs)
    layers, slopes = network.layers, out.layers
    for layer in reversed(range(len(layers))):
        weight_slopes, bias_slopes = slopes[layer]
        multiply = product if layer == 0 else np.matmul
        multiply(errors.T, values[layer], out=weight_slopes)
        errors.sum(axis=0, out=bias_slopes)
        if layer > 0:
            errors = errors @ layers[layer][0]
            errors *= values[layer] > 0
            if layer in masks:
                errors *= masks[layer]
