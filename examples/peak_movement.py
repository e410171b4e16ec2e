"""A method of one's own. Put this file beside a study, and add `peak_movement:PeakMovement` to its `methods`."""

from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def peak_movement(face: np.ndarray) -> np.ndarray:
    """For (frames, points, d): how far each distance between neighbouring points strays from its median."""
    gaps = np.linalg.norm(np.diff(face, axis=1), axis=2)
    return (np.quantile(gaps, [0.05, 0.95], axis=0) - np.median(gaps, axis=0)).ravel()


class PeakMovement(RegressorMixin, BaseEstimator):
    grid: ClassVar = {"alpha": [10, 100, 1000]}  # each fold chooses on its validation subjects

    def __init__(self, alpha: float = 100) -> None:
        self.alpha = alpha

    def fit(self, X: list[np.ndarray], y: np.ndarray) -> Self:
        self.model_ = make_pipeline(StandardScaler(), Ridge(self.alpha))
        self.model_.fit([peak_movement(face) for face in X], y)
        return self

    def predict(self, X: list[np.ndarray]) -> np.ndarray:
        return self.model_.predict([peak_movement(face) for face in X])
