"""What learners read: kernels, summaries, faces and frames, in the order of the cohort's rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.evaluation.cohort import Cohort
from paintrace.files.storage import PathLike, load_header
from paintrace.kernel.blocks import Kernels
from paintrace.methods.frames.subject import Frames, load_frames
from paintrace.recordings.stored import Contents
from paintrace.study.data import Calibration
from paintrace.trajectories.calibration import calibrated
from paintrace.trajectories.specs import GramSpec
from paintrace.trajectories.subject import Index, SubjectFaces, load_subject


@dataclass(frozen=True, eq=False)
class Data:
    cohort: Cohort
    references: Collection[str] = ()
    block_files: Sequence[PathLike] = ()
    trajectory_files: Sequence[PathLike] = ()
    recording_files: Sequence[PathLike] = ()
    frame_files: Sequence[PathLike] = ()  # one for each recording file

    def kernels(self, spec: GramSpec) -> Kernels:
        return Kernels(spec, self.block_files, self.cohort.sequences.tolist())

    def subject_faces(self, features: str, faces: Collection[str] | None = None) -> list[SubjectFaces]:
        paths = (path for path in self.trajectory_files if load_header(path, Index).features == features)
        return [subject for path in paths if (subject := load_subject(path, faces))]

    def summaries(self, features: str, calibration: Calibration) -> np.ndarray:
        """(rows, 3, points, d)."""
        found: dict[str, np.ndarray] = {}
        for subject in self.subject_faces(features, ()):
            found |= calibrated(subject.summaries, calibration, self.references)
        return np.array([found[name] for name in self.cohort.sequences])

    def faces(self, features: str) -> list[np.ndarray]:
        """Each (frames, points, d), centred and at unit size."""
        found = {name: face for subject in self.subject_faces(features) for name, face in subject.faces.items()}
        return [found[name].points for name in self.cohort.sequences]

    def frames(self, features: str) -> list[Frames]:
        found: dict[str, Frames] = {}
        for recordings, frames in zip(self.recording_files, self.frame_files, strict=True):
            if load_header(recordings, Contents).features == features:
                found |= load_frames(recordings, frames)
        return [found[name] for name in self.cohort.sequences]
