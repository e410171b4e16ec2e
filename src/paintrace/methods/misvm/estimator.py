"""MI-SVM as a scikit-learn classifier of bags."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_settings
from paintrace.methods.misvm.model import fit_misvm, score_instances
from paintrace.methods.misvm.settings import BagKernel, MISVMSettings

_DEFAULTS = MISVMSettings()


class MISVM(ClassifierMixin, BaseEstimator):
    """A support vector machine for bags of instances, with one slack per bag.

    X is a list of (instances, features) arrays, and y has two classes. A bag belongs to the greater,
    `classes_[1]`, if any of its instances does. Features are standardised on the training instances.
    `kernel` is "rbf" or "linear"; without `gamma`, γ = 1 / features. The search starts from the positive
    bags' means and, with `second_start`, also from their outermost instances, in case that stalls.
    """

    def __init__(
        self,
        kernel: BagKernel = _DEFAULTS.kernel,
        C: float = 1.0,
        gamma: float | None = _DEFAULTS.gamma,
        second_start: bool = _DEFAULTS.second_start,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.second_start = second_start

    def fit(self, X: Sequence[np.ndarray], y: ArrayLike) -> Self:
        settings = as_settings(MISVMSettings, **(self.get_params() | {"C": [self.C]}))
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) > 2 or (classes != classes).any():
            raise InputError(f"MI-SVM needs two classes and no missing label, but y has {classes.tolist()}.")
        self.models_ = fit_misvm(X, codes, settings)
        self.classes_ = classes
        self.n_features_in_ = self.models_.vectors.shape[1]
        return self

    def instance_scores(self, X: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each bag, the (instances,) decision values."""
        check_is_fitted(self)
        return [scores[0] for scores in score_instances(self.models_, X)]

    def decision_function(self, X: Sequence[np.ndarray]) -> np.ndarray:
        """(bags,): the best instance's decision value, above 0 for `classes_[1]`."""
        return np.array([scores.max() for scores in self.instance_scores(X)])

    def predict(self, X: Sequence[np.ndarray]) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]
