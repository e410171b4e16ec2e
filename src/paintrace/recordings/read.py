"""The reading stage: one subject's raw files become one file of recordings. Problems are noted, not raised."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, MissingFeatureError
from paintrace.files.storage import PathLike, open_arrays, save_arrays
from paintrace.recordings.layouts import UNBC66, Layout
from paintrace.recordings.readers import read_sample
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample, files_under
from paintrace.study.data import Features, Reading

_ARRAYS = ("times", "filled", "points", "confidences", "blendshape_values")


class ReadJob(Struct, frozen=True):
    samples: list[Sample]
    features: Features
    reading: Reading
    common_points: bool = False  # keep only the 66 points that every tracker has


class Outcome(Struct, kw_only=True):
    """What became of one sample."""

    sequence: str
    subject: str
    source: str
    problem: str = ""
    missing: str = ""  # why a sound recording lacks these features
    form: str = ""  # layout and dimensions, as in "ibug68 2D"
    layout: str = ""
    confidences: bool = False
    fps: float = 0.0
    stretches: list[int] = []  # the lengths of its unbroken stretches
    filled: int = 0
    left_out: int = 0
    notes: tuple[str, ...] = ()
    checksum: str = ""

    @property
    def frames(self) -> int:
        return sum(self.stretches)


class Contents(Struct):
    features: Features
    outcomes: list[Outcome]


def read_subject(job: ReadJob, recordings: PathLike) -> None:
    outcomes = []
    arrays: dict[str, np.ndarray] = {}
    for position, sample in enumerate(job.samples):
        outcome, recording = read_outcome(sample, job)
        outcomes.append(outcome)
        if recording is not None:
            outcome.checksum = _checksum(sample)
            present = [name for name in _ARRAYS if getattr(recording, name) is not None]
            arrays |= {f"{name}_{position}": getattr(recording, name) for name in present}
    save_arrays(recordings, Contents(job.features, outcomes), arrays)


def read_outcome(sample: Sample, job: ReadJob) -> tuple[Outcome, Recording | None]:
    outcome = Outcome(sequence=sample.sequence, subject=sample.subject, source=sample.sources[0])
    try:
        recording = read_sample(sample, job.features, job.reading)
    except MissingFeatureError as error:
        outcome.missing = str(error)
        return outcome, None
    except InputError as error:
        outcome.problem = str(error)
        return outcome, None
    if job.common_points:
        recording = on_points_of(UNBC66, recording)
    outcome.layout, outcome.form = recording.layout.name, form_of(recording)
    outcome.confidences, outcome.fps = recording.confidences is not None, recording.fps
    outcome.stretches = np.bincount(recording.stretches).tolist()
    outcome.filled, outcome.left_out = int(recording.filled.sum()), recording.frames_left_out
    outcome.notes = recording.notes
    return outcome, recording


def form_of(recording: Recording) -> str:
    return recording.layout.name + ("" if recording.points is None else f" {recording.points.shape[2]}D")


def on_points_of(layout: Layout, recording: Recording) -> Recording:
    if recording.points is None:
        return recording
    indices = [recording.layout.standard[number] for number in layout.standard]
    return replace(recording, points=recording.points[:, indices], confidences=None)


def load_recordings(path: PathLike) -> Iterator[tuple[str, Recording]]:
    """Each sequence that was read, with its recording, one at a time."""
    with open_arrays(path, Contents) as (contents, arrays):
        for position, outcome in enumerate(contents.outcomes):
            if outcome.frames:
                values = {name: arrays[key] for name in _ARRAYS if (key := f"{name}_{position}") in arrays}
                yield outcome.sequence, Recording(fps=outcome.fps, notes=outcome.notes, **values)  # type: ignore[arg-type]


def _checksum(sample: Sample) -> str:
    """SHA-256 of the sample's files, joined in order of name: for a single file, what sha256sum prints."""
    digest = hashlib.sha256()
    for source in sample.sources:
        for path in files_under(source):
            try:
                with open(path, "rb", buffering=0) as file:  # noqa: PTH123  # a Path costs more than a frame's file
                    while chunk := file.read(1 << 16):
                        digest.update(chunk)
            except OSError:  # a stray file that no reader needed
                continue
    return digest.hexdigest()
