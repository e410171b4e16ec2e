"""What a model adds to the page: its score for each window, and the facial actions in each frame."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from paintrace.errors import InputError
from paintrace.methods.recommended.model import Model
from paintrace.recommended.predict import NOTICE, score_samples
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.trajectories.actions import action_columns
from paintrace.trajectories.measures import HEAD_MOVEMENT, MEASURES, PAIN_INDEX, TITLES

CALM_QUANTILE = 0.25  # of an action within a recording
# A chart reaches at least this high, so that a still face looks still.
LEAST_TOP = dict.fromkeys(MEASURES, 1.0) | {PAIN_INDEX: 2.0, HEAD_MOVEMENT: 30.0}


class CurveWindow(Struct):
    """A row of `paintrace predict --window`."""

    start: float
    end: float
    prediction: float
    lower: float
    upper: float
    unfamiliar: bool
    reasons: str
    notes: str


class Action(Struct):
    title: str
    region: str | None
    values: list[float]
    low: float  # the ends of its chart
    high: float
    digits: int
    unit: str


class Curves(Struct):
    scale: tuple[float, float]
    digits: int  # decimals that show a hundredth of the scale
    windows: list[CurveWindow]
    actions: list[Action]


@dataclass(frozen=True)
class CurveScorer:
    """A model, and how it is applied to each recording of a page."""

    model: Model
    window: float  # seconds
    reference: Sample | None  # the same person at rest
    reading: dict[str, Any]  # overrides of the model's reading keys
    notice: ClassVar[str] = NOTICE

    def __post_init__(self) -> None:
        needs_reference = self.model.calibration == "reference"
        if needs_reference and not self.reference:
            raise InputError("This model compares a face with the same face at rest. Name one with `--reference`.")
        if self.reference and not needs_reference:
            raise InputError("This model uses no recording at rest. Leave out `--reference`.")

    @property
    def reading_as_scored(self) -> dict[str, Any]:
        """The model's reading keys with the overrides, so that the page shows the frames that were scored."""
        return asdict(self.model.about.reading) | self.reading

    def curves(self, sample: Sample, whole: Recording) -> Curves:
        """The scores are those of `predict`, and so keep to the sample's trim. The actions cover the whole."""
        low, high = self.model.about.scale
        digits = max(2 - math.floor(math.log10(high - low)), 0)
        windows = self._windows(sample)
        for window, note in product(windows, whole.notes):  # the page lists these once, for the whole recording
            window.notes = window.notes.replace(note, "")
        return Curves((low, high), digits, windows, _actions(whole))

    def _windows(self, sample: Sample) -> list[CurveWindow]:
        samples, references = [replace(sample, subject=sample.sequence)], []
        if self.reference:
            references.append(f"{self.reference.sequence} (the reference)")  # it may be one of those shown
            samples.append(replace(self.reference, sequence=references[0], subject=sample.sequence))
        rows = score_samples(self.model, samples, references, window=self.window, **self.reading)
        return msgspec.convert(rows, list[CurveWindow])


def _actions(recording: Recording) -> list[Action]:
    """Those that the tracker can show, with their sum first."""
    columns = action_columns(recording)
    names = [PAIN_INDEX, *MEASURES, HEAD_MOVEMENT]
    return [_action(name, columns[name].astype(float)) for name in names if np.isfinite(columns[name]).all()]


def _action(name: str, values: np.ndarray) -> Action:
    if name == HEAD_MOVEMENT:
        digits, unit = 0, "° a second"
    else:
        digits, unit = 2, ""
        values = values - np.quantile(values, CALM_QUANTILE)
    values = values.round(digits + 1)
    region = MEASURES[name].region if name in MEASURES else None
    low, high = min(float(values.min()), 0), max(float(values.max()), LEAST_TOP[name])
    return Action(TITLES[name], region, values.tolist(), low, high, digits, unit)
