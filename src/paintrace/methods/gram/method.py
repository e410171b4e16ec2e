"""Szczapa et al.: an SVR on the alignment kernel of each region, and four ways to fuse them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from paintrace.files.progress import progress
from paintrace.kernel.blocks import similarities
from paintrace.methods.base import Fold, Learner, Method, Training, Variant, least_error
from paintrace.methods.data import Data
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec

EARLY, LATE, MEAN = "early_fusion", "late_fusion", "mean_of_regions"


class KernelSVRs(Learner, frozen=True, kw_only=True):
    """One λ, sampling and σ. Outputs are (rows, kernels, C)."""

    spec: GramSpec
    sigma: float
    early: bool
    C: tuple[float, ...]
    epsilon: float
    augment_from: float | None = None

    @property
    def regions(self) -> list[str]:
        return [name for name in self.spec.channels if name not in (PRODUCT, WHOLE_FACE)]

    @property
    def kernel_names(self) -> list[str]:
        return [*self.spec.channels, EARLY] if self.early else list(self.spec.channels)

    @property
    def setting(self) -> dict[str, Any]:
        smoothing = "none" if self.spec.smoothing is None else self.spec.smoothing
        return {"lambda": smoothing, "sigma": self.sigma, "sampling": round(1 / self.spec.step, 4)}

    def kernel(self) -> GramSpec:
        return self.spec

    def seconds(self, recordings: int) -> float:
        return len(self.kernel_names) * (2e-4 + 4e-9 * recordings**2)

    def megabytes(self, recordings: int, frames: float) -> float:
        return 10e-6 * (recordings * (2 if self.spec.mirror else 1)) ** 2

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.numerics.svr import fit_svr

        outputs = [np.empty((len(t.held_out), len(self.kernel_names), len(self.C))) for t in trainings]
        for k, kernel in enumerate(self._matrices(data)):
            for training, output in zip(progress(trainings, f"SVR, {self.kernel_names[k]}"), outputs, strict=True):
                fit = fit_svr(kernel, self._with_mirrors(training.labels), self.C, self.epsilon)
                output[:, k] = fit.outputs[:, training.held_out].T
        return outputs

    def _with_mirrors(self, labels: np.ndarray) -> np.ndarray:
        """A held-out recording has no label, so neither has its mirror image."""
        if self.augment_from is None:
            return labels
        return np.concatenate([labels, np.where(labels >= self.augment_from, labels, np.nan)])

    def _matrices(self, data: Data) -> Iterator[np.ndarray]:
        from paintrace.numerics.svr import empty_kernel

        kernels = data.kernels(self.spec)
        matrix, total = empty_kernel(kernels.size), empty_kernel(kernels.size)
        for channel in self.spec.channels:
            similarities(kernels.distances(channel, self.sigma, out=matrix[:, : kernels.size]))
            if self.early and channel in self.regions:
                total += matrix
            yield matrix
        if self.early:
            yield np.divide(total, len(self.regions), out=total)


class GramGAK(Method, frozen=True, kw_only=True):
    grid: tuple[KernelSVRs, ...]
    name = "gram_gak"
    main_variant = LATE

    def learners(self) -> list[Learner]:
        return list(self.grid)

    def combine(self, fold: Fold) -> dict[str, Variant]:
        first = self.grid[0]
        # (rows, kernels, settings and C)
        validation, test = np.concatenate(fold.validation, axis=2), np.concatenate(fold.test, axis=2)
        choices = [learner.setting | {"C": C} for learner, C in product(self.grid, first.C)]
        regions = slice(len(first.regions))
        variants = {LATE: self._late_fusion(validation[:, regions], test[:, regions], fold.labels, choices)}
        variants[MEAN] = least_error(
            validation[:, regions].mean(axis=1), test[:, regions].mean(axis=1), fold.labels, choices
        )
        for k, name in enumerate(first.kernel_names):
            variants[name] = least_error(validation[:, k], test[:, k], fold.labels, choices)
        return variants

    def _late_fusion(
        self, validation: np.ndarray, test: np.ndarray, labels: np.ndarray, choices: list[dict[str, Any]]
    ) -> Variant:
        from paintrace.methods.gram.late_fusion import best_weights, fuse

        weights, errors = best_weights(validation, labels)
        fused, best = fuse(validation, weights), int(np.argmin(errors))
        named = {f"weight_{name}": float(w) for name, w in zip(self.grid[0].regions, weights[:, best], strict=True)}
        best_of_setting = errors.reshape(len(self.grid), -1).argmin(axis=1) + np.arange(
            0, len(errors), len(self.grid[0].C)
        )
        grid = [(learner.setting, fused[:, i]) for learner, i in zip(self.grid, best_of_setting, strict=True)]
        return Variant(fused[:, best], fuse(test, weights)[:, best], choices[best] | named, grid=grid)
