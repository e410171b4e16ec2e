"""DeepFaceLIFT as a scikit-learn regressor of recordings."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import ClassVar, Literal, Self, get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.first_level import TrainingSet, training_set
from paintrace.methods.deepfacelift.model import fit_network
from paintrace.methods.deepfacelift.second_level import fit_second_level
from paintrace.methods.deepfacelift.settings import STATISTICS, DeepFaceLIFTSettings, SecondLevelScores
from paintrace.methods.frames.checks import as_columns, as_settings

Regressor = Literal["max", "gp", "svr"]
Splits = list[tuple[np.ndarray, np.ndarray]]  # each fold's seen and held-out recordings
_DEFAULTS = DeepFaceLIFTSettings()


class DeepFaceLIFT(RegressorMixin, BaseEstimator):
    """Estimate a recording's label from its frames, in two levels.

    The first level is a network that scores every frame, trained on frames that carry their recording's label. The
    second turns the mean, median, minimum, maximum and variance of a recording's frame scores into one estimate.

    Parameters
    ----------
    second_level : {"max", "gp", "svr"}, default="svr"
        The greatest frame score, a Gaussian process, or a support vector regressor.
    layers : sequence of int, default=(300, 100, 10, 100)
        The widths of the hidden ReLU layers.
    dropout : float, default=0.5
        The share of units dropped after the second and third hidden layers.
    epochs : int, default=100
        How many times training frames are drawn.
    frames_per_epoch : int, default=6000
        How many frames are drawn each time.
    batch_size : int, default=300
        Frames in one step of Adam.
    learning_rate : float, default=0.001
        Adam's step size.
    second_level_scores : {"held_out", "in_sample"}, default="held_out"
        What the second level learns from. "held_out" splits the subjects into folds, and scores each fold by a
        network trained on the others. "in_sample" takes the final network's scores of its own training frames,
        which is quicker, but those scores are too good.
    folds : int, default=5
        The number of those folds, if there are as many subjects.
    random_state : int, RandomState or None, default=0
        Seeds the first weights, the frames drawn and the dropout.

    Attributes
    ----------
    n_features_in_ : int
        The number of features of a frame.
    training_statistics_ : ndarray, shape (n_recordings, 5)
        What the second level learnt from.

    Notes
    -----
    `cross_val_score` gives its `groups` to the splitter alone, so pass ``params={"groups": subjects}`` as well. With
    scikit-learn's metadata routing on, `params` alone serves both, and may also hold `personal`.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.model_selection import GroupKFold, cross_val_score
    >>> from paintrace import DeepFaceLIFT
    >>> rng = np.random.default_rng(0)
    >>> labels, subjects = rng.uniform(0, 10, 40), np.arange(40) // 4
    >>> X = [rng.normal([label, 0, 0], 0.5, (20, 3)) for label in labels]
    >>> model = DeepFaceLIFT(layers=[32], epochs=5, folds=2).fit(X, labels, groups=subjects)
    >>> model.predict(X[:3]).shape, model.frame_scores(X)[0].shape
    ((3,), (20, 1))
    >>> scores = cross_val_score(model, X, labels, cv=GroupKFold(2), groups=subjects, params={"groups": subjects})
    >>> bool(scores.mean() > 0.5)
    True
    """

    # With metadata routing on, these arrive without a call of `set_fit_request` and the like.
    __metadata_request__fit: ClassVar = {"groups": True, "personal": True}
    __metadata_request__predict: ClassVar = {"personal": True}
    __metadata_request__score: ClassVar = {"personal": True}

    def __init__(
        self,
        second_level: Regressor = "svr",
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
        self, X: Iterable[ArrayLike], y: ArrayLike, groups: ArrayLike | None = None, personal: ArrayLike | None = None
    ) -> Self:
        """Train both levels.

        Parameters
        ----------
        X : list of ndarray, each of shape (n_frames, n_features)
            The recordings, of any lengths.
        y : array-like, shape (n_recordings,) or (n_recordings, n_outputs)
            The main label, and then any extra labels, which only the network learns. Those may be NaN.
        groups : array-like, shape (n_recordings,), optional
            Each recording's subject. Without it, each recording counts as a subject.
        personal : array-like, shape (n_recordings,) or (n_recordings, n_columns), optional
            Numbers that join every frame's features, such as age.

        Returns
        -------
        self : DeepFaceLIFT
        """
        settings = self._settings()
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        training = training_set(X, y, personal)
        # Made first, so that wrong groups are refused before any training.
        splits = self._splits(groups, len(training.recordings)) if settings.second_level_scores == "held_out" else []
        network = fit_network(training, settings, seed)
        statistics = network.in_sample_statistics
        if statistics is None:
            statistics = _held_out_statistics(training, splits, settings, seed)
        self.second_level_ = fit_second_level(self.second_level, statistics, training.labels[:, 0])
        self.network_ = network
        self.training_statistics_ = statistics
        self.n_features_in_ = training.recordings[0].shape[1]
        return self

    def predict(self, X: Iterable[ArrayLike], personal: ArrayLike | None = None) -> np.ndarray:
        """Estimate the main label. `X` and `personal` are as in `fit`.

        Returns
        -------
        estimates : ndarray, shape (n_recordings,)
            In the label's units, and not clipped to its range.
        """
        check_is_fitted(self)
        _, statistics = self.network_.scores(X, personal)
        return self.second_level_.predict(statistics)

    def frame_scores(self, X: Iterable[ArrayLike], personal: ArrayLike | None = None) -> list[np.ndarray]:
        """Score every frame. `X` and `personal` are as in `fit`.

        Returns
        -------
        scores : list of ndarray, each of shape (n_frames, n_outputs)
            The network's estimates of all labels, in their units.
        """
        check_is_fitted(self)
        frame_scores, _ = self.network_.scores(X, personal)
        return frame_scores

    def score(
        self,
        X: Iterable[ArrayLike],
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        personal: ArrayLike | None = None,
    ) -> float:
        """R² of the main label, with a `sample_weight` for each recording. The other arguments are as in `fit`."""
        estimates = self.predict(X, personal)
        labels = as_columns(y, len(estimates), "The labels")
        return float(r2_score(labels[:, 0], estimates, sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags

    def _settings(self) -> DeepFaceLIFTSettings:
        if self.second_level not in get_args(Regressor):
            raise InputError(f"second_level must be 'max', 'gp' or 'svr', not {self.second_level!r}.")
        shared = {name: value for name, value in self.get_params().items() if hasattr(_DEFAULTS, name)}
        settings = as_settings(DeepFaceLIFTSettings, **shared)
        if self.second_level == "max":  # it learns nothing, so it needs no folds
            return replace(settings, second_level_scores="in_sample")
        return settings

    def _splits(self, groups: ArrayLike | None, count: int) -> Splits:
        groups = np.arange(count) if groups is None else np.asarray(groups)
        if groups.shape != (count,):
            raise InputError(f"groups must name a subject for each of {count} recordings, not {groups.shape}.")
        subjects = len(np.unique(groups))
        if not isinstance(self.folds, Integral) or min(self.folds, subjects) < 2:
            raise InputError(
                f"Held-out scores need at least two folds and two groups, not {self.folds!r} and {subjects}. "
                "Add some, or use second_level_scores='in_sample'."
            )
        return list(GroupKFold(min(self.folds, subjects)).split(groups, groups=groups))


def _held_out_statistics(
    training: TrainingSet, splits: Splits, settings: DeepFaceLIFTSettings, seed: int
) -> np.ndarray:
    statistics = np.empty((len(training.recordings), len(STATISTICS)))
    for seen, held_out in splits:
        network, unseen = fit_network(training.subset(seen), settings, seed), training.subset(held_out)
        _, statistics[held_out] = network.scores(unseen.recordings, unseen.personal)
    return statistics
