"""DeepFaceLIFT's second level: from a recording's frame scores to one score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.gaussian_process import fit_gaussian_process
from paintrace.methods.frames.checks import as_two_classes

SecondLevelKind = Literal["max", "gp", "svr", "svc"]
STATISTICS: dict[str, Callable[[np.ndarray], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "minimum": np.min,
    "maximum": np.max,
    "variance": np.var,
}


def score_statistics(scores: Sequence[np.ndarray]) -> np.ndarray:
    """(recordings, 5): the STATISTICS of each recording's (frames,) scores, or of their first column."""
    main = [frames if frames.ndim == 1 else frames[:, 0] for frames in scores]
    return np.array([[statistic(frames) for statistic in STATISTICS.values()] for frames in main], np.float64)


@dataclass(frozen=True, eq=False)
class SecondLevel:
    kind: SecondLevelKind
    scaler: Any = None
    model: Any = None

    def predict(self, statistics: np.ndarray) -> np.ndarray:
        """(recordings,) unclipped predictions; for `svc`, decision values, above 0 for true labels."""
        if self.kind == "max":
            return statistics[:, list(STATISTICS).index("maximum")]
        inputs = self.scaler.transform(statistics)
        return self.model.decision_function(inputs) if self.kind == "svc" else self.model.predict(inputs)


def fit_second_level(kind: SecondLevelKind, statistics: np.ndarray, labels: np.ndarray) -> SecondLevel:
    """Learn (recordings,) labels, booleans for `svc`, from (recordings, 5) statistics.

    Statistics and labels are standardised, so the result does not depend on their units. The support
    vector models have an RBF kernel with γ = 1/5, C = 1 and ε = 0.1, and `svc` weighs both classes equally.
    """
    if kind not in get_args(SecondLevelKind):
        raise InputError(f"The second level must be one of {get_args(SecondLevelKind)}, not {kind!r}.")
    if kind == "max":
        return SecondLevel(kind)
    scaler = StandardScaler().fit(statistics)
    inputs = scaler.transform(statistics)
    if kind == "gp":
        return SecondLevel(kind, scaler, fit_gaussian_process(inputs, labels))
    if kind == "svr":
        model = TransformedTargetRegressor(SVR(gamma="auto"), transformer=StandardScaler(), check_inverse=False)
        return SecondLevel(kind, scaler, model.fit(inputs, labels))
    classifier = SVC(gamma="auto", class_weight="balanced")
    return SecondLevel(kind, scaler, classifier.fit(inputs, as_two_classes(labels, len(inputs))))
