"""What passes between a format and the code that all formats share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from paintrace.recordings.readers.source import Source
from paintrace.study.data import Features, Reading

MIN_CONFIDENCE = 0.4  # the cut-off of OpenPose's own renderer
TABLE_FEATURES: tuple[Features, ...] = ("2d", "3d", "mesh", "blendshapes", "action_units")
UNNEEDED = {
    "image_size": "`image_size` changes nothing here: no coordinates were divided by it.",
    "column_order": "`column_order` changes nothing here: there are no unnamed columns.",
    "min_confidence": "`min_confidence` changes nothing here: there are no confidences.",
}


@dataclass(kw_only=True)
class Track:
    """Frames as a file holds them: in any order, with gaps and failures."""

    numbers: np.ndarray  # (frames,), places in the video, counted from its start
    times: np.ndarray | None = None  # (frames,), seconds on the source's own clock
    origin: float | None = None  # that clock at the video's start, if the first frame may come later
    duration: float = 0.0  # of the video, if it may outlast the last frame
    timed: bool = True  # False if `times` rest on an assumed rate
    face_ids: np.ndarray | None = None  # (frames,), the tracker's number for each face, while a frame may have several
    points: np.ndarray | None = None  # (frames, landmarks, 2 or 3), NaN where missing
    confidences: np.ndarray | None = None  # (frames, landmarks)
    blendshapes: np.ndarray | None = None  # (frames, 52)
    action_units: dict[str, np.ndarray] = field(default_factory=dict)  # name, such as AU04 -> (frames,)
    tracker: str = ""  # its name, if the source tells
    failures: dict[str, np.ndarray] = field(default_factory=dict)  # reason -> (frames,), True if failed
    notes: list[str] = field(default_factory=list)
    why_lacking: dict[str, str] = field(default_factory=dict)  # features -> what explains it, should they be absent

    def fail(self, reason: str, failed: np.ndarray) -> None:
        self.failures[reason] = self.failures.get(reason, False) | failed

    def set_confidences(self, confidences: np.ndarray, request: "Request") -> None:
        """A frame fails if the mean confidence of its points is low."""
        self.confidences = confidences
        self.fail(*request.unconfident(confidences.mean(axis=1)))


@dataclass(frozen=True)
class Trim:
    """The wanted part of a recording, in seconds."""

    start: float | None
    end: float | None
    given_by: str  # for messages
    may_be_clock: bool = False  # on the video's own clock, rather than from its start


@dataclass(frozen=True)
class Request:
    """What a format is asked for. It may return more, and leaves out what the source lacks."""

    features: Features
    reading: Reading
    sources: Sequence[Source]  # all those of the recording
    trims: Sequence[Trim] = ()
    fps: float | None = None  # the rate that the frames will be brought to, if not their own
    timeless_fps: float | None = None  # the rate that the user gave for a source without times
    applied: set[str] = field(default_factory=set)  # the keys of `reading` that a format has acted on

    @property
    def wants_points(self) -> bool:
        return self.features not in ("blendshapes", "action_units")

    def image_size(self) -> tuple[float, float] | None:
        self.applied.add("image_size")
        return self.reading.image_size

    def column_order(self) -> str | None:
        self.applied.add("column_order")
        return self.reading.column_order

    def least_confidence(self, default: float = MIN_CONFIDENCE) -> float:
        return default if self.reading.min_confidence is None else self.reading.min_confidence

    def unconfident(self, confidence: np.ndarray, default: float = MIN_CONFIDENCE) -> tuple[str, np.ndarray]:
        """A reason for `Track.failures`, and where it holds. A missing confidence fails too."""
        self.applied.add("min_confidence")
        least = self.least_confidence(default)
        return f"confidence under {least:g}", ~(confidence >= least)

    def unneeded(self) -> list[str]:
        """Notes on the settings that were given, and for which the sources left nothing to do."""
        given = [key for key in UNNEEDED if getattr(self.reading, key) is not None]
        return [UNNEEDED[key] for key in given if key not in self.applied]


@dataclass(frozen=True)
class Format:
    """One kind of source."""

    name: str
    offers: tuple[Features, ...]  # what a source of this kind can hold
    may_be: Callable[[Source], bool]  # decided from the source's name, without opening it
    matches: Callable[[Source], bool]
    read: Callable[[Source, Request], Track]
