"""What tracking a clip will cost, from its header."""

from dataclasses import dataclass
from pathlib import Path

from paintrace.video.clips import blamed, open_clip
from paintrace.video.wanted import EVERY_FRAME, Wanted

_SECONDS_PER_FRAME = 0.0058
_LIBRARIES_MB = 250
_MB_PER_FRAME = 0.006
_DECODER_MB_PER_PIXEL = 5e-5


@dataclass(frozen=True)
class Estimate:
    frames: int  # that will be tracked
    duration: float  # of the whole clip, in seconds; 0 if it is unknown
    fps: float | None  # the clip's own; None for images of unknown rate
    width: int  # of the pictures as they are stored
    height: int
    seconds: float  # of one core
    memory_mb: int


def estimate(path: str | Path, wanted: Wanted = EVERY_FRAME) -> Estimate:
    """Read the header of a video or of a folder of images, and track nothing.

    Raises
    ------
    InputError
        If the header already shows that it is no video, is cut off or is over a limit.
    """
    with blamed(path), open_clip(path, wanted) as clip:
        frames = clip.wanted_frames
        seconds = frames * _SECONDS_PER_FRAME + clip.decoding_seconds()
        memory = _LIBRARIES_MB + frames * _MB_PER_FRAME + clip.width * clip.height * _DECODER_MB_PER_PIXEL
        return Estimate(frames, clip.duration, clip.fps, clip.width, clip.height, seconds, round(memory))
