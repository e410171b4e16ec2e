"""Lee et al.'s DeepFaceLIFT as a method. The second level learns from the validation outputs."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.methods.base import ONE_CLASS, Fold, Learner, Method, Training, Variant
from paintrace.methods.columns import numeric_columns
from paintrace.methods.data import Data
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings

SECOND_LEVELS: dict[str, Any] = {"max": "max", "gp": "gp", "svr": "svr", "binary": "svc"}  # by variant
TRACE_POINTS = 64


class FrameNetwork(Learner, frozen=True, kw_only=True):
    """A row of outputs is a trace (times, then scores), the five statistics, and any in-sample predictions."""

    settings: DeepFaceLIFTSettings
    significant_above: float
    seed: int
    uses = "frames"

    def extra_labels(self) -> tuple[str, ...]:
        return tuple(self.settings.extra_labels)

    def seconds(self, recordings: int) -> float:
        return self.settings.epochs * self.settings.frames_per_epoch * (1.8e-5 if self.features == "mesh" else 2.4e-6)

    def megabytes(self, recordings: int, frames: float) -> float:
        return 4e-6 * recordings * frames * (3660 if self.features == "mesh" else 210)

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.deepfacelift.first_level import score_frames, train_first_level, training_set
        from paintrace.methods.deepfacelift.second_level import score_statistics
        from paintrace.methods.frames.scaling import stacked_moments

        frames = data.frames(self.features)
        moments = stacked_moments([each.values for each in frames])
        for training in progress(trainings, f"networks on {self.features}"):
            seen, held_out = training.seen, training.held_out
            personal = numeric_columns(data.cohort, self.settings.personal, seen)[:, 1:]
            labels = np.column_stack([training.labels, *(training.extra_labels[name] for name in self.extra_labels())])
            known = training_set([frames[i].values for i in seen], labels[seen], personal[seen], moments[seen])
            network = train_first_level(known, self.settings, self.seed)
            scores = score_frames(network, [frames[i].values for i in held_out], personal[held_out])
            statistics = score_statistics(scores)
            columns: list[Any] = [
                [_trace(frames[i].times, each[:, 0]) for i, each in zip(held_out, scores, strict=True)],
                statistics,
            ]
            if self.settings.second_level_scores == "in_sample":
                own = score_statistics(score_frames(network, known.recordings, known.personal))
                columns.append(self.second_levels(own, labels[seen, 0], statistics))
            yield np.hstack(columns)

    def second_levels(self, known: np.ndarray, labels: np.ndarray, statistics: np.ndarray) -> np.ndarray:
        """(rows, SECOND_LEVELS). The classifier gives NaN if all of the labels lie on one side."""
        from paintrace.methods.deepfacelift.second_level import fit_second_level

        significant, columns = labels > self.significant_above, []
        for kind in SECOND_LEVELS.values():
            if kind == "svc" and len(set(significant)) < 2:
                columns.append(np.full(len(statistics), np.nan))
            else:
                columns.append(
                    fit_second_level(kind, known, significant if kind == "svc" else labels).predict(statistics)
                )
        return np.column_stack(columns)


def _trace(times: np.ndarray, scores: np.ndarray) -> np.ndarray:
    picked = np.linspace(0, len(times) - 1, TRACE_POINTS).round().astype(int)
    return np.concatenate([times[picked], scores[picked]])


class DeepFaceLIFTMethod(Method, frozen=True, kw_only=True):
    network: FrameNetwork
    name = "deepfacelift"
    main_variant = "svr"
    inner_folds = 2

    def learners(self) -> list[Learner]:
        return [self.network]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        rows = np.vstack([fold.validation[0], fold.test[0]])
        traces, statistics, in_sample = np.hsplit(rows, [2 * TRACE_POINTS, 2 * TRACE_POINTS + 5])
        count = len(fold.labels)
        outputs = (
            in_sample if in_sample.size else self.network.second_levels(statistics[:count], fold.labels, statistics)
        )
        if np.isnan(outputs[count:]).any():
            raise InputError(ONE_CLASS.format(method="DeepFaceLIFT's classifier"))
        variants = {
            name: Variant(outputs[:count, i], outputs[count:, i], is_score=kind == "svc")
            for i, (name, kind) in enumerate(SECOND_LEVELS.items())
        }
        variants[self.main_variant].traces = traces[count:].reshape(-1, 2, TRACE_POINTS)
        return variants
