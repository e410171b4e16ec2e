"""MI-SVM as a scikit-learn classifier of bags."""

from collections.abc import Iterable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_settings
from paintrace.methods.misvm.model import fit_misvm, score_instances
from paintrace.methods.misvm.settings import BagKernel, MISVMSettings

_DEFAULTS = MISVMSettings()


class MISVM(ClassifierMixin, BaseEstimator):
    """A support vector machine for bags of instances, with one slack for each bag.

    A bag scores as its best instance does, so it belongs to the greater class, ``classes_[1]``, if any of its
    instances does. This is MI-SVM of Andrews, Tsochantaridis and Hofmann. Features are standardised on the training
    instances.

    Parameters
    ----------
    kernel : {"rbf", "linear"}, default="rbf"
        The kernel between standardised instances.
    C : float, default=1.0
        The cost of a bag's slack.
    gamma : float, optional
        γ in the RBF kernel exp(−γ‖x − y‖²). Without it, 1 / n_features.
    second_start : bool, default=True
        Start the search from each positive bag's outermost instance as well as from its mean, and keep that fit if
        its objective is a quarter lower. False is the published algorithm, which often stalls.

    Attributes
    ----------
    classes_ : ndarray, shape (2,)
        The two labels, in order.
    n_features_in_ : int
        The number of features of an instance.

    Examples
    --------
    Instance 2 of each painful bag stands out, and the model finds it:

    >>> import numpy as np
    >>> from paintrace import MISVM
    >>> bags = np.random.default_rng(0).standard_normal((20, 5, 3))
    >>> bags[10:, 2] += 5
    >>> model = MISVM(C=10).fit(bags, ["calm"] * 10 + ["pain"] * 10)
    >>> model.predict([bags[0], bags[10]]).tolist()
    ['calm', 'pain']
    >>> int(model.instance_scores(bags)[10].argmax())
    2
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

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike) -> Self:
        """Find the instance that stands for each positive bag, and the SVM on those and all negative instances.

        Parameters
        ----------
        X : list of ndarray, each of shape (n_instances, n_features)
            The bags, of any sizes.
        y : array-like, shape (n_bags,)
            Each bag's class, one of any two labels.

        Returns
        -------
        self : MISVM
        """
        settings = as_settings(MISVMSettings, **(self.get_params() | {"C": [self.C]}))
        classes, codes = _classes_and_codes(y)
        self.models_ = fit_misvm(X, codes, settings)
        self.classes_ = classes
        self.n_features_in_ = self.models_.vectors.shape[1]
        return self

    def instance_scores(self, X: Iterable[ArrayLike]) -> list[np.ndarray]:
        """Score every instance. `X` is as in `fit`.

        Returns
        -------
        scores : list of ndarray, each of shape (n_instances,)
            Decision values, above 0 for ``classes_[1]``.
        """
        check_is_fitted(self)
        return [scores[0] for scores in score_instances(self.models_, X)]

    def decision_function(self, X: Iterable[ArrayLike]) -> np.ndarray:
        """Score each bag by its best instance. `X` is as in `fit`.

        Returns
        -------
        scores : ndarray, shape (n_bags,)
            Decision values, above 0 for ``classes_[1]``.
        """
        return np.array([scores.max() for scores in self.instance_scores(X)])

    def predict(self, X: Iterable[ArrayLike]) -> np.ndarray:
        """Classify each bag. `X` is as in `fit`.

        Returns
        -------
        labels : ndarray, shape (n_bags,)
            Members of `classes_`.
        """
        codes = np.where(self.decision_function(X) > 0, 1, 0)
        return self.classes_[codes]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.classifier_tags.multi_class = False
        return tags


def _classes_and_codes(y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in order, and each bag's position among them."""
    if np.any(pd.isna(np.asarray(y, object))):
        raise InputError("A label in y is missing. Leave its bag out.")
    classes, codes = np.unique(np.asarray(y), return_inverse=True)
    if len(classes) > 2:
        raise InputError(
            f"Only binary classification is supported. MI-SVM needs two classes, but y has {len(classes)}: "
            "cut a continuous label at a threshold, or use sklearn.multiclass.OneVsRestClassifier."
        )
    return classes, codes
