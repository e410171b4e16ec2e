"""The reading stage: one subject's raw files become one file of recordings. Problems are noted, not raised."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, MissingFeatureError
from paintrace.files.storage import PathLike, load_header, open_arrays, save_arrays
from paintrace.recordings.copies import trace_of
from paintrace.recordings.layouts import UNBC66, Layout
from paintrace.recordings.outcome import Outcome, Outcomes, without_paths
from paintrace.recordings.pose import view_of
from paintrace.recordings.readers import read_sample
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.study.data import Features, Reading

_ARRAYS = ("times", "filled", "points", "confidences", "blendshape_values", "action_unit_values")


class ReadJob(Struct, frozen=True):
    samples: list[Sample]
    features: Features
    reading: Reading
    common_points: bool = False  # keep only the 66 points that every tracker has
    fps: float | None = None  # another data set's rate, to bring these to


class Contents(Struct):
    features: Features
    outcomes: list[Outcome]


def read_subject(job: ReadJob, recordings: PathLike) -> None:
    outcomes = []
    arrays: dict[str, np.ndarray] = {}
    for position, sample in enumerate(job.samples):
        outcome, recording = read_for_study(sample, job)
        outcomes.append(outcome)
        if recording is not None:
            present = [name for name in _ARRAYS if getattr(recording, name) is not None]
            arrays |= {f"{name}_{position}": getattr(recording, name) for name in present}
    save_arrays(recordings, Contents(job.features, outcomes), arrays)


def read_for_study(sample: Sample, job: ReadJob) -> tuple[Outcome, Recording | None]:
    """As `read_outcome`, but ready to be stored and to be compared with the study's other recordings."""
    outcome, recording = read_outcome(sample, job)
    outcome.source = without_paths(outcome.source, sample.sources)
    outcome.problem = without_paths(outcome.problem, sample.sources)
    outcome.missing = without_paths(outcome.missing, sample.sources)
    outcome.notes = tuple(without_paths(note, sample.sources) for note in outcome.notes)
    if recording is not None:
        outcome.trace, outcome.view = trace_of(recording), view_of(recording)
    return outcome, recording


def read_outcome(sample: Sample, job: ReadJob) -> tuple[Outcome, Recording | None]:
    """What became of the sample, and its recording unless it has a problem or lacks the features."""
    outcome = Outcome(sequence=sample.sequence, subject=sample.subject, source=sample.sources[0])
    try:
        recording = read_sample(sample, job.features, job.reading, job.fps)
    except MissingFeatureError as error:
        outcome.missing = str(error)
        return outcome, None
    except InputError as error:
        outcome.problem = str(error)
        return outcome, None
    if job.common_points:
        recording = on_points_of(UNBC66, recording)
    outcome.layout, outcome.form, outcome.tracker = recording.layout.name, form_of(recording), recording.tracker
    outcome.confidences, outcome.action_unit_names = recording.confidences is not None, recording.action_unit_names
    outcome.fps, outcome.timed = recording.fps, recording.timed
    outcome.span = float(recording.times[0]), float(recording.times[-1])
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
            if not outcome.frames:
                continue
            values = {name: arrays[f"{name}_{position}"] for name in _ARRAYS if f"{name}_{position}" in arrays}
            recording = Recording(
                fps=outcome.fps,
                notes=outcome.notes,
                frames_left_out=outcome.left_out,
                action_unit_names=outcome.action_unit_names,
                tracker=outcome.tracker,
                timed=outcome.timed,
                **values,
            )
            yield outcome.sequence, recording


def load_outcomes(recordings: Sequence[PathLike]) -> Outcomes:
    outcomes: Outcomes = {}
    for path in recordings:
        contents = load_header(path, Contents)
        outcomes.setdefault(contents.features, []).extend(contents.outcomes)
    return outcomes
