"""What a saved model says of itself, and which recordings it can score."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError
from paintrace.recordings.forms import form_name, form_of, on_points_of
from paintrace.recordings.layouts import ACTION_UNITS, ARKIT1220, BLENDSHAPES, IBUG68, LAYOUTS, UNBC66, Layout
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.recording import Recording
from paintrace.study.data import Features, Reading
from paintrace.trajectories.regions import CustomRegions, used_points


class Versioned(Struct):
    paintrace_model: int


class About(Versioned):
    """What the headers of all versions hold."""

    layout: str
    dimensions: int  # 1 for blendshapes and action units
    regions: CustomRegions
    reading: Reading
    label: str
    scale: tuple[float, float]
    coverage: float
    simulated: bool

    @property
    def features(self) -> Features:
        """What to ask the readers for."""
        if self.dimensions == 1:
            return "action_units" if self.layout == ACTION_UNITS.name else "blendshapes"
        if self.dimensions == 2:
            return "2d"
        return "mesh" if self.layout == ARKIT1220.name else "3d"

    @property
    def used_layout(self) -> Layout:
        """That of the points in use, with the study's regions."""
        return used_points(LAYOUTS[self.layout], self.regions)[1]

    @property
    def fps(self) -> float:
        """The rate that the training recordings were brought to."""
        return self.reading.fps or DEFAULT_FPS

    @property
    def form(self) -> str:
        return form_name(self.layout, self.dimensions)


def in_form_of(about: About, recording: Recording) -> Recording:
    """The recording with just what the model was trained on. A tracker with more points is reduced to the model's."""
    layout, points = LAYOUTS[about.layout], recording.points
    if layout is ACTION_UNITS and recording.action_unit_values is not None:
        return replace(recording, points=None, blendshape_values=None)
    if layout is BLENDSHAPES and recording.blendshape_values is not None:
        return replace(recording, points=None)
    if layout.standard and points is not None and points.shape[2] >= about.dimensions:
        flattened = replace(recording, points=points[..., : about.dimensions])
        if recording.layout is layout:
            return flattened
        if len(layout.standard) == layout.size and layout.standard.keys() <= recording.layout.standard.keys():
            return on_points_of(layout, flattened)
    raise InputError(
        f"has the layout {form_of(recording)}, which lacks points of the model's {about.form}. "
        "Track it with the model's tracker, or train a model on this layout."
    )


def is_other_tracker(about: About, trackers: list[str], recording: Recording) -> bool:
    """By name where both sides have one, and otherwise by layout. Any 68 points may have been cut to 66 in training."""
    if recording.tracker and any(trackers):
        return recording.tracker not in trackers
    if about.dimensions == 1 or (about.layout, recording.layout) == (UNBC66.name, IBUG68):
        return False
    return recording.layout.name != about.layout


def checked_arrays(
    stored: Mapping[str, np.ndarray], shapes: dict[str, tuple[int, ...]], positive: tuple[str, ...]
) -> dict[str, np.ndarray]:
    """A model file's arrays, if all are numbers of these shapes, and above 0 where a name starts as in `positive`."""
    arrays = {name: stored[name] for name in shapes}
    for name, array in arrays.items():
        if array.shape != shapes[name] or array.dtype.kind not in "fiu":
            raise ValueError(f"`{name}` should be {shapes[name]} numbers")
        may_be_infinite = name.startswith("spreads")  # of what does not count
        if np.isnan(array).any() or (np.isinf(array).any() and not may_be_infinite):
            raise ValueError(f"`{name}` holds NaN or infinity")
        if name.startswith(positive) and not (array > 0).all():
            raise ValueError(f"`{name}` should be above 0")
    return arrays
