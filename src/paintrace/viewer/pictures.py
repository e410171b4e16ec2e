"""A video's part in the page: its landmarks, and small copies of its pictures."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from paintrace.errors import InputError, raise_problems
from paintrace.recordings.sample import Sample
from paintrace.video.kinds import LANDMARK_SUFFIX
from paintrace.video.limits import MOST_TRACKED_FRAMES
from paintrace.video.wanted import Wanted

LONGEST_SIDE = 640  # pixels
ENOUGH_PICTURES = 2_000  # in a page; but a video is never thinned to fewer than two a second


class Pictures(Struct):
    width: int  # of the video, upright
    height: int
    times: list[float]
    jpegs: list[bytes]


def picture_stride(videos: Sequence[str]) -> int:
    """The page gets a picture for one frame in this many. Too much video is refused here, before any is tracked."""
    if not videos:
        return 1
    from paintrace.video.estimate import estimate

    frames, problems = 0, []
    for video in videos:
        try:
            frames += estimate(video).frames
        except InputError as error:
            problems.append(str(error))
    raise_problems(list(dict.fromkeys(problems)))  # a missing library is the same problem for each
    if frames > MOST_TRACKED_FRAMES:
        raise InputError(
            f"The videos have {frames:,} frames, over a page's limit of {MOST_TRACKED_FRAMES:,}. View fewer at once."
        )
    return max(math.ceil(frames / ENOUGH_PICTURES), 1)


@contextmanager
def tracked_once(sample: Sample) -> Iterator[Sample]:
    """The sample with a private landmark file in its video's place, since a trim and a model each read it again."""
    from paintrace.video.stage import track_clips

    video, *others = sample.sources
    with TemporaryDirectory(prefix="paintrace-") as folder:
        landmarks = str(Path(folder, "video" + LANDMARK_SUFFIX))
        track_clips([(video, Wanted(), landmarks)])
        try:
            yield replace(sample, sources=(landmarks, *others))
        except InputError as error:
            raise InputError(str(error).replace(landmarks, video)) from None


def pictures_of(video: str, fps: float, stride: int) -> Pictures:
    """`fps` is the rate that its landmarks were read at, which a folder of images then takes."""
    from paintrace.video.previews import previews

    small = previews(video, Wanted(fps=fps / stride, image_fps=fps), LONGEST_SIDE)
    return Pictures(small.width, small.height, [round(time, 4) for time in small.times], small.jpegs)
