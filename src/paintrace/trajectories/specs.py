"""What a kernel compares. A spec names no label, fold or cohort statistic, so every fold shares its blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.recordings.layouts import Layout
from paintrace.study.data import Calibration
from paintrace.trajectories.calibration import baseline
from paintrace.trajectories.faces import Face, centred, gram_frames, mirrored
from paintrace.trajectories.subject import SubjectFaces

WHOLE_FACE, PRODUCT = "whole_face", "product"


class Channel(NamedTuple):
    """The input of one kernel. The sequences' shape tells the cost: 2D, 3D or Euclidean."""

    sequences: list[np.ndarray]
    parts: list[int] | None = None  # row counts of the parts whose costs add


class GramSpec(Struct, frozen=True, kw_only=True, tag="gram"):
    """Szczapa et al.'s trajectories. With `mirror`, all mirror images follow the recordings."""

    features: str
    channels: tuple[str, ...]  # regions, then perhaps PRODUCT and WHOLE_FACE
    sigmas: tuple[float, ...]
    step: int
    smoothing: float | None
    mirror: bool = False

    def channels_of(self, people: Sequence[SubjectFaces]) -> Iterator[Channel]:
        return self.channels_of_faces([face for person in people for face in person.faces.values()], people[0].layout)

    def channels_of_faces(self, faces: list[Face], layout: Layout) -> Iterator[Channel]:
        """With PRODUCT, the regions come only as its parts."""
        from paintrace.trajectories.smoothing import smooth

        if self.mirror:
            faces = faces + [mirrored(face, layout) for face in faces]

        def trajectories(members: Sequence[int]) -> list[np.ndarray]:
            frames = (smooth(gram_frames(face, members, self.step), self.smoothing) for face in faces)
            return [each[..., 0] if each.shape[2] == 1 else each for each in frames]

        regions = (trajectories(layout.regions[name]) for name in self.channels if name not in (PRODUCT, WHOLE_FACE))
        if PRODUCT in self.channels:
            clips = list(zip(*regions, strict=True))
            yield Channel([np.concatenate(parts, axis=1) for parts in clips], [part.shape[1] for part in clips[0]])
        else:
            yield from map(Channel, regions)
        if WHOLE_FACE in self.channels:
            yield Channel(trajectories(range(layout.size)))


class AlignedSpec(Struct, frozen=True, kw_only=True, tag="aligned"):
    """Aligned regions, less the person's baseline, all brought to one length."""

    features: str
    channels: tuple[str, ...]
    sigmas: tuple[float, ...]
    length: int
    calibration: Calibration
    references: tuple[str, ...] = ()  # among the block's recordings
    pool: bool = False  # whether the columns are a pool of candidates for prototypes, instead of everyone

    def channels_of(self, people: Sequence[SubjectFaces]) -> Iterator[Channel]:
        from paintrace.trajectories.aligned import aligned, resampled

        clips = []
        for person in people:
            resting = baseline(person.summaries, self.calibration, self.references)[0]
            clips += [resampled(aligned(face, person.layout), self.length) - resting for face in person.faces.values()]
        for name in self.channels:
            members = people[0].layout.regions[name]
            yield Channel([centred(clip[:, members]).reshape(self.length, -1) for clip in clips])


Spec = GramSpec | AlignedSpec
