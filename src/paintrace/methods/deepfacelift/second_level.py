"""DeepFaceLIFT's second level: from a recording's frame scores to one score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.gaussian_process import GaussianProcess, fit_gaussian_process
from paintrace.methods.deepfacelift.settings import STATISTICS, SecondLevelKind
from paintrace.methods.frames.checks import as_two_classes


def score_statistics(scores: Sequence[np.ndarray]) -> np.ndarray:
    """(recordings, 5): the STATISTICS of each recording's (frames,) scores, or of their first column."""
    main = [frames if frames.ndim == 1 else frames[:, 0] for frames in scores]
    return np.array([[each.mean(), np.median(each), each.min(), each.max(), each.var()] for each in main], np.float64)


class GreatestScore:
    """The second level `max`, which learns nothing."""

    def predict(self, statistics: np.ndarray) -> np.ndarray:
        return statistics[:, STATISTICS.index("maximum")]


@dataclass(frozen=True, eq=False)
class LearntLevel:
    scaler: StandardScaler
    model: GaussianProcess | TransformedTargetRegressor | SVC

    def predict(self, statistics: np.ndarray) -> np.ndarray:
        """(recordings,) unclipped predictions; for `binary`, decision values, above 0 for true labels."""
        inputs = self.scaler.transform(statistics)
        if isinstance(self.model, SVC):
            return self.model.decision_function(inputs)
        return self.model.predict(inputs)


def fit_second_level(kind: SecondLevelKind, statistics: np.ndarray, labels: np.ndarray) -> GreatestScore | LearntLevel:
    """Learn (recordings,) labels, booleans for `binary`, from (recordings, 5) statistics.

    Statistics and labels are standardised, so the result does not depend on their units. The support
    vector models have an RBF kernel with γ = 1/5, C = 1 and ε = 0.1, and `binary` weighs both classes equally.
    """
    if kind not in get_args(SecondLevelKind):
        raise InputError(f"The second level must be one of {get_args(SecondLevelKind)}, not {kind!r}.")
    if kind == "max":
        return GreatestScore()
    scaler = StandardScaler().fit(statistics)
    inputs = scaler.transform(statistics)
    if kind == "gp":
        return LearntLevel(scaler, fit_gaussian_process(inputs, labels))
    if kind == "svr":
        model = TransformedTargetRegressor(SVR(gamma="auto"), transformer=StandardScaler(), check_inverse=False)
        return LearntLevel(scaler, model.fit(inputs, labels))
    classifier = SVC(gamma="auto", class_weight="balanced")
    return LearntLevel(scaler, classifier.fit(inputs, as_two_classes(labels, len(inputs))))
