"""The Gram method from trajectories to outputs. The workflow, the estimator and the timings all go through this."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from paintrace.kernel.similarity import similarities
from paintrace.numerics.svr import fit_svr
from paintrace.numerics.svr_family import Family


def kernels_of(distances: Iterable[np.ndarray], fused: int = 0) -> Iterator[np.ndarray]:
    """K of each channel, in the place of its Δ. Then early fusion (eq. 13), the mean of the first `fused`, if any."""
    total = None
    for channel, each in enumerate(distances):
        kernel = similarities(each)
        if channel < fused:
            total = kernel.copy() if total is None else np.add(total, kernel, out=total)
        yield kernel
    if total is not None:
        yield np.divide(total, fused, out=total)


def held_out_outputs(
    kernels: Iterable[np.ndarray],
    labels: Sequence[np.ndarray],
    held_out: Sequence[np.ndarray],
    Cs: Sequence[float],
    epsilon: float,
) -> list[np.ndarray]:
    """For each fit, the outputs of its held-out rows, shaped (rows, kernels, Cs). Its labels are NaN for those."""
    family = Family(labels, held_out)
    of_kernels = [list(family.outputs(kernel, Cs, epsilon)) for kernel in kernels]
    return [np.stack(of_fit, axis=1) for of_fit in zip(*of_kernels, strict=True)]


class SVRs(NamedTuple):
    """One for each kernel, at one C."""

    weights: np.ndarray  # (kernels, training rows)
    biases: np.ndarray  # (kernels,)

    def outputs(self, kernels: Iterable[np.ndarray]) -> np.ndarray:
        """(rows, kernels), from K between those rows and the training rows."""
        return (
            np.column_stack([kernel @ each for kernel, each in zip(kernels, self.weights, strict=True)]) + self.biases
        )


def fit_svrs(kernels: Iterable[np.ndarray], labels: np.ndarray, C: float, epsilon: float) -> SVRs:
    fits = [fit_svr(kernel, labels, [C], epsilon) for kernel in kernels]
    return SVRs(np.concatenate([fit.weights for fit in fits]), np.concatenate([fit.biases for fit in fits]))
