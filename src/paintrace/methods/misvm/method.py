"""Lee et al.'s MI-SVM as a method: a variant for each way of sampling bags, with C chosen on validation."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.methods.base import ONE_CLASS, Fold, Learner, Method, Training, Variant
from paintrace.methods.data import Data
from paintrace.methods.misvm.settings import BagSampling, MISVMSettings


class BagSVMs(Learner, frozen=True, kw_only=True):
    """Outputs are (rows, 1 + C, k): the bag's times, then its frames' scores. NaN pads a short bag."""

    settings: MISVMSettings
    sampling: BagSampling
    size: int
    significant_above: float
    seed: int
    uses = "frames"

    def seconds(self, recordings: int) -> float:
        return (recordings * self.size) ** 2 * (1.2e-8 if self.features == "mesh" else 4e-9)

    def megabytes(self, recordings: int, frames: float) -> float:
        values = recordings * (frames + 4 * self.size) * (3660 if self.features == "mesh" else 210)
        return 4e-6 * values + min(4e-6 * (recordings * self.size) ** 2, 2500)

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        from paintrace.methods.misvm.bags import bag_frames
        from paintrace.methods.misvm.model import fit_misvm, score_instances

        bags, times = [], []
        for name, frames in zip(data.cohort.sequences, data.frames(self.features), strict=True):
            picked = bag_frames(frames.values, self.size, self.sampling, [self.seed, zlib.crc32(name.encode())])
            bags.append(frames.values[picked])
            times.append(frames.times[picked])
        for training in progress(trainings, f"MI-SVM on {self.features}, {self.sampling} bags"):
            seen, held_out = training.seen, training.held_out
            outputs = np.full((len(held_out), 1 + len(self.settings.C), self.size), np.nan)
            significant = training.labels[seen] > self.significant_above
            if len(set(significant)) == 2:
                models = fit_misvm([bags[i] for i in seen], significant, self.settings)
                for output, i, scores in zip(
                    outputs, held_out, score_instances(models, [bags[i] for i in held_out]), strict=True
                ):
                    output[:, : len(times[i])] = np.vstack([times[i], scores])
            yield outputs


class MISVMMethod(Method, frozen=True, kw_only=True):
    bags: tuple[BagSVMs, ...]
    name = "misvm"
    inner_folds = 2

    @property
    def main_variant(self) -> str:
        return self.bags[0].sampling

    def learners(self) -> list[Learner]:
        return list(self.bags)

    def combine(self, fold: Fold) -> dict[str, Variant]:
        from sklearn.metrics import roc_auc_score

        variants = {}
        for bags, validation, test in zip(self.bags, fold.validation, fold.test, strict=True):
            if np.isnan(test).all():
                raise InputError(ONE_CLASS.format(method="MI-SVM"))
            scores, costs = np.fmax.reduce(validation[:, 1:], axis=2), bags.settings.C
            known = ~np.isnan(scores[:, 0])
            significant = fold.labels[known] > bags.significant_above
            best = len(costs) // 2  # if the validation subjects cannot tell
            if len(set(significant)) == 2:
                best = int(np.argmax([roc_auc_score(significant, column) for column in scores[known].T]))
            name = bags.sampling if bags.size == bags.settings.bag_size else f"{bags.sampling}_k{bags.size}"
            variants[name] = Variant(
                scores[:, best], np.nanmax(test[:, 1 + best], axis=1), {"C": costs[best]}, is_score=True
            )
            if name == self.main_variant:
                variants[name].traces = test[:, [0, 1 + best]]
        return variants
