"""Szczapa et al.'s method as a scikit-learn regressor of recordings."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils.validation import check_is_fitted

from paintrace.errors import InputError
from paintrace.evaluation.cohort import to_model_scale, to_study_scale
from paintrace.kernel import log_gak, self_log_gak
from paintrace.kernel.blocks import distances_of, similarities
from paintrace.methods.frames.checks import as_settings
from paintrace.methods.gram.late_fusion import best_weights, fuse
from paintrace.methods.gram.method import EARLY, LATE
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA, Fusion, GramSettings, step_of
from paintrace.numerics.svr import fit_svr, padded
from paintrace.recordings.layouts import BLENDSHAPES, POINT_LAYOUTS, Layout
from paintrace.trajectories.faces import LEAST_FRAMES, Face, unit_size
from paintrace.trajectories.regions import used_points
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, Channel, GramSpec

VALIDATION_FOLDS = 5


class GramGAKRegressor(RegressorMixin, BaseEstimator):
    """An SVR on the global alignment kernel between Gram trajectories.

    X is a list of recordings in any one unit: (frames, landmarks, 2 or 3) in a known layout, or (frames, 52)
    blendshapes. `smoothing` is λ, or None. Labels lie within `scale`, to which predictions are clipped.
    Late fusion chooses its weights on folds of the `groups` (subjects) that `fit` is given.
    """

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

    def fit(self, X: Sequence[np.ndarray], y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        grid = {"lambda": self.smoothing, "sigma": self.sigma, "sampling": self.sampling, "C": self.C}
        as_settings(GramSettings, **{k: [v] for k, v in grid.items()}, fusions=[self.fusion], epsilon=self.epsilon)
        labels = np.asarray(y, float)
        if labels.shape != (len(X),) or not np.all((labels >= self.scale[0]) & (labels <= self.scale[1])):
            raise InputError(f"y must hold a label within `scale`, {self.scale}, for each of {len(X)} recordings.")
        labels = to_model_scale(labels, self.scale)
        self.layout_ = _layout_of(X)
        self.channels_ = self._channels(X)
        logs = [self._logs(channel) for channel in self.channels_]
        self.self_logs_ = [each.diagonal().copy() for each in logs]
        kernels = [padded(kernel) for kernel in self._fused_early([distances_of(each) for each in logs])]
        self.fits_ = [fit_svr(kernel, labels, [self.C], self.epsilon) for kernel in kernels]
        self.weights_ = self._late_weights(kernels, labels, groups) if self.fusion == LATE else np.ones(1)
        return self

    def predict(self, X: Sequence[np.ndarray]) -> np.ndarray:
        check_is_fitted(self)
        if _layout_of(X) is not self.layout_:
            raise InputError(f"The model was fitted on {self.layout_.name} data, not {_layout_of(X).name}.")
        distances = []
        for new, known, own in zip(self._channels(X), self.channels_, self.self_logs_, strict=True):
            alone = self_log_gak(new.sequences, sigmas=self.sigma, threads=self.threads, parts=new.parts)
            distances.append(alone.T / 2 + own / 2 - self._logs(new, known))
        kernels = self._fused_early(distances)
        outputs = np.column_stack(
            [k @ fit.weights[0] + fit.biases[0] for k, fit in zip(kernels, self.fits_, strict=True)]
        )
        return to_study_scale(fuse(outputs, self.weights_), self.scale)

    def _channels(self, X: Sequence[np.ndarray]) -> list[Channel]:
        indices, layout = used_points(self.layout_)
        step = step_of(self.sampling)
        if short := [i for i, points in enumerate(X) if len(points) <= LEAST_FRAMES * step]:
            raise InputError(f"X[{short[0]}] is too short: at this sampling it needs {LEAST_FRAMES * step + 1} frames.")
        faces = [Face(unit_size(np.atleast_3d(np.asarray(x, float))[:, indices]), np.zeros(len(x))) for x in X]
        names = (WHOLE_FACE,) if self.fusion == WHOLE_FACE else (*layout.regions, *[PRODUCT] * (self.fusion == PRODUCT))
        spec = GramSpec(features="", channels=names, sigmas=(), step=step, smoothing=self.smoothing)
        return list(spec.channels_of_faces(faces, layout))

    def _logs(self, rows: Channel, columns: Channel | None = None) -> np.ndarray:
        partners = None if columns is None else columns.sequences
        return log_gak(rows.sequences, partners, sigmas=self.sigma, threads=self.threads, parts=rows.parts)[0]

    def _fused_early(self, distances: list[np.ndarray]) -> list[np.ndarray]:
        kernels = list(map(similarities, distances))
        return [np.mean(kernels, axis=0)] if self.fusion == EARLY else kernels

    def _late_weights(self, kernels: list[np.ndarray], labels: np.ndarray, groups: ArrayLike | None) -> np.ndarray:
        groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
        if groups.shape != labels.shape or len(np.unique(groups)) < 2:
            raise InputError("Late fusion needs a group for each recording, and at least two groups to validate on.")
        outputs = np.empty((len(labels), len(kernels), 1))
        for _, held_out in GroupKFold(min(VALIDATION_FOLDS, len(np.unique(groups)))).split(labels, groups=groups):
            training = labels.copy()
            training[held_out] = np.nan
            for region, kernel in enumerate(kernels):
                outputs[held_out, region, 0] = fit_svr(kernel, training, [self.C], self.epsilon).outputs[0, held_out]
        return best_weights(outputs, labels)[0][:, 0]


def _layout_of(X: Sequence[np.ndarray]) -> Layout:
    shapes = {np.shape(recording)[1:] for recording in X}
    shape = shapes.pop() if len(shapes) == 1 else ()
    if shape == (BLENDSHAPES.size,):
        return BLENDSHAPES
    if len(shape) != 2 or shape[0] not in POINT_LAYOUTS or shape[1] not in (2, 3):
        sizes = ", ".join(map(str, POINT_LAYOUTS))
        raise InputError(f"X must hold like recordings: (frames, {sizes} points, 2 or 3), or (frames, 52) blendshapes.")
    return POINT_LAYOUTS[shape[0]]
