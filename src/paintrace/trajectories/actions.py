"""Facial actions over time: named movements of the face, from any tracker."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.recording import Recording
from paintrace.trajectories.action_units import BLINK, pspi, unit_shares
from paintrace.trajectories.filters import Clock, smoothed, speeds, without_brief_peaks
from paintrace.trajectories.frontal import GENERIC_FACE, NUMBERS, frontal
from paintrace.trajectories.measures import INDEX_WEIGHTS, MEASURES, TITLES, Measure

if TYPE_CHECKING:
    import pandas as pd

SMOOTHING = 0.06  # seconds, against the tracker's jitter
HEAD_SMOOTHING = 0.15
ACTIONS = tuple(TITLES)


class Curves(NamedTuple):
    """A recording's actions, frame by frame."""

    times: np.ndarray
    clock: Clock
    actions: np.ndarray  # (frames, ACTIONS); a column is NaN where the tracker cannot show that action
    units: dict[str, np.ndarray]  # the tracker's action units, from 0 to 1


def curves_of(recording: Recording) -> Curves:
    clock = Clock(recording.fps, recording.stretches)
    units = unit_shares(recording)
    head_movement = np.full(len(recording), np.nan)
    if recording.points is not None:
        face = frontal(recording.points, recording.layout)
        moved = face.points - GENERIC_FACE[:, :2]
        values = np.column_stack([_on_points(measure, moved) for measure in MEASURES.values()])
        head_movement = _turning_speed(face.rotations, clock)
    elif recording.blendshape_values is not None:
        shapes = _with_both_sides(dict(zip(BLENDSHAPE_NAMES, recording.blendshape_values.T, strict=True)))
        values = np.column_stack([_weighted(measure.blendshapes, shapes) for measure in MEASURES.values()])
    elif units:
        values = np.column_stack([_weighted(measure.action_units, units) for measure in MEASURES.values()])
    else:
        raise InputError("The recording has no points, blendshapes or action units to measure actions on.")
    values = smoothed(values, clock, SMOOTHING)
    actions = np.column_stack([values, head_movement, _pain_index(values, clock)])
    return Curves(recording.times, clock, actions, units)


def _on_points(measure: Measure, moved: np.ndarray) -> np.ndarray:
    plus, minus = ([NUMBERS.index(number) for number in side] for side in (measure.plus, measure.minus))
    return (moved[:, plus, measure.axis].mean(axis=1) - moved[:, minus, measure.axis].mean(axis=1)) / measure.full


def _with_both_sides(shapes: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    stems = [name.removesuffix("Left") for name in shapes if name.endswith("Left")]
    return shapes | {stem: (shapes[f"{stem}Left"] + shapes[f"{stem}Right"]) / 2 for stem in stems}


def _weighted(weights: dict[str, float], signals: dict[str, np.ndarray]) -> np.ndarray:
    """The weighted sum of the signals that there are; NaN if none of them shows the action itself."""
    present = {name: weight for name, weight in weights.items() if name in signals}
    if not any(weight > 0 for weight in present.values()):
        return np.full(len(next(iter(signals.values()))), np.nan)
    return np.sum([weight * signals[name] for name, weight in present.items()], axis=0)


def _turning_speed(rotations: np.ndarray, clock: Clock) -> np.ndarray:
    """Degrees a second. A rotation matrix that turns at ω changes by √2 ω."""
    change = speeds(smoothed(rotations.reshape(-1, 9), clock, HEAD_SMOOTHING), clock)
    return np.degrees(np.linalg.norm(change, axis=1) / np.sqrt(2))


def _pain_index(values: np.ndarray, clock: Clock) -> np.ndarray:
    terms = dict(zip(MEASURES, np.nan_to_num(values.T), strict=True))
    terms["eye_closure"] = without_brief_peaks(terms["eye_closure"], clock, BLINK)
    return _weighted(INDEX_WEIGHTS, terms)


def action_columns(recording: Recording) -> dict[str, np.ndarray]:
    """The columns of `facial_actions`, without pandas."""
    columns = dict(zip(ACTIONS, curves_of(recording).actions.T, strict=True))
    if recording.action_unit_values is not None:
        columns |= dict(zip(recording.action_unit_names, recording.action_unit_values.T, strict=True))
    score = pspi(recording)
    return columns if score is None else columns | {"pspi": score}


def facial_actions(recording: Recording) -> "pd.DataFrame":
    """Measure named movements of the face in each frame.

    The face is first turned to the front and brought to one size, and each measure is smoothed over 0.06 s. A measure
    grows by about 1 in a strong action. On points its 0 is a generic face at rest, so a person's own rest lies above or
    below it. These measures are not FACS codes.

    Parameters
    ----------
    recording : Recording
        With 2D or 3D points in any layout, or else blendshapes, or else action units.

    Returns
    -------
    actions : DataFrame, shape (n_frames, n_columns)
        Indexed by time in seconds. It has twelve actions, from ``brow_lowering`` to ``jaw_dropping``;
        ``head_movement``, in degrees a second; and ``pain_index``, a sum of the actions of a wince. A column is NaN if
        the tracker cannot show it. The tracker's own action units follow, if it gives any, and then their ``pspi``.

    Examples
    --------
    >>> from paintrace.simulate import simulate_cohort
    >>> recording = simulate_cohort(subjects=1, sequences=1, frames=60).recordings[0]
    >>> actions = facial_actions(recording)
    >>> actions.shape
    (60, 14)
    >>> list(actions.columns[[0, 3, -1]])
    ['brow_lowering', 'eye_closure', 'pain_index']
    """
    import pandas as pd

    return pd.DataFrame(action_columns(recording), index=pd.Index(recording.times, name="time"))
