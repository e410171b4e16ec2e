"""What every result stands beside: predictions that use no face, or the face in the simplest way."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from paintrace.evaluation.conformal import half_width
from paintrace.files.progress import progress
from paintrace.methods.base import Fold, Learner, Method, Training, Variant, least_error
from paintrace.methods.columns import faceless_inputs, fit_linear
from paintrace.methods.controls.pain_index import PainIndexLine
from paintrace.methods.data import Data
from paintrace.methods.frames.distances import rbf_kernel, squared_norms
from paintrace.study.data import Calibration

CONTROL = "control"  # the variant's name
SUMMARY_COSTS = (1.0, 10.0, 100.0)
_CONSTANTS: dict[str, Callable] = {"training_mean": np.mean, "training_median": np.median}
MOST_SEEN = 10_000  # training recordings of the summary control, whose cost grows as their square
LEAST_SPREAD = 1e-7  # a summary that varies less does so by rounding alone
ROWS_AT_ONCE = 256  # of its kernel, so that each pass stays in the cache


class Faceless(Learner, frozen=True, kw_only=True):
    kind: Literal["training_mean", "training_median", "clip_length", "covariates", "covariates_and_length"]
    covariates: tuple[str, ...] = ()

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        for training in trainings:
            seen, labels = training.seen, training.labels[training.seen]
            if self.kind in _CONSTANTS:
                values = np.full(len(data.cohort), _CONSTANTS[self.kind](labels))
            else:
                inputs = faceless_inputs(data.cohort, self.covariates, seen, with_length=self.kind != "covariates")
                values = fit_linear(inputs, seen, labels)
            yield values[training.held_out, None]


class SummarySVR(Learner, frozen=True, kw_only=True):
    """Each landmark's mean, spread and speed, standardised, into an RBF SVR with γ = 1 / features."""

    calibration: Calibration
    kind: ClassVar[str] = "summary_statistics"
    uses = "trajectories"

    def seconds(self, recordings: int) -> float:
        return 2e-3 + 8e-9 * recordings * min(recordings, MOST_SEEN)

    def megabytes(self, recordings: int, frames: float) -> float:
        return 9e-6 * min(recordings, MOST_SEEN) ** 2 + 0.02 * recordings

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.frames.scaling import fit_scaling
        from paintrace.numerics.svr import empty_kernel, fit_svr

        summaries = data.summaries(self.features, self.calibration).reshape(len(data.cohort), -1)
        for training in progress(trainings, "summary statistics"):
            seen = training.seen[np.linspace(0, len(training.seen) - 1, min(len(training.seen), MOST_SEEN)).astype(int)]
            scaling = fit_scaling([summaries[seen]], least_spread=LEAST_SPREAD)
            known, new = scaling.apply(summaries[seen]), scaling.apply(summaries[training.held_out])
            rbf = partial(rbf_kernel, columns=known, gamma=1 / known.shape[1], column_norms=squared_norms(known))
            kernel = empty_kernel(len(seen))
            for start in range(0, len(seen), ROWS_AT_ONCE):
                kernel[start : start + ROWS_AT_ONCE, : len(seen)] = rbf(known[start : start + ROWS_AT_ONCE])
            fit = fit_svr(kernel, training.labels[seen], SUMMARY_COSTS, 0.1)
            pieces = np.split(new, range(ROWS_AT_ONCE, len(new), ROWS_AT_ONCE))
            yield np.vstack([rbf(piece) @ fit.weights.T + fit.biases for piece in pieces])


class Control(Method, frozen=True, kw_only=True):
    faceless: Faceless | None = None
    summary: SummarySVR | None = None
    index: PainIndexLine | None = None
    coverage: float | None = None  # of conformal intervals, if it gives any
    is_control = True
    main_variant = CONTROL

    @property
    def learner(self) -> Faceless | SummarySVR | PainIndexLine:
        learner = self.faceless or self.summary or self.index
        assert learner is not None
        return learner

    @property
    def name(self) -> str:
        return self.learner.kind

    @property
    def calibration(self) -> str:
        return "none" if isinstance(self.learner, Faceless) else self.learner.calibration

    def learners(self) -> list[Learner]:
        return [self.learner]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        choices = [{"C": C} for C in SUMMARY_COSTS] if self.summary else [{}]
        variant = least_error(fold.validation[0], fold.test[0], fold.labels, choices)
        if self.coverage:
            variant.half_width = half_width(variant.validation, fold.labels, self.coverage)
        return {CONTROL: variant}
