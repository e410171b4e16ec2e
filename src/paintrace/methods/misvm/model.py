"""MI-SVM (Andrews, Tsochantaridis and Hofmann): a bag scores as its best instance does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_recordings, as_two_classes
from paintrace.methods.frames.distances import squared_norms
from paintrace.methods.frames.scaling import Scaling, fit_scaling, require_variation
from paintrace.methods.misvm.dual import BagIndex
from paintrace.methods.misvm.instance_kernel import InstanceKernel, KernelRows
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


def fit_misvm(bags: Iterable[ArrayLike], positive: np.ndarray, settings: MISVMSettings) -> BagModels:
    """Fit every C of the settings to (instances, features) bags, on one standardisation and one kernel."""
    arrays = as_recordings(bags)
    positive = as_two_classes(positive, len(arrays))
    scaling = fit_scaling(arrays)
    require_variation(scaling)
    index = BagIndex(np.cumsum([0, *map(len, arrays)]), positive)
    gamma = 1 / arrays[0].shape[1] if settings.gamma is None else settings.gamma
    kernel = InstanceKernel(settings.kernel, gamma)
    rows = KernelRows(kernel, _instances_and_means(arrays, index, scaling))
    solutions = fit_each_c(rows, index, settings.C, settings.second_start)
    weights = np.array([solution.weights for solution in solutions])
    support = weights.any(axis=0)
    biases = np.array([solution.bias for solution in solutions])
    return BagModels(scaling, kernel, rows.instances[support], weights[:, support], biases)


def score_instances(models: BagModels, bags: Iterable[ArrayLike]) -> list[np.ndarray]:
    """For each bag, (C values, instances) decision values, above 0 for the positive class."""
    arrays = as_recordings(bags, models.vectors.shape[1])
    norms = squared_norms(models.vectors)
    scores, resemblance = [], 0.0
    for block in _blocks(arrays):
        values = models.kernel.between(models.scaling.apply(block), models.vectors, norms)
        scores.append(values @ models.weights.T + models.biases)
        resemblance = max(resemblance, values.max())
    if models.kernel.kind == "rbf" and resemblance < LEAST_RESEMBLANCE:
        raise InputError(
            f"At gamma = {models.kernel.gamma:g} no frame resembles any training frame, so all would get one "
            "score. Use a smaller gamma, and check that the features have the training frames' units."
        )
    ends = np.cumsum([len(bag) for bag in arrays])
    return np.split(np.concatenate(scores).T, ends[:-1], axis=1)


def _blocks(bags: list[np.ndarray]) -> Iterator[np.ndarray]:
    """All instances in order. Short bags are joined for speed, and long ones are cut to bound the memory."""
    pieces, count = [], 0
    for bag in bags:
        for start in range(0, len(bag), INSTANCES_SCORED_AT_ONCE):
            pieces.append(bag[start : start + INSTANCES_SCORED_AT_ONCE])
            count += len(pieces[-1])
            if count >= INSTANCES_SCORED_AT_ONCE:
                yield np.concatenate(pieces)
                pieces, count = [], 0
    if pieces:
        yield np.concatenate(pieces)


def _instances_and_means(bags: list[np.ndarray], index: BagIndex, scaling: Scaling) -> np.ndarray:
    instances = np.empty((len(index.owners), bags[0].shape[1]), np.float32)
    *blocks, means = np.split(instances, index.starts[1:])
    for bag, block in zip(bags, blocks, strict=True):
        scaling.apply(bag, out=block)
    means[:] = [blocks[bag].mean(axis=0) for bag in np.flatnonzero(index.positive)]
    return instances
