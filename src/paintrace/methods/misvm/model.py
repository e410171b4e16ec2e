"""MI-SVM (Andrews, Tsochantaridis and Hofmann): a bag scores as its best instance does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_recordings, as_two_classes
from paintrace.methods.frames.scaling import Scaling, fit_scaling, require_variation
from paintrace.methods.misvm.dual import Bags
from paintrace.methods.misvm.instance_kernel import InstanceKernel, KernelRows, squared_norms
from paintrace.methods.misvm.settings import MISVMSettings
from paintrace.methods.misvm.witnesses import fit_each_c

INSTANCES_SCORED_AT_ONCE = 1024
LEAST_RESEMBLANCE = 1e-12  # kernel values below it are lost beside the bias


@dataclass(frozen=True, eq=False)
class BagModels:
    """One model for each C: f(x) = Σ_i weights_i · k(vectors_i, x) + bias, for standardised x."""

    scaling: Scaling
    kernel: InstanceKernel
    vectors: np.ndarray  # (vectors, features), the support vectors of any of the models
    weights: np.ndarray  # (C values, vectors)
    biases: np.ndarray  # (C values,)


def fit_misvm(bags: Sequence[np.ndarray], positive: np.ndarray, settings: MISVMSettings) -> BagModels:
    """Fit every C of the settings to (instances, features) bags, on one standardisation and one kernel."""
    bags = as_recordings(bags)
    positive = as_two_classes(positive, len(bags))
    scaling = fit_scaling(bags)
    require_variation(scaling)
    layout = Bags(np.cumsum([0, *map(len, bags)]), positive)
    kernel = InstanceKernel(settings.kernel, settings.gamma or 1 / bags[0].shape[1])
    rows = KernelRows(kernel, _instances_and_means(bags, layout, scaling))
    solutions = fit_each_c(rows, layout, settings.C, settings.second_start)
    weights = np.array([solution.weights for solution in solutions])
    support = weights.any(axis=0)
    biases = np.array([solution.bias for solution in solutions])
    return BagModels(scaling, kernel, rows.instances[support], weights[:, support], biases)


def score_instances(models: BagModels, bags: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each bag, (C values, instances) decision values, above 0 for the positive class."""
    bags = as_recordings(bags, models.vectors.shape[1])
    starts = np.cumsum([0, *map(len, bags)])
    scores = np.empty((len(models.biases), starts[-1]))
    norms, resemblance = squared_norms(models.vectors), 0.0
    for start in range(0, starts[-1], INSTANCES_SCORED_AT_ONCE):
        stop = start + INSTANCES_SCORED_AT_ONCE
        pieces = [bag[max(start - first, 0) : max(stop - first, 0)] for bag, first in zip(bags, starts, strict=False)]
        block = np.concatenate([models.scaling.apply(piece) for piece in pieces if len(piece)])
        values = models.kernel.from_products(models.vectors @ block.T, norms, squared_norms(block))
        scores[:, start:stop] = models.weights @ values + models.biases[:, None]
        resemblance = max(resemblance, values.max())
    if models.kernel.kind == "rbf" and resemblance < LEAST_RESEMBLANCE:
        raise InputError(
            f"At gamma = {models.kernel.gamma:g} no frame resembles any training frame, so all would get one "
            "score. Use a smaller gamma, and check that the features have the training frames' units."
        )
    return np.split(scores, starts[1:-1], axis=1)


def _instances_and_means(bags: list[np.ndarray], layout: Bags, scaling: Scaling) -> np.ndarray:
    instances = np.empty((len(layout.owners), bags[0].shape[1]), np.float32)
    *blocks, means = np.split(instances, layout.starts[1:])
    for bag, block in zip(bags, blocks, strict=True):
        scaling.apply(bag, out=block)
    means[:] = [blocks[bag].mean(axis=0) for bag in np.flatnonzero(layout.positive)]
    return instances
