"""The reading stage: one subject's raw files become one file of recordings. Problems are noted, not raised."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, MissingFeatureError
from paintrace.layouts import UNBC66, Layout
from paintrace.readers import read_sample
from paintrace.recording import Recording
from paintrace.sample import Sample, files_under
from paintrace.storage import PathLike, open_arrays, save_arrays
from paintrace.study.data import Features, Reading

_ARRAYS = ("times", "filled", "points", "confidences", "blendshape_values")


class ReadJob(Struct, frozen=True):
    samples: list[Sample]
    features: Features
    reading: Reading
    common_points: bool = False  # keep only the 66 points that every tracker has


class Entry(Struct, kw_only=True):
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
    entries: list[Entry]


def read_subject(job: ReadJob, recordings: PathLike) -> None:
    entries = []
    arrays: dict[str, np.ndarray] = {}
    for position, sample in enumerate(job.samples):
        entry, recording = read_entry(sample, job)
        entries.append(entry)
        if recording is not None:
            entry.checksum = _checksum(sample)
            present = [name for name in _ARRAYS if getattr(recording, name) is not None]
            arrays |= {f"{name}_{position}": getattr(recording, name) for name in present}
    save_arrays(recordings, Contents(job.features, entries), arrays)


def read_entry(sample: Sample, job: ReadJob) -> tuple[Entry, Recording | None]:
    entry = Entry(sequence=sample.sequence, subject=sample.subject, source=sample.sources[0])
    try:
        recording = read_sample(sample, job.features, job.reading)
    except MissingFeatureError as error:
        entry.missing = str(error)
        return entry, None
    except InputError as error:
        entry.problem = str(error)
        return entry, None
    if job.common_points:
        recording = on_points_of(UNBC66, recording)
    entry.layout, entry.form = recording.layout.name, form_of(recording)
    entry.confidences, entry.fps = recording.confidences is not None, recording.fps
    entry.stretches = np.bincount(recording.stretches).tolist()
    entry.filled, entry.left_out = int(recording.filled.sum()), recording.frames_left_out
    entry.notes = recording.notes
    return entry, recording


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
        for position, entry in enumerate(contents.entries):
            if entry.frames:
                values = {name: arrays[key] for name in _ARRAYS if (key := f"{name}_{position}") in arrays}
                yield entry.sequence, Recording(fps=entry.fps, notes=entry.notes, **values)  # type: ignore[arg-type]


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
