"""DeepFaceLIFT as a scikit-learn regressor of recordings."""

from collections.abc import Sequence
from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.first_level import TrainingSet, score_frames, train_first_level, training_set
from paintrace.methods.deepfacelift.second_level import STATISTICS, fit_second_level, score_statistics
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings, SecondLevelScores
from paintrace.methods.frames.checks import as_settings

_DEFAULTS = DeepFaceLIFTSettings()


class DeepFaceLIFT(RegressorMixin, BaseEstimator):
    """A network scores every frame, and a second level turns five statistics of those scores into one.

    X is a list of (frames, features) arrays. y is (recordings,), or (recordings, outputs) with the main
    label first: the network learns them all, and `predict` gives the main one.

    With `second_level_scores="held_out"`, the groups (patients) are split into `folds`, and the second
    level learns from the scores that each fold gets from a network trained on the others. "in_sample"
    uses the final network's scores of its own training frames, which is quicker but too optimistic.
    The other parameters are those of `DeepFaceLIFTSettings`.
    """

    def __init__(
        self,
        second_level: Literal["max", "gp", "svr"] = "svr",
        *,
        layers: Sequence[int] = tuple(_DEFAULTS.layers),
        dropout: float = _DEFAULTS.dropout,
        epochs: int = _DEFAULTS.epochs,
        frames_per_epoch: int = _DEFAULTS.frames_per_epoch,
        batch_size: int = _DEFAULTS.batch_size,
        learning_rate: float = _DEFAULTS.learning_rate,
        second_level_scores: SecondLevelScores = _DEFAULTS.second_level_scores,
        folds: int = 5,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.second_level = second_level
        self.layers = layers
        self.dropout = dropout
        self.epochs = epochs
        self.frames_per_epoch = frames_per_epoch
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.second_level_scores = second_level_scores
        self.folds = folds
        self.random_state = random_state

    def fit(
        self,
        X: Sequence[np.ndarray],
        y: ArrayLike,
        groups: ArrayLike | None = None,
        personal: ArrayLike | None = None,
    ) -> Self:
        """Without `groups`, each recording is its own patient. `personal` is (recordings, columns)."""
        if self.second_level not in ("max", "gp", "svr"):
            raise InputError(f"second_level must be 'max', 'gp' or 'svr', not {self.second_level!r}.")
        shared = self.get_params().keys() & DeepFaceLIFTSettings.__struct_fields__
        settings = as_settings(DeepFaceLIFTSettings, **{name: getattr(self, name) for name in shared})
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        training = training_set(X, y, personal)
        held_out = settings.second_level_scores == "held_out" and self.second_level != "max"
        splits = self._splits(groups, len(training.recordings)) if held_out else []
        self.first_level_ = train_first_level(training, settings, seed)
        self.n_features_in_ = training.recordings[0].shape[1]
        self.training_statistics_ = (
            _held_out_statistics(training, splits, settings, seed)
            if held_out
            else score_statistics(self.frame_scores(training.recordings, personal))
        )
        labels = training.labels[:, 0]
        self.second_level_ = fit_second_level(self.second_level, self.training_statistics_, labels)
        return self

    def frame_scores(self, X: Sequence[np.ndarray], personal: ArrayLike | None = None) -> list[np.ndarray]:
        """For each recording, the network's (frames, outputs) scores."""
        check_is_fitted(self)
        return score_frames(self.first_level_, X, personal)

    def predict(self, X: Sequence[np.ndarray], personal: ArrayLike | None = None) -> np.ndarray:
        """(recordings,): the main label, unclipped."""
        statistics = score_statistics(self.frame_scores(X, personal))
        return self.second_level_.predict(statistics)

    def _splits(self, groups: ArrayLike | None, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        groups = np.arange(count) if groups is None else np.asarray(groups)
        if groups.shape != (count,):
            raise InputError(f"groups must name a patient for each of {count} recordings, not {groups.shape}.")
        patients = len(np.unique(groups))
        if not isinstance(self.folds, Integral) or min(self.folds, patients) < 2:
            raise InputError(
                f"Held-out scores need at least two folds and two groups, not {self.folds!r} and {patients}. "
                "Add some, or use second_level_scores='in_sample'."
            )
        return list(GroupKFold(min(self.folds, patients)).split(groups, groups=groups))


def _held_out_statistics(
    training: TrainingSet,
    splits: list[tuple[np.ndarray, np.ndarray]],
    settings: DeepFaceLIFTSettings,
    seed: int,
) -> np.ndarray:
    statistics = np.empty((len(training.recordings), len(STATISTICS)))
    for seen, unseen in splits:
        model, held = train_first_level(training.subset(seen), settings, seed), training.subset(unseen)
        statistics[unseen] = score_statistics(score_frames(model, held.recordings, held.personal))
    return statistics
