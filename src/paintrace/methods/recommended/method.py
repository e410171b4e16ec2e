"""The recommended model as a method: components are fitted on training rows, and fused on validation rows."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from paintrace.errors import InputError
from paintrace.evaluation.conformal import half_width
from paintrace.files.progress import progress
from paintrace.methods.base import Fold, Learner, Method, Training, Variant
from paintrace.methods.data import Data
from paintrace.methods.recommended.components import (
    CLIP_LENGTH,
    LADDER,
    Candidates,
    Components,
    Rows,
    fit_components,
    vectors_of,
)
from paintrace.methods.recommended.fusion import by_region, fit_fusion
from paintrace.trajectories.specs import AlignedSpec

FUSED = "fused"


class RegionRidges(Learner, frozen=True, kw_only=True):
    spec: AlignedSpec
    prototypes: int | None
    use_length: bool
    uses = "trajectories"

    def kernel(self) -> AlignedSpec:
        return self.spec

    def seconds(self, recordings: int) -> float:
        return 0.02 + (4e-5 * recordings if self.prototypes else 5e-10 * recordings**3)

    def megabytes(self, recordings: int, frames: float) -> float:
        return (1e-4 * self.prototypes + 0.02) * recordings if self.prototypes else 2e-4 * recordings**2

    @property
    def pool_prototypes(self) -> int | None:
        return self.prototypes

    def inputs(self, data: Data) -> tuple[Rows, Candidates]:
        kernels, regions = data.kernels(self.spec), self.spec.channels

        @lru_cache(2 * len(regions) if self.prototypes else None)
        def alignment(region: int, sigma: float) -> np.ndarray:
            return kernels.distances(regions[region], sigma)

        columns = kernels.columns if self.prototypes else slice(None)
        among = [[alignment(region, sigma)[columns] for sigma in LADDER] for region in range(len(regions))]
        summaries, layout = data.summaries(self.features, self.spec.calibration, logarithms=True)
        vectors = vectors_of(summaries, layout, data.cohort.lengths if self.use_length else None)
        return Rows(alignment, vectors), Candidates(kernels.columns, among, self.prototypes)

    @staticmethod
    def fit(rows: Rows, candidates: Candidates, labels: np.ndarray) -> Components:
        if np.isnan(labels[candidates.rows]).all():
            raise InputError("A fold has no training recording in the pool. Raise `recommended.prototypes`.")
        return fit_components(rows, candidates, labels)

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        rows, candidates = self.inputs(data)
        for training in progress(trainings, "recommended"):
            yield self.fit(rows, candidates, training.labels).outputs(rows, training.held_out)


class Recommended(Method, frozen=True, kw_only=True):
    ridges: RegionRidges
    coverage: float
    name = "recommended"
    main_variant = FUSED
    inner_folds = 9

    @property
    def calibrated(self) -> str:
        return self.ridges.spec.calibration

    def learners(self) -> list[Learner]:
        return [self.ridges]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        fusion, held_out = fit_fusion(fold.validation[0], fold.labels, fold.subjects)
        regions = self.ridges.spec.channels
        spreads = by_region(fusion.contributions(fold.validation[0]), len(regions)).std(axis=0)
        shares = spreads / spreads.sum() if spreads.any() else spreads
        width = half_width(held_out, fold.labels, self.coverage)
        choices = {f"share_{name}": float(share) for name, share in zip([*regions, CLIP_LENGTH], shares, strict=False)}
        return {FUSED: Variant(held_out, fusion.predict(fold.test[0]), choices, half_width=width)}
