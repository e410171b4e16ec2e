"""DeepFaceLIFT's first level: a network that scores frames, trained on their recordings' labels."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.adam import Adam
from paintrace.methods.deepfacelift.batches import batches
from paintrace.methods.deepfacelift.network import Network, activations, backpropagate, dropout_masks, initial_network
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames.checks import as_columns, as_recordings
from paintrace.methods.frames.scaling import Scaling, fit_scaling, require_variation, stacked_moments

FRAMES_SCORED_AT_ONCE = 1024
RECORDINGS_CHECKED = 300


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Checked input, as `training_set` makes it."""

    recordings: list[np.ndarray]  # each (frames, features)
    labels: np.ndarray  # (recordings, outputs)
    personal: np.ndarray  # (recordings, columns)
    moments: np.ndarray  # (recordings, 2, features)

    def subset(self, rows: np.ndarray) -> "TrainingSet":
        """The recordings that indices or a mask select. No frame is read or copied."""
        recordings = [self.recordings[row] for row in np.arange(len(self.recordings))[rows]]
        return training_set(recordings, self.labels[rows], self.personal[rows], self.moments[rows])


def training_set(
    recordings: Iterable[ArrayLike],
    labels: ArrayLike,
    personal: ArrayLike | None = None,
    moments: np.ndarray | None = None,
) -> TrainingSet:
    """Recordings are (frames, features) arrays, which may be read-only memory maps. C-ordered ones are not copied.

    `labels` is (recordings,) or (recordings, outputs), with the main label first and NaN for a missing
    extra one. `personal` is (recordings, columns), and joins every frame's features. `moments` is their
    `stacked_moments`; without it, every frame is read once to find them.
    """
    arrays = as_recordings(recordings)
    count = len(arrays)
    if moments is None:
        moments = stacked_moments(arrays)
    return TrainingSet(arrays, _as_labels(labels, count), _as_personal(personal, count), moments)


@dataclass(frozen=True, eq=False)
class FirstLevel:
    """A network that works in standardised units, and the way to and from them."""

    network: Network
    frame_scaling: Scaling
    personal_scaling: Scaling
    label_mean: np.ndarray
    label_spread: np.ndarray

    def inputs(self, frames: np.ndarray, personal: np.ndarray) -> np.ndarray:
        """(rows, features + columns), standardised. `personal` has a row for each frame, or one for all."""
        inputs = np.empty((len(frames), self.network.widths[0]), np.float32)
        inputs[:, frames.shape[1] :] = self.personal_scaling.apply(personal)
        return self.frame_scaling.apply(frames, out=inputs)


def train_first_level(training: TrainingSet, settings: DeepFaceLIFTSettings, seed: int | Sequence[int]) -> FirstLevel:
    """Minimise the squared error on randomly drawn frames. Inputs and labels are standardised on the way."""
    recordings, labels, personal = training.recordings, training.labels, training.personal
    if np.isnan(labels).all(axis=0).any():
        raise InputError("An extra label is missing for every training recording. Leave its column out.")
    rng = np.random.default_rng(seed)
    widths = (recordings[0].shape[1] + personal.shape[1], *settings.layers, labels.shape[1])
    network = initial_network(widths, rng)
    model = FirstLevel(
        network,
        frame_scaling=fit_scaling(recordings, training.moments),
        personal_scaling=fit_scaling([personal]),
        label_mean=np.nanmean(labels, axis=0),
        label_spread=np.nanstd(labels, axis=0),
    )
    require_variation(model.frame_scaling, model.personal_scaling)
    divisor = np.where(model.label_spread > 0, model.label_spread, 1)
    targets = ((labels - model.label_mean) / divisor).astype(np.float32)
    gradient = Network(widths, np.empty_like(network.parameters))
    optimiser = Adam(network.parameters, settings.learning_rate)
    personal = model.personal_scaling.apply(personal)
    for owners, inputs in batches(recordings, model.frame_scaling, personal, settings, rng):
        masks = dropout_masks(network, len(inputs), settings.dropout, rng)
        backpropagate(network, inputs, targets[owners], masks, gradient)
        optimiser.step(gradient.parameters)
    _check_learning(model, training)
    return model


def score_frames(
    model: FirstLevel, recordings: Iterable[ArrayLike], personal: ArrayLike | None = None
) -> list[np.ndarray]:
    """For each recording, (frames, outputs) scores in the labels' units. Column 0 is the main label."""
    arrays = as_recordings(recordings, len(model.frame_scaling.mean))
    personal = _as_personal(personal, len(arrays))
    expected = len(model.personal_scaling.mean)
    if personal.shape[1] != expected:
        raise InputError(f"The network was trained with {expected} personal features, not {personal.shape[1]}.")
    scores = []
    for frames, person in zip(arrays, personal[:, None], strict=True):
        blocks = np.split(frames, range(FRAMES_SCORED_AT_ONCE, len(frames), FRAMES_SCORED_AT_ONCE))
        outputs = [activations(model.network, model.inputs(block, person), {})[-1] for block in blocks]
        scores.append(np.concatenate(outputs) * model.label_spread + model.label_mean)
    return scores


def _check_learning(model: FirstLevel, training: TrainingSet) -> None:
    """Too large a step can make the weights overflow, or silence a whole layer for good."""
    step = math.ceil(len(training.recordings) / RECORDINGS_CHECKED)
    ends = [frames[[0, -1]] for frames in training.recordings[::step]]
    inputs = model.inputs(np.concatenate(ends), training.personal[::step].repeat(2, axis=0))
    scores = activations(model.network, inputs, {})[-1][:, 0]
    if not np.isfinite(scores).all():
        raise InputError("The network's training diverged. Use a smaller learning rate.")
    if model.label_spread[0] > 0 and np.ptp(scores) < 1e-6:
        warnings.warn(
            "The network gives one score to all recordings. Use a smaller learning rate or wider layers.",
            stacklevel=3,
        )


def _as_labels(values: ArrayLike, recordings: int) -> np.ndarray:
    labels = as_columns(values, recordings, "The labels")
    if labels.size == 0 or np.isinf(labels).any() or np.isnan(labels[:, 0]).any():
        raise InputError("Every recording needs a main label, and no label may be infinite.")
    return labels


def _as_personal(values: ArrayLike | None, recordings: int) -> np.ndarray:
    if values is None:
        return np.empty((recordings, 0))
    personal = as_columns(values, recordings, "The personal features")
    if not np.isfinite(personal).all():
        raise InputError("A personal feature is missing or infinite. Fill it in, or leave its column out.")
    return np.ascontiguousarray(personal)
