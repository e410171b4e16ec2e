"""The recommended model as a method. Its one learner makes the whole fit, so there is nothing left to choose."""

from collections.abc import Iterable, Sequence

import numpy as np

from paintrace.files.progress import progress
from paintrace.methods.base import Fold, Learner, Method, Training, Variant
from paintrace.methods.data import Data
from paintrace.methods.recommended.fit import by_part, fit_table
from paintrace.methods.recommended.inputs import CLIP_LENGTH, Inputs
from paintrace.trajectories.description import ACTION_UNITS, HEAD
from paintrace.trajectories.subject import load_descriptions

FUSED = "fused"


class FusedRidges(Learner, frozen=True, kw_only=True):
    inputs: Inputs
    coverage: float
    regions: tuple[str, ...]
    uses = "trajectories"

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys([*self.regions, HEAD, ACTION_UNITS, CLIP_LENGTH]))

    def seconds(self, recordings: int) -> float:
        return 0.02 + 3e-5 * recordings

    def megabytes(self, recordings: int, frames: float) -> float:
        return 0.03 * recordings

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        """For each row: the prediction, its interval's half width, and each part's spread over the training rows."""
        by_subject, layout = load_descriptions(data.trajectory_files, self.features)
        table, columns = (
            self.inputs.table(by_subject, data.references, data.cohort.sequences),
            self.inputs.columns(layout),
        )
        for training in progress(trainings, "recommended"):
            seen, new = training.seen, table[training.held_out]
            fit = fit_table(table[seen], columns, training.labels[seen], data.cohort.subjects[seen], self.coverage)
            spreads = by_part(fit.terms(table[seen]), columns, self.parts).std(axis=0)
            predictions = fit.intercept + fit.terms(new).sum(axis=1)
            yield np.column_stack([predictions, fit.half_widths[fit.lines_for(new)], np.tile(spreads, (len(new), 1))])


class Recommended(Method, frozen=True, kw_only=True):
    ridges: FusedRidges
    name = "recommended"
    main_variant = FUSED
    inner_folds = 9

    @property
    def calibration(self) -> str:
        return self.ridges.inputs.calibration

    def learners(self) -> list[Learner]:
        return [self.ridges]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        test = fold.test[0]
        spreads = test[0, 2:]
        shares = dict(zip(self.ridges.parts, spreads / spreads.sum() if spreads.any() else spreads, strict=True))
        choices = {
            f"share_{part}": float(share) for part, share in shares.items() if share or part in self.ridges.regions
        }
        return {FUSED: Variant(fold.validation[0][:, 0], test[:, 0], choices, half_width=float(test[:, 1].max()))}
