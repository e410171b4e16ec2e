"""What a kernel compares. A spec names no label, fold or cohort statistic, so every fold shares its blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.recordings.layouts import Layout
from paintrace.trajectories.faces import Face, gram_frames, mirrored
from paintrace.trajectories.subject import SubjectFaces

WHOLE_FACE, PRODUCT = "whole_face", "product"


class Channel(NamedTuple):
    """The input of one kernel. The sequences' shape tells the cost: 2D, 3D or Euclidean."""

    sequences: list[np.ndarray]
    parts: list[int] | None = None  # row counts of the parts whose costs add


class GramSpec(Struct, frozen=True, kw_only=True):
    """Szczapa et al.'s trajectories. With `mirror`, all mirror images follow the recordings."""

    features: str
    channels: tuple[str, ...]  # regions, then perhaps PRODUCT and WHOLE_FACE
    sigmas: tuple[float, ...]
    step: int
    smoothing: float | None
    mirror: bool = False

    @property
    def regions(self) -> tuple[str, ...]:
        return tuple(name for name in self.channels if name not in (PRODUCT, WHOLE_FACE))

    @property
    def copies(self) -> int:
        """Of each recording."""
        return 2 if self.mirror else 1

    def channels_of(self, subjects: Sequence[SubjectFaces]) -> Iterator[Channel]:
        faces = [face for subject in subjects for face in subject.faces.values()]
        return self.channels_of_faces(faces, subjects[0].layout)

    def channels_of_faces(self, faces: list[Face], layout: Layout) -> Iterator[Channel]:
        """With PRODUCT, the regions come only as its parts."""
        from paintrace.trajectories.smoothing import smooth

        if self.mirror:
            faces = faces + [mirrored(face, layout) for face in faces]

        def channel(parts: Sequence[Sequence[int]]) -> list[np.ndarray]:
            sequences = []
            for face in faces:
                smoothed = [smooth(gram_frames(face, members, self.step), self.smoothing) for members in parts]
                frames = np.concatenate(smoothed, axis=1)
                sequences.append(frames[..., 0] if frames.shape[2] == 1 else frames)
            return sequences

        regions = [layout.regions[name] for name in self.regions]
        if PRODUCT in self.channels:
            yield Channel(channel(regions), parts=[2 * len(members) for members in regions])  # with their velocities
        else:
            yield from (Channel(channel([members])) for members in regions)
        if WHOLE_FACE in self.channels:
            yield Channel(channel([range(layout.size)]))
