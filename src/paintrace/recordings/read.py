"""The reading stage: one subject's raw files become one file of recordings. Problems are noted, not raised."""

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, MissingFeatureError
from paintrace.files.storage import PathLike
from paintrace.recordings.copies import trace_of
from paintrace.recordings.forms import form_of, on_points_of
from paintrace.recordings.layouts import UNBC66
from paintrace.recordings.outcome import Outcome, without_paths
from paintrace.recordings.pose import view_of
from paintrace.recordings.readers import read_sample
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.recordings.stored import save_recordings
from paintrace.study.data import Features, Reading


class ReadJob(Struct, frozen=True):
    samples: list[Sample]
    features: Features
    reading: Reading
    common_points: bool = False  # keep only the 66 points that every tracker has
    fps: float | None = None  # another data set's rate, to bring these to


def read_subject(job: ReadJob, recordings: PathLike) -> None:
    save_recordings(recordings, job.features, (read_for_study(sample, job) for sample in job.samples))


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
