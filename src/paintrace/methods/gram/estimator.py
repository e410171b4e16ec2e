"""Szczapa et al.'s method as a scikit-learn regressor of recordings."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.evaluation.cohort import to_model_scale, to_study_scale
from paintrace.methods.frames.checks import as_settings
from paintrace.methods.gram.channels import compare
from paintrace.methods.gram.fit import fit_svrs, held_out_outputs, kernels_of
from paintrace.methods.gram.late_fusion import best_weights, fuse
from paintrace.methods.gram.method import EARLY, LATE
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA, Fusion, GramSettings, step_of
from paintrace.recordings.from_arrays import recordings_of
from paintrace.recordings.recording import Recording
from paintrace.trajectories.faces import LEAST_FRAMES, face_of, has_velocity
from paintrace.trajectories.regions import used_points
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, Channel, GramSpec

VALIDATION_FOLDS = 5


class GramGAKRegressor(RegressorMixin, BaseEstimator):
    """An SVR on the global alignment kernel between Gram trajectories (Szczapa et al.).

    Each item of X is a `Recording`, or an array in any one unit: (frames, landmarks, 2 or 3) in a known layout, or
    (frames, 52) blendshapes. A frame with a NaN is a tracking gap, and no velocity is taken across a gap.

    Parameters
    ----------
    fusion : {"late_fusion", "early_fusion", "product", "whole_face"}, default="late_fusion"
        How the regions combine: an SVR for each and a weighted sum (eq. 14), the mean of their kernels (eq. 13), the
        sum of their frame costs (eq. 12), or no regions at all.
    smoothing : float or None, default=100
        λ of the smoothing spline. A large one smooths little, and None not at all.
    sigma : float, default=0.7
        Width σ of the frame kernel, for faces at unit size.
    sampling : float, default=0.5
        Share of the frames that are kept: 1, 0.5, 0.33, 0.25, ...
    C : float, default=10
        The SVR's penalty.
    epsilon : float, default=0.1
        The SVR's tube, on labels mapped to 0–10.
    scale : tuple of float, default=(0, 10)
        The least and the greatest label. Predictions are clipped to it.
    threads : int, default=1
        How many cores compute the kernels.

    Attributes
    ----------
    weights_ : ndarray of shape (n_kernels,)
        Late fusion's weight for each region. The other fusions have one kernel, of weight 1.

    Examples
    --------
    Late fusion chooses its weights on folds of the subjects, so `fit` needs the `groups` as much as the splitter does.

    >>> from sklearn.model_selection import GroupKFold, cross_val_score
    >>> from paintrace import GramGAKRegressor
    >>> from paintrace.simulate import simulate_cohort
    >>> cohort = simulate_cohort(subjects=4, sequences=3, frames=20)
    >>> X, y, subjects = cohort.recordings, cohort.labels, cohort.subjects
    >>> GramGAKRegressor().fit(X[3:], y[3:], groups=subjects[3:]).predict(X[:3]).shape
    (3,)
    >>> cross_val_score(GramGAKRegressor(), X, y, cv=GroupKFold(2), groups=subjects, params={"groups": subjects}).shape
    (2,)
    """

    __metadata_request__fit: ClassVar = {"groups": True}  # with metadata routing on, they come unasked

    def __init__(
        self,
        fusion: Fusion = "late_fusion",
        *,
        smoothing: float | None = PAPER_LAMBDA,
        sigma: float = PAPER_SIGMA,
        sampling: float = PAPER_SAMPLING,
        C: float = 10.0,
        epsilon: float = 0.1,
        scale: tuple[float, float] = (0, 10),
        threads: int = 1,
    ) -> None:
        self.fusion = fusion
        self.smoothing = smoothing
        self.sigma = sigma
        self.sampling = sampling
        self.C = C
        self.epsilon = epsilon
        self.scale = scale
        self.threads = threads

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def fit(self, X: Sequence[Recording | ArrayLike], y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the SVRs, and late fusion's weights.

        Parameters
        ----------
        X : sequence of Recording or array-like, of length n_recordings
        y : array-like of shape (n_recordings,)
            Labels within `scale`.
        groups : array-like of shape (n_recordings,), default=None
            Each recording's subject. Without it, each recording counts as a subject of its own.
        """
        grid = {"lambda": [self.smoothing], "sigma": [self.sigma], "sampling": [self.sampling], "C": [self.C]}
        as_settings(GramSettings, **grid, fusions=[self.fusion], epsilon=self.epsilon)
        labels = np.asarray(y, float)
        if labels.shape != (len(X),) or not np.all((labels >= self.scale[0]) & (labels <= self.scale[1])):
            raise InputError(f"y must hold a label within `scale`, {self.scale}, for each of {len(X)} recordings.")
        labels = to_model_scale(labels, self.scale)
        self.kind_, channels = self._channels(X)
        self.known_, distances = zip(*(compare(channel, self.sigma, self.threads) for channel in channels), strict=True)
        kernels = self._kernels(distances)
        self.weights_ = self._late_weights(kernels, labels, groups) if self.fusion == LATE else np.ones(1)
        self.svrs_ = fit_svrs(kernels, labels, self.C, self.epsilon)
        return self

    def predict(self, X: Sequence[Recording | ArrayLike]) -> np.ndarray:
        """Labels within `scale`, shaped (n_recordings,), for recordings of the kind that `fit` was given."""
        check_is_fitted(self, "svrs_")
        kind, channels = self._channels(X)
        if kind != self.kind_:
            raise InputError(f"The model was fitted on {self.kind_}, not {kind}.")
        distances = (known.distances_from(new, self.threads) for known, new in zip(self.known_, channels, strict=True))
        return to_study_scale(fuse(self.svrs_.outputs(self._kernels(distances)), self.weights_), self.scale)

    def _channels(self, X: Sequence[Recording | ArrayLike]) -> tuple[str, Iterable[Channel]]:
        """What kind of recordings these are, and the input of each kernel."""
        recordings, step = recordings_of(X, fps=1), step_of(self.sampling)  # the method counts frames, not seconds
        kinds = set(map(_kind_of, recordings))
        if len(kinds) != 1:
            raise InputError(f"X must hold like recordings, but has {' and '.join(sorted(kinds)) or 'none'}.")
        for i, recording in enumerate(recordings):
            if has_velocity(recording.stretches, step).sum() < LEAST_FRAMES:
                needed = LEAST_FRAMES * step + 1
                raise InputError(f"X[{i}] is too short: at this sampling it needs {needed} tracked frames in a row.")
        indices, layout = used_points(recordings[0].layout)
        names = {WHOLE_FACE: (WHOLE_FACE,), PRODUCT: (*layout.regions, PRODUCT)}.get(self.fusion, tuple(layout.regions))
        spec = GramSpec(features="", channels=names, sigmas=(self.sigma,), step=step, smoothing=self.smoothing)
        return kinds.pop(), spec.channels_of_faces([face_of(recording, indices) for recording in recordings], layout)

    def _kernels(self, distances: Iterable[np.ndarray]) -> list[np.ndarray]:
        if self.fusion == EARLY:
            return list(kernels_of(distances, fused=len(self.known_)))[-1:]
        return list(kernels_of(distances))

    def _late_weights(self, kernels: list[np.ndarray], labels: np.ndarray, groups: ArrayLike | None) -> np.ndarray:
        groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
        if groups.shape != labels.shape or len(np.unique(groups)) < 2:
            raise InputError("Late fusion needs a group for each recording, and at least two groups to validate on.")
        folds = GroupKFold(min(VALIDATION_FOLDS, len(np.unique(groups))))
        held_out = [rows for _, rows in folds.split(labels, groups=groups)]
        training = [np.where(np.isin(np.arange(len(labels)), rows), np.nan, labels) for rows in held_out]
        outputs = held_out_outputs(kernels, training, held_out, [self.C], self.epsilon)
        return best_weights(np.concatenate(outputs), labels[np.concatenate(held_out)])[0][:, 0]


def _kind_of(recording: Recording) -> str:
    if recording.points is not None:
        return f"{recording.layout.name} points in {recording.points.shape[2]}D"
    if recording.blendshape_values is None:
        raise InputError("The Gram method needs points or blendshapes, but a recording has only action units.")
    return "blendshapes"
