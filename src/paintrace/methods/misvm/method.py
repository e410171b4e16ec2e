"""Lee et al.'s MI-SVM as a method: a variant for each way of sampling bags, with C chosen on validation."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.methods.base import ONE_CLASS, Fold, Learner, Method, Training, Variant
from paintrace.methods.data import Data
from paintrace.methods.frames.checks import has_both_classes
from paintrace.methods.frames.features import frame_megabytes
from paintrace.methods.misvm.settings import MOST_KERNEL_BYTES, BagSampling, MISVMSettings


class BagSVMs(Learner, frozen=True, kw_only=True):
    """Outputs are (rows, 1 + C, k): the bag's times, then its frames' scores. NaN pads a short bag."""

    settings: MISVMSettings
    sampling: BagSampling
    size: int
    significant_above: float
    seed: int
    uses = "frames"

    def seconds(self, recordings: int) -> float:
        each_pair = 2.5e-8 if self.features == "mesh" else 5e-9
        return (recordings * self.size) ** 2 * each_pair

    def megabytes(self, recordings: int, frames: float) -> float:
        instances = recordings * self.size
        # Instances are held as they are, standardised, and as support vectors. Clustering holds one recording.
        frames_held = 3 * instances + 5 * frames
        kernel_bytes = 0.75 * 4 * instances**2  # usually under two thirds of its rows are computed
        return frames_held * frame_megabytes(self.features) + min(kernel_bytes, MOST_KERNEL_BYTES) / 1e6

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.misvm.model import fit_misvm, score_instances

        bags, times = self._bags_and_times(data)
        for training in progress(trainings, f"MI-SVM on {self.features}, {self.sampling} bags"):
            seen, held_out = training.seen, training.held_out
            outputs = np.full((len(held_out), 1 + len(self.settings.C), self.size), np.nan)
            significant = training.labels[seen] > self.significant_above
            if has_both_classes(significant):
                models = fit_misvm([bags[i] for i in seen], significant, self.settings)
                instance_scores = score_instances(models, [bags[i] for i in held_out])
                for output, i, scores in zip(outputs, held_out, instance_scores, strict=True):
                    output[:, : len(times[i])] = np.vstack([times[i], scores])
            yield outputs

    def _bags_and_times(self, data: Data) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """One recording is open at a time, and only its bag is kept."""
        from paintrace.methods.misvm.bags import bag_frames

        bags, times = [], []
        for sequence, stored in zip(data.cohort.sequences, data.frames(self.features), strict=True):
            frames = stored.mapped()
            picked = bag_frames(frames, self.size, self.sampling, seed=[self.seed, zlib.crc32(sequence.encode())])
            bags.append(frames[picked])
            times.append(stored.times[picked])
        return bags, times

    @property
    def variant(self) -> str:
        if self.size == self.settings.bag_size:
            return self.sampling
        return f"{self.sampling}_k{self.size}"


class MISVMMethod(Method, frozen=True, kw_only=True):
    svms: tuple[BagSVMs, ...]
    name = "misvm"
    inner_folds = 2

    @property
    def main_variant(self) -> str:
        return self.svms[0].variant

    def learners(self) -> list[Learner]:
        return list(self.svms)

    def combine(self, fold: Fold) -> dict[str, Variant]:
        variants = {}
        for svms, validation, test in zip(self.svms, fold.validation, fold.test, strict=True):
            if np.isnan(test).all():
                raise InputError(ONE_CLASS.format(method="MI-SVM"))
            validation_scores, test_scores = _bag_scores(validation), _bag_scores(test)
            best = _greatest_auc(validation_scores, fold.labels > svms.significant_above)
            choices = {"C": svms.settings.C[best]}
            variant = Variant(validation_scores[:, best], test_scores[:, best], choices, is_score=True)
            if svms.variant == self.main_variant:
                variant.traces = test[:, [0, 1 + best]]
            variants[svms.variant] = variant
        return variants


def _bag_scores(outputs: np.ndarray) -> np.ndarray:
    """(rows, C): each bag's best frame score; NaN for a fit that had only one class."""
    return np.fmax.reduce(outputs[:, 1:], axis=2)


def _greatest_auc(scores: np.ndarray, significant: np.ndarray) -> int:
    """The best column of (rows, C) scores, or the middle one if these rows cannot tell."""
    from sklearn.metrics import roc_auc_score

    scored = ~np.isnan(scores[:, 0])
    if not has_both_classes(significant[scored]):
        return scores.shape[1] // 2
    return int(np.argmax([roc_auc_score(significant[scored], column) for column in scores[scored].T]))
