"""What reading a video will give, as far as its header tells. Nothing is tracked."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from paintrace.errors import InputError
from paintrace.recordings.forms import form_name
from paintrace.recordings.layouts import BLENDSHAPES, MEDIAPIPE478, UNBC66
from paintrace.recordings.outcome import Outcome, without_paths
from paintrace.recordings.read import ReadJob, read_for_study
from paintrace.recordings.readers import video_to_track
from paintrace.recordings.readers.formats import video as video_format
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.sample import Sample
from paintrace.video.estimate import estimate
from paintrace.video.face_model import TRACKER, SetupError
from paintrace.video.kinds import is_video

_SLACK_SECONDS = 0.5  # a header's duration is not exact; after tracking, the frames' own times decide


def outcome_without_tracking(sample: Sample, job: ReadJob) -> Outcome:
    """Landmark files are read. A video that would be tracked is forecast."""
    video = None
    if any(map(is_video, sample.sources)):
        with suppress(InputError):  # reading meets it too, and notes it
            video = video_to_track(sample, job.features, job.reading)
    if video is None:
        return read_for_study(sample, job)[0]
    outcome = Outcome(sequence=sample.sequence, subject=sample.subject, source=without_paths(video, sample.sources))
    try:
        return _forecast(outcome, video, sample, job)
    except SetupError:  # no fault of this video's
        raise
    except InputError as error:
        return replace(outcome, problem=without_paths(str(error), sample.sources))


def _forecast(outcome: Outcome, video: str, sample: Sample, job: ReadJob) -> Outcome:
    wanted = video_format.frames_wanted(video, sample, job.reading, job.fps)
    header = estimate(video, wanted)
    fps = job.fps or job.reading.fps or DEFAULT_FPS
    duration = header.duration or header.frames / (header.fps or DEFAULT_FPS)
    start, end = wanted.start or 0.0, wanted.end or duration
    if header.duration and (start >= duration or end > duration + _SLACK_SECONDS):
        raise InputError(
            f"{video}: the trim from {start:g} s to {end:g} s is outside the video, which lasts {duration:.2f} s. "
            "Give a start and a later end in seconds from its beginning."
        )
    if job.features == "blendshapes":
        layout = form = BLENDSHAPES.name
    else:
        layout = UNBC66.name if job.common_points else MEDIAPIPE478.name
        form = form_name(layout, 2 if job.features == "2d" else 3)
    return replace(
        outcome,
        layout=layout,
        form=form,
        tracker=TRACKER,
        fps=fps,
        timed=not Path(video).is_dir() or header.fps is not None,
        span=(start, end - 1 / fps),
        stretches=[max(round((end - start) * fps), 1)],
        forecast=True,
    )
