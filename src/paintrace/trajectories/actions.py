"""Facial actions over time: named movements of the face, from any tracker."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.generic_face import GENERIC_FACE
from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording
from paintrace.trajectories.action_units import BLINK, every_unit, pspi, unit_shares
from paintrace.trajectories.filters import Clock, smoothed, speeds, without_brief_peaks
from paintrace.trajectories.frontal import frontal
from paintrace.trajectories.measures import INDEX_WEIGHTS, MEASURES, TITLES, blendshapes_named, region_of
from paintrace.trajectories.regions import CustomRegions, used_points

if TYPE_CHECKING:
    import pandas as pd

SMOOTHING_SECONDS = 0.07  # seconds, against the tracker's jitter
HEAD_SMOOTHING = 0.1
BLENDSHAPE_MILLIMETRES = 10  # about how far a whole blendshape moves the face
ACTIONS = tuple(TITLES)
EYE_CLOSURE = ACTIONS.index("eye_closure")
INDEX_VECTOR = np.array([INDEX_WEIGHTS.get(name, 0) for name in MEASURES])


class ActionCurves(NamedTuple):
    """All that is measured on a recording, frame by frame."""

    layout: Layout  # of the points in use
    clock: Clock
    actions: np.ndarray  # (frames, ACTIONS); a column is NaN where the tracker or the regions cannot show that action
    eyes_shut: np.ndarray  # (frames,): eye closure without the blinks
    head: np.ndarray  # (frames, 3): degrees of nod, turn and tilt from its usual pose; NaN without points
    shape: np.ndarray  # (frames, points, 2 or 1): the points seen from the front, or the blendshapes, in millimetres
    units: dict[str, np.ndarray]  # the tracker's action units, from 0 to 1


def curves_of(recording: Recording, regions: CustomRegions = None) -> ActionCurves:
    """From the points if there are any, or else the blendshapes, or else the action units."""
    clock, units = Clock(recording.fps, recording.stretches), unit_shares(recording)
    indices, layout = used_points(recording.layout, regions)
    head = np.full((len(recording), 3), np.nan)
    if recording.points is not None:
        shape, rotations = frontal(recording.points.take(indices, axis=1), layout)
        values, head = _on_points(shape, layout), smoothed(_angles(rotations), clock, HEAD_SMOOTHING)
    elif recording.blendshape_values is not None:
        shape = BLENDSHAPE_MILLIMETRES * recording.blendshape_values[..., None]
        values = _on_blendshapes(recording.blendshape_values)
    elif units:
        shape = BLENDSHAPE_MILLIMETRES * every_unit(recording)[..., None]
        values = _on_units(units, len(recording))
    else:
        raise InputError("The recording has no points, blendshapes or action units to measure actions on.")
    values = smoothed(values, clock, SMOOTHING_SECONDS)
    values[:, [region_of(measure, layout) is None for measure in MEASURES.values()]] = np.nan
    eyes_shut = without_brief_peaks(values[:, EYE_CLOSURE], clock, BLINK)
    index = np.nan_to_num(without_blinks(values, eyes_shut)) @ INDEX_VECTOR
    actions = np.column_stack([values, np.linalg.norm(speeds(head, clock), axis=1), index])
    return ActionCurves(layout, clock, actions, eyes_shut, head, shape, units)


def without_blinks(actions: np.ndarray, eyes_shut: np.ndarray) -> np.ndarray:
    lasting = actions.copy()
    lasting[:, EYE_CLOSURE] = eyes_shut
    return lasting


def _on_points(shape: np.ndarray, layout: Layout) -> np.ndarray:
    weights, at_rest = np.zeros((*shape.shape[1:], len(MEASURES))), np.zeros(len(MEASURES))
    for column, measure in enumerate(MEASURES.values()):
        for sign, numbers in ((1, measure.plus), (-1, measure.minus)):
            weight = sign / len(numbers) / measure.full
            for number in numbers:
                weights[layout.standard[number], measure.axis, column] = weight
                at_rest[column] += weight * GENERIC_FACE[number][measure.axis]
    return np.tensordot(shape, weights, 2) - at_rest


def _on_blendshapes(values: np.ndarray) -> np.ndarray:
    weights = np.zeros((values.shape[1], len(MEASURES)))
    for column, measure in enumerate(MEASURES.values()):
        for name, weight in measure.blendshapes.items():
            weights[blendshapes_named(name), column] = weight / len(blendshapes_named(name))
    return np.where(weights.any(axis=0), values @ weights, np.nan)


def _on_units(units: dict[str, np.ndarray], frames: int) -> np.ndarray:
    values = np.full((frames, len(MEASURES)), np.nan)
    for column, measure in enumerate(MEASURES.values()):
        weights = {name: weight for name, weight in measure.action_units.items() if name in units}
        if any(weight > 0 for weight in weights.values()):  # a unit that shows the action, and not just its opposite
            values[:, column] = sum(weight * units[name] for name, weight in weights.items())
    return values


def _angles(rotations: np.ndarray) -> np.ndarray:
    """Each rotation from their mean, as a vector along its axis whose length is its angle in degrees."""
    left, _, right = np.linalg.svd(rotations.mean(axis=0))
    relative = (left @ right).T @ rotations
    sines = (relative - relative.mT)[:, [2, 0, 1], [1, 2, 0]] / 2  # the axis, times the sine of the angle
    lengths = np.maximum(np.linalg.norm(sines, axis=1), 1e-12)
    angles = np.arctan2(lengths, (np.trace(relative, axis1=1, axis2=2) - 1) / 2)
    return sines * (np.degrees(angles) / lengths)[:, None]


def action_columns(recording: Recording) -> dict[str, np.ndarray]:
    """The columns of `facial_actions`, without pandas."""
    columns = dict(zip(ACTIONS, curves_of(recording).actions.T, strict=True))
    if recording.action_unit_values is not None:
        columns |= dict(zip(recording.action_unit_names, recording.action_unit_values.T, strict=True))
    score = pspi(recording)
    return columns if score is None else columns | {"pspi": score}


def facial_actions(recording: Recording) -> "pd.DataFrame":
    """Measure named movements of the face in each frame.

    The face is first turned to the front and brought to one size, and each measure is smoothed over 0.07 s. A measure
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

    if not isinstance(recording, Recording):
        raise InputError("`facial_actions` takes one Recording. Get it from `read_recording`.")
    return pd.DataFrame(action_columns(recording), index=pd.Index(recording.times, name="time"))
