"""Szczapa et al.: an SVR on the alignment kernel of each region, and four ways to fuse them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from paintrace.files.progress import progress
from paintrace.methods.base import Fold, Learner, Method, Training, Variant, least_error
from paintrace.methods.data import Data
from paintrace.trajectories.specs import GramSpec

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
    def kernel_names(self) -> list[str]:
        return [*self.spec.channels, EARLY] if self.early else list(self.spec.channels)

    @property
    def setting(self) -> dict[str, Any]:
        smoothing = "none" if self.spec.smoothing is None else self.spec.smoothing
        return {"lambda": smoothing, "sigma": self.sigma, "sampling": round(1 / self.spec.step, 4)}

    def kernel(self) -> GramSpec:
        return self.spec

    def seconds(self, recordings: int) -> float:
        return len(self.kernel_names) * (3e-5 + 8e-9 * self.spec.copies * recordings**2)

    def megabytes(self, recordings: int, frames: float) -> float:
        size = recordings * self.spec.copies
        return 10e-6 * size**2 + 1.5e-4 * min(size, 600) ** 2  # the kernels, and what fits along paths keep

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.gram.fit import held_out_outputs, kernels_of

        kernels = kernels_of(self._distances(data), fused=len(self.spec.regions) if self.early else 0)
        labels = [self._with_mirrors(training.labels) for training in trainings]
        held_out = [training.held_out for training in trainings]
        return held_out_outputs(
            progress(kernels, "SVRs", len(self.kernel_names)), labels, held_out, self.C, self.epsilon
        )

    def _with_mirrors(self, labels: np.ndarray) -> np.ndarray:
        """A held-out recording has no label, so neither has its mirror image."""
        if self.augment_from is None:
            return labels
        return np.concatenate([labels, np.where(labels >= self.augment_from, labels, np.nan)])

    def _distances(self, data: Data) -> Iterator[np.ndarray]:
        """Each channel's in turn, in one matrix, which may take gigabytes."""
        from paintrace.numerics.svr import empty_kernel

        kernels = data.kernels(self.spec)
        matrix = empty_kernel(kernels.size)
        for channel in self.spec.channels:
            kernels.distances(channel, self.sigma, out=matrix[:, : kernels.size])
            yield matrix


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
        regions = slice(len(first.spec.regions))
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
        named = {
            f"weight_{name}": float(w) for name, w in zip(self.grid[0].spec.regions, weights[:, best], strict=True)
        }
        columns = np.arange(len(errors)).reshape(len(self.grid), -1)  # of each setting, one for each C
        grid = [
            (learner.setting, fused[:, own[errors[own].argmin()]])
            for learner, own in zip(self.grid, columns, strict=True)
        ]
        return Variant(fused[:, best], fuse(test, weights)[:, best], choices[best] | named, grid=grid)
