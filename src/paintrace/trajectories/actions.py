"""Facial actions over time: named movements of the face, from any tracker."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.recording import Recording
from paintrace.trajectories.filters import Clock, smoothed, speeds, without_brief_peaks
from paintrace.trajectories.frontal import GENERIC_FACE, NUMBERS, frontal
from paintrace.trajectories.measures import INDEX_WEIGHTS, MEASURES, TITLES, Measure

if TYPE_CHECKING:
    import pandas as pd

SMOOTHING = 0.06  # seconds, against the tracker's jitter
HEAD_SMOOTHING = 0.15
BLINK = 0.5  # seconds; eyes that stay shut for longer count as closed
ACTIONS = tuple(TITLES)


class Curves(NamedTuple):
    """A recording's actions, frame by frame."""

    times: np.ndarray
    clock: Clock
    actions: np.ndarray  # (frames, ACTIONS); a column is NaN where the tracker cannot show that action


def curves_of(recording: Recording) -> Curves:
    clock = Clock(recording.fps, recording.stretches)
    head_movement = np.full(len(recording), np.nan)
    if recording.points is not None:
        face = frontal(recording.points, recording.layout)
        moved = face.points - GENERIC_FACE[:, :2]
        values = np.column_stack([_on_points(measure, moved) for measure in MEASURES.values()])
        head_movement = _turning_speed(face.rotations, clock)
    else:
        shapes = dict(zip(BLENDSHAPE_NAMES, recording.blendshape_values.T, strict=True))
        values = np.column_stack([_weighted(m.blendshapes, _both_sides(shapes)) for m in MEASURES.values()])
    values = smoothed(values, clock, SMOOTHING)
    return Curves(recording.times, clock, np.column_stack([values, head_movement, _pain_index(values, clock)]))


def _on_points(measure: Measure, moved: np.ndarray) -> np.ndarray:
    plus, minus = ([NUMBERS.index(number) for number in side] for side in (measure.plus, measure.minus))
    return (moved[:, plus, measure.axis].mean(axis=1) - moved[:, minus, measure.axis].mean(axis=1)) / measure.full


def _both_sides(shapes: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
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


def facial_actions(recording: Recording) -> "pd.DataFrame":
    """Measure named movements of the face in each frame."""
    import pandas as pd

    return pd.DataFrame(curves_of(recording).actions, pd.Index(recording.times, name="time"), list(ACTIONS))
