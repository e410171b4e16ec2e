"""The tracking jobs. Each clip's landmarks are a file of their own, which a killed job does not lose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from paintrace.errors import InputError
from paintrace.evaluation.intake import Subject
from paintrace.files.memo import Memo
from paintrace.pipeline.plan import Needs, digest
from paintrace.pipeline.planner import Planner, label_of
from paintrace.pipeline.raw_files import Fingerprint, RawFiles
from paintrace.pipeline.stages import SHARED
from paintrace.recordings.sample import Sample
from paintrace.study.data import Features, Reading
from paintrace.study.settings import Study
from paintrace.video.face_model import FACE_MODEL_SHA256, SetupError
from paintrace.video.kinds import LANDMARK_SUFFIX, is_video
from paintrace.video.wanted import Wanted

JOB_SECONDS = 60  # a subject's shorter clips share a job, and so its start-up


class Effort(NamedTuple):
    frames: int
    seconds: float
    megabytes: float


class PlannedClip(NamedTuple):
    video: str
    wanted: Wanted
    landmarks: str  # relative to the results folder
    effort: Effort


class Tracked(NamedTuple):
    samples: list[Sample]  # with each video's landmark file in its place
    marks: list[str]  # the outputs of the jobs that make those files


class TrackJobs:
    def __init__(self, planner: Planner, raw_files: RawFiles, study: Study) -> None:
        self._planner, self._raw_files, self._features = planner, raw_files, study.features
        self._efforts = Memo(f"videos-{digest(study.dataset.path)}", Effort)
        self._choices = Memo(f"choices-{digest(study.dataset.path)}", str)

    def add(self, subject: Subject, contents: Sequence[Fingerprint]) -> Tracked:
        """Only what is needed is tracked: a sheet may name a video beside the landmarks that were made from it."""
        clips: dict[str, PlannedClip] = {}
        tracked = []
        for sample, content in zip(subject.samples, contents, strict=True):
            if video := self._needed_video(sample, content, subject.reading):
                clip = self._clip(video, sample, subject)
                clips[clip.landmarks] = clip
                self._planner.guessed_lengths[sample.sequence] = max(clip.effort.frames, 1)
                sources = tuple(clip.landmarks if path == video else path for path in sample.sources)
                sample = replace(sample, sources=sources)
            tracked.append(sample)
        name = subject.samples[0].subject
        return Tracked(tracked, [self._add_job(batch, name) for batch in _batches(list(clips.values()))])

    def save(self) -> None:
        self._raw_files.save()
        self._efforts.save()
        self._choices.save()

    def _needed_video(self, sample: Sample, content: Fingerprint, reading: Reading) -> str | None:
        """Telling it may take reading the other sources, so the answer is remembered."""
        has_folder = content.files > len(sample.sources)  # slow to list, so its answer is remembered too
        if not has_folder and not any(map(is_video, sample.sources)):
            return None
        state = digest(content, reading, self._planner.code_digest("read", frozenset()))
        for features in self._features:
            choose = partial(_video_to_track, sample, features, reading)
            with suppress(InputError):  # reading meets it too, and lists it with the other problems
                if video := self._choices.answer(digest(sample.sources, features), state, choose):
                    return video
        return None

    def _clip(self, video: str, sample: Sample, subject: Subject) -> PlannedClip:
        from paintrace.recordings.readers.formats.video import frames_wanted

        try:
            wanted = frames_wanted(video, sample, subject.reading, subject.fps)
        except InputError:  # a faulty trim, which reading lists with the other problems
            wanted = Wanted()
        content = self._raw_files.fingerprint([video])
        mark = digest(content, wanted, FACE_MODEL_SHA256, self._planner.code_digest("track", frozenset()))
        effort = self._efforts.answer(digest(content), mark, lambda: _effort(video, wanted))
        return PlannedClip(video, wanted, f"{SHARED}/landmarks/{mark}{LANDMARK_SUFFIX}", effort)

    def _add_job(self, clips: list[PlannedClip], subject: str) -> str:
        landmarks = [clip.landmarks for clip in clips]
        job = self._planner.add(
            "track",
            [(clip.video, clip.wanted, clip.landmarks) for clip in clips],
            needs=Needs(1 + sum(clip.effort.seconds for clip in clips), max(clip.effort.megabytes for clip in clips)),
            wildcards={"subject": label_of(subject)},
            identity=(subject, landmarks),
        )
        job.side_outputs = landmarks
        return job.output


def _video_to_track(sample: Sample, features: Features, reading: Reading) -> str:
    """Or an empty text. The readers are imported only now, since most runs know the answer."""
    if not any(map(is_video, sample.sources)):
        return ""
    from paintrace.recordings.readers import video_to_track

    return video_to_track(sample, features, reading) or ""


def _effort(video: str, wanted: Wanted) -> Effort:
    from paintrace.video.estimate import estimate

    try:
        found = estimate(Path(video), wanted)
    except SetupError:
        raise
    except InputError:  # tracking stores it, so that it is listed with the other problems
        return Effort(0, 0.0, Needs().megabytes)
    return Effort(found.frames, found.seconds, found.memory_mb)


def _batches(clips: list[PlannedClip]) -> Iterator[list[PlannedClip]]:
    batch: list[PlannedClip] = []
    for clip in clips:
        if batch and sum(each.effort.seconds for each in [*batch, clip]) > JOB_SECONDS:
            yield batch
            batch = []
        batch.append(clip)
    if batch:
        yield batch
