"""What every result stands beside: predictions that use no face, or the face in the simplest way."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

import numpy as np

from paintrace.methods.base import Fold, Learner, Method, Training, Variant, least_error
from paintrace.methods.columns import fit_linear, numeric_columns
from paintrace.methods.conformal import half_width
from paintrace.methods.data import Data
from paintrace.progress import progress
from paintrace.study.settings import Calibration
from paintrace.trajectories.calibration import mean_and_spread

CONTROL = "control"  # the variant's name
SUMMARY_COSTS = (1.0, 10.0, 100.0)


class Faceless(Learner, frozen=True, kw_only=True):
    kind: Literal["training_mean", "training_median", "clip_length", "covariates"]
    covariates: tuple[str, ...] = ()

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        for training in trainings:
            seen, labels = training.seen, training.labels[training.seen]
            if self.kind == "clip_length":
                values = fit_linear(np.log(data.cohort.lengths)[:, None], seen, labels)
            elif self.kind == "covariates":
                values = fit_linear(numeric_columns(data.cohort, self.covariates, seen), seen, labels)
            else:
                values = np.full(len(data.cohort), (np.mean if self.kind == "training_mean" else np.median)(labels))
            yield values[training.held_out, None]


class SummarySVR(Learner, frozen=True, kw_only=True):
    """Each landmark's mean, spread and speed, standardised, into an RBF SVR with γ = 1 / features."""

    calibration: Calibration
    kind: ClassVar[str] = "summary_statistics"
    uses = "trajectories"

    def seconds(self, recordings: int) -> float:
        return 2e-3 + 2e-8 * recordings**2

    def megabytes(self, recordings: int, frames: float) -> float:
        return 5e-6 * recordings**2 + 0.02 * recordings

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.numerics.svr import empty_kernel, fit_svr

        summaries = data.summaries(self.features, self.calibration)[0].reshape(len(data.cohort), -1)
        kernel = empty_kernel(len(summaries))
        for training in progress(trainings, "summary statistics"):
            mean, spread = mean_and_spread(summaries[training.seen])
            values = ((summaries - mean) / spread).astype(np.float32)
            _rbf(values / np.sqrt(np.float32(values.shape[1])), kernel)
            yield fit_svr(kernel, training.labels, SUMMARY_COSTS, 0.1).outputs[:, training.held_out].T


def _rbf(values: np.ndarray, kernel: np.ndarray) -> None:
    """exp(−‖x − y‖²), a few rows at a time so that each pass stays in the cache, and one half by symmetry."""
    squares = np.einsum("ij,ij->i", values, values)
    for start in range(0, len(values), 256):
        rows = slice(start, stop := min(start + 256, len(values)))
        block = 2 * values[rows] @ values[:stop].T
        block -= squares[rows, None]
        block -= squares[:stop]
        np.exp(np.clip(block, -69, 0, out=block), out=block)
        kernel[rows, :stop], kernel[:start, rows] = block, block[:, :start].T


class Control(Method, frozen=True, kw_only=True):
    faceless: Faceless | None = None
    summary: SummarySVR | None = None
    coverage: float | None = None  # of conformal intervals, if it gives any
    is_control = True
    main_variant = CONTROL

    @property
    def learner(self) -> Faceless | SummarySVR:
        learner = self.faceless or self.summary
        assert learner is not None
        return learner

    @property
    def name(self) -> str:
        return self.learner.kind

    @property
    def calibrated(self) -> str:
        return self.summary.calibration if self.summary else "none"

    def learners(self) -> list[Learner]:
        return [self.learner]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        choices = [{"C": C} for C in SUMMARY_COSTS] if self.summary else [{}]
        variant = least_error(fold.validation[0], fold.test[0], fold.labels, choices)
        if self.coverage:
            variant.half_width = half_width(variant.validation, fold.labels, self.coverage)
        return {CONTROL: variant}
