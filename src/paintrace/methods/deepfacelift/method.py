"""Lee et al.'s DeepFaceLIFT as a method. The second level learns from the validation outputs."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.methods.base import ONE_CLASS, Fold, Learner, Method, Training, Variant
from paintrace.methods.columns import numeric_columns
from paintrace.methods.data import Data
from paintrace.methods.deepfacelift.settings import STATISTICS, DeepFaceLIFTSettings, SecondLevelKind
from paintrace.methods.frames.checks import has_both_classes
from paintrace.methods.frames.features import frame_megabytes
from paintrace.methods.frames.subject import open_all

SECOND_LEVELS: tuple[SecondLevelKind, ...] = get_args(SecondLevelKind)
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
        each_frame = 5e-5 if self.features == "mesh" else 6e-6
        return self.settings.epochs * self.settings.frames_per_epoch * each_frame

    def megabytes(self, recordings: int, frames: float) -> float:
        return recordings * frames * frame_megabytes(self.features)

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.deepfacelift.first_level import training_set
        from paintrace.methods.deepfacelift.model import fit_network
        from paintrace.methods.frames.scaling import stacked_moments

        stored = data.frames(self.features)
        recordings = open_all(stored)
        moments = stacked_moments(recordings)
        for training in progress(trainings, f"networks on {self.features}"):
            seen, held_out = training.seen, training.held_out
            personal = numeric_columns(data.cohort, self.settings.personal, seen)[:, 1:]
            labels = np.column_stack([training.labels, *(training.extra_labels[name] for name in self.extra_labels())])
            known = training_set([recordings[i] for i in seen], labels[seen], personal[seen], moments[seen])
            network = fit_network(known, self.settings, self.seed)
            frame_scores, statistics = network.scores([recordings[i] for i in held_out], personal[held_out])
            traces = [_trace(stored[i].times, scores[:, 0]) for i, scores in zip(held_out, frame_scores, strict=True)]
            columns = [np.array(traces), statistics]
            if network.in_sample_statistics is not None:
                columns.append(self.second_levels(network.in_sample_statistics, training.labels[seen], statistics))
            yield np.hstack(columns)

    def second_levels(self, known: np.ndarray, labels: np.ndarray, statistics: np.ndarray) -> np.ndarray:
        """(rows, SECOND_LEVELS) for `statistics`, learnt from the `known` statistics and their labels.

        `binary` gives NaN if all of the labels lie on one side.
        """
        from paintrace.methods.deepfacelift.second_level import fit_second_level

        significant = labels > self.significant_above
        predictions = np.full((len(statistics), len(SECOND_LEVELS)), np.nan)
        for column, kind in enumerate(SECOND_LEVELS):
            if kind != "binary":
                predictions[:, column] = fit_second_level(kind, known, labels).predict(statistics)
            elif has_both_classes(significant):
                predictions[:, column] = fit_second_level(kind, known, significant).predict(statistics)
        return predictions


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
        validation, test = slice(len(fold.labels)), slice(len(fold.labels), None)
        traces, statistics, in_sample = np.hsplit(rows, np.cumsum([2 * TRACE_POINTS, len(STATISTICS)]))
        if self.network.settings.second_level_scores == "in_sample":
            predictions = in_sample
        else:
            predictions = self.network.second_levels(statistics[validation], fold.labels, statistics)
        if np.isnan(predictions[test]).any():
            raise InputError(ONE_CLASS.format(method="DeepFaceLIFT's classifier"))
        variants: dict[str, Variant] = {
            kind: Variant(column[validation], column[test], is_score=kind == "binary")
            for kind, column in zip(SECOND_LEVELS, predictions.T, strict=True)
        }
        variants[self.main_variant].traces = traces[test].reshape(-1, 2, TRACE_POINTS)
        return variants
