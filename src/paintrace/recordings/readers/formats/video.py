"""A video or a folder of images, which is tracked as it is read."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from paintrace.recordings.readers.clip import is_clip, read_clip
from paintrace.recordings.readers.formats import tracked
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading
from paintrace.video.kinds import IMAGE_SUFFIXES, is_video
from paintrace.video.wanted import Wanted


def frames_wanted(video: str, sample: Sample, reading: Reading, fps: float | None = None) -> Wanted:
    """The frames of a sample's video that `read_sample` keeps. Raises `InputError` if its clip.json cannot be read."""
    with ExitStack() as cleanup:
        sources = [Source(path, cleanup) for path in sample.sources]
        bounds = [(trim.start, trim.end) for trim in map(read_clip, filter(is_clip, sources))]
    bounds.append((sample.start, sample.end))
    return _wanted(video, bounds, fps or reading.fps or DEFAULT_FPS, sample.fps or reading.fps)


def _wanted(
    video: str, bounds: Sequence[tuple[float | None, float | None]], fps: float | None, image_fps: float | None
) -> Wanted:
    """Settings that do not bear on this video are left out, so that changing them does not track it again."""
    start = max((start for start, _ in bounds if start), default=None)
    end = min((end for _, end in bounds if end is not None), default=None)
    if not Path(video).is_dir():
        return Wanted(start, end, fps)
    return Wanted(start, end, fps, image_fps) if image_fps else Wanted()


def _read(source: Source, request: Request) -> Track:
    from paintrace.video.tracker import Tracker

    bounds = [(trim.start, trim.end) for trim in request.trims]
    wanted = _wanted(source.path, bounds, request.fps, request.timeless_fps)
    return tracked.track_of(Tracker().track(source.path, wanted), request)


def _may_be(source: Source) -> bool:
    """A folder is listed a second time only if the listing that all formats share has an image in it."""
    if source.is_folder and not any(map(source.files, IMAGE_SUFFIXES)):
        return False
    return is_video(source.path)


FORMAT = Format(
    name="video or images",
    offers=tracked.FORMAT.offers,
    may_be=_may_be,
    matches=lambda _: True,
    read=_read,
)
