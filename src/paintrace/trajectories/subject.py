"""The trajectory stage: one subject's faces at unit size, with their summaries and descriptions.

Sampling and smoothing take milliseconds, so they happen in the kernel jobs. This file then serves every grid.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from paintrace.files.storage import PathLike, open_arrays, save_arrays
from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording
from paintrace.recordings.stored import load_recordings
from paintrace.trajectories.aligned import aligned, summary
from paintrace.trajectories.description import Description, describe
from paintrace.trajectories.faces import Face, face_of
from paintrace.trajectories.regions import CustomRegions, used_points


class TrajectoryJob(Struct, frozen=True):
    features: str
    regions: CustomRegions


class Index(Struct):
    features: str
    layout: Layout | None  # None if nothing could be read
    sequences: list[str]


@dataclass(frozen=True, eq=False)
class SubjectFaces:
    """One subject's recordings."""

    layout: Layout
    summaries: dict[str, np.ndarray]  # (3, points, d), of all of them
    faces: dict[str, Face]


def subject_faces_of(recordings: Mapping[str, Recording], regions: CustomRegions) -> SubjectFaces:
    indices, layout = used_points(next(iter(recordings.values())).layout, regions)
    faces = {sequence: face_of(recording, indices) for sequence, recording in recordings.items()}
    summaries = {name: summary(aligned(face, layout), face.stretches) for name, face in faces.items()}
    return SubjectFaces(layout, summaries, faces)


def write_trajectories(job: TrajectoryJob, recordings: PathLike, trajectories: PathLike) -> None:
    index = Index(job.features, None, [])
    arrays, summaries, descriptions = {}, [], []
    for position, (sequence, recording) in enumerate(load_recordings(recordings)):
        person = subject_faces_of({sequence: recording}, job.regions)
        index.layout = person.layout
        index.sequences.append(sequence)
        arrays[f"points_{position}"], arrays[f"stretches_{position}"] = person.faces[sequence]
        summaries.append(person.summaries[sequence])
        descriptions.append(describe(recording, job.regions))
    arrays |= {field: np.array([getattr(each, field) for each in descriptions]) for field in Description._fields}
    save_arrays(trajectories, index, arrays | {"summaries": np.array(summaries)})


def load_subject(path: PathLike, faces: Collection[str] | None = None) -> SubjectFaces | None:
    """With all faces, or those named."""
    with open_arrays(path, Index) as (index, arrays):
        if index.layout is None:
            return None
        wanted = {name: i for i, name in enumerate(index.sequences) if faces is None or name in faces}
        return SubjectFaces(
            index.layout,
            dict(zip(index.sequences, arrays["summaries"], strict=True)),
            {name: Face(arrays[f"points_{i}"], arrays[f"stretches_{i}"]) for name, i in wanted.items()},
        )


def load_descriptions(paths: Iterable[PathLike], features: str) -> tuple[list[dict[str, Description]], Layout]:
    """Each subject's descriptions by sequence, from the files with these features, and the layout of their points."""
    by_subject, layouts = [], []
    for path in paths:
        with open_arrays(path, Index) as (index, arrays):
            if index.features == features and index.layout is not None:
                fields = [arrays[field] for field in Description._fields]
                by_subject.append(dict(zip(index.sequences, map(Description, *fields), strict=True)))
                layouts.append(index.layout)
    return by_subject, layouts[0]
