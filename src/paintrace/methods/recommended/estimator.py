"""The recommended model as a scikit-learn regressor of recordings."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError, some_of
from paintrace.evaluation.cohort import to_model_scale
from paintrace.methods.frames.checks import as_settings
from paintrace.methods.recommended.about import About, in_form_of
from paintrace.methods.recommended.action_model import VERSION, Labelled, train_model
from paintrace.methods.recommended.inputs import Inputs
from paintrace.methods.recommended.model import blamed, subjects_of
from paintrace.methods.recommended.settings import RecommendedSettings
from paintrace.methods.recommended.windows import require_enough_frames
from paintrace.recordings.forms import dimensions_of
from paintrace.recordings.from_arrays import recordings_of
from paintrace.recordings.recording import Recording
from paintrace.study.data import Reading
from paintrace.trajectories.description import Description, describe

Recordings = Sequence[Recording | np.ndarray]


class RecommendedRegressor(RegressorMixin, BaseEstimator):
    """Ridge regressions on blocks of facial actions, fused on held-out subjects.

    It makes the same fit as a study's `recommended` method. Each item of X is a `Recording`, or an array: points shaped
    (frames, landmarks, 2 or 3), or (frames, 52) blendshapes. A frame of NaN marks a tracking gap.

    Parameters
    ----------
    calibration : {"none", "subject"}, default="none"
        With "subject", each recording is measured from the mean of that person's recordings in the same call, so
        `predict` needs `groups` too.
    scale : (float, float), default=(0, 10)
        The least and greatest possible label. Predictions are clipped to it.
    fps : float, default=30
        The frame rate of arrays. A `Recording` has its own.
    use_length : bool, default=False
        Let the model see how long each recording is.
    coverage : float, default=0.9
        The share of labels that the saved model's intervals should hold.

    Attributes
    ----------
    model_ : Model
        As `load_model` gives it. ``model_.save(path)`` writes a file for `paintrace predict`.

    Notes
    -----
    `cross_val_score` gives its `groups` to the splitter alone, so pass ``params={"groups": subjects}`` as well. With
    scikit-learn's metadata routing on, `params` alone serves the splitter, `fit` and `score`.

    Examples
    --------
    >>> from sklearn.model_selection import GroupKFold, cross_val_score
    >>> from paintrace.simulate import simulate_cohort
    >>> cohort = simulate_cohort(subjects=6, sequences=4, frames=40)
    >>> X, y, subjects = cohort.recordings, cohort.labels, cohort.subjects
    >>> RecommendedRegressor().fit(X, y, groups=subjects).predict(X[:3]).shape
    (3,)
    >>> folds = GroupKFold(2)
    >>> cross_val_score(RecommendedRegressor(), X, y, cv=folds, groups=subjects, params={"groups": subjects}).shape
    (2,)
    """

    # With metadata routing on, `groups` arrives without a call of `set_fit_request` and the like.
    __metadata_request__fit: ClassVar = {"groups": True}
    __metadata_request__predict: ClassVar = {"groups": True}
    __metadata_request__score: ClassVar = {"groups": True}

    def __init__(
        self,
        calibration: Literal["none", "subject"] = "none",
        *,
        scale: tuple[float, float] = (0, 10),
        fps: float = 30,
        use_length: bool = False,
        coverage: float = 0.9,
    ) -> None:
        self.calibration = calibration
        self.scale = scale
        self.fps = fps
        self.use_length = use_length
        self.coverage = coverage

    def fit(self, X: Recordings, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from recordings and their labels. Without `groups`, each recording counts as a person."""
        settings = as_settings(RecommendedSettings, use_length=self.use_length, coverage=self.coverage)
        if self.calibration not in ("none", "subject") or (self.calibration == "subject" and groups is None):
            raise InputError('`calibration` must be "none", or "subject" with `groups` given to `fit`.')
        labels, (least, greatest) = np.asarray(y, float), map(float, self.scale)
        if labels.shape != (len(X),) or not (least < greatest and np.all((labels >= least) & (labels <= greatest))):
            raise InputError(f"y must hold a label within `scale`, {self.scale}, for each of {len(X)} recordings.")
        if len(X) < 2:
            raise InputError("`fit` needs at least two recordings.")
        recordings, subjects = recordings_of(X, self.fps), subjects_of(groups, len(X))
        if len({recording.timed for recording in recordings}) > 1:
            raise InputError("Some recordings have no times, so their frame rate is a guess. Read them with `fps`.")
        about = About(
            paintrace_model=VERSION,
            layout=recordings[0].layout.name,
            dimensions=dimensions_of(recordings[0]),
            regions=None,
            reading=Reading(),
            label="label",
            scale=(least, greatest),
            coverage=settings.coverage,
            simulated=False,
        )
        names = [f"X[{number}]" for number in range(len(X))]
        by_subject: dict[object, dict[str, Description]] = {}
        for name, subject, recording in zip(names, subjects, recordings, strict=True):
            with blamed(name):
                require_enough_frames(recording)
                by_subject.setdefault(subject, {})[name] = describe(in_form_of(about, recording))
        alone = [str(subject) for subject, own in by_subject.items() if len(own) == 1]
        if self.calibration == "subject" and alone:
            raise InputError(f"`subject` calibration would compare one recording with itself, for {some_of(alone)}.")
        inputs = Inputs(calibration=self.calibration, use_length=settings.use_length)
        labelled = Labelled(names, subjects, to_model_scale(labels, about.scale))
        self.model_ = train_model(about, inputs, list(by_subject.values()), (), labelled)
        return self

    def predict(self, X: Recordings, groups: ArrayLike | None = None) -> np.ndarray:
        """Scores within `scale`, shaped (n_recordings,). A very long recording gets that of its highest window."""
        check_is_fitted(self)
        return self.model_.predict(recordings_of(X, self.fps), groups)

    def score(
        self, X: Recordings, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> float:
        """R² of the predictions."""
        return float(r2_score(y, self.predict(X, groups), sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags
