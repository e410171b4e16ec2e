"""Small upright pictures of a clip, over which its points can be drawn."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from paintrace.video.clips import blamed, open_clip
from paintrace.video.orientation import Orientation
from paintrace.video.wanted import EVERY_FRAME, Wanted

if TYPE_CHECKING:
    from av import VideoFrame

_JPEG_COARSENESS = 5  # FFmpeg's quantiser, from 2 to 31


@dataclass
class Previews:
    width: int = 0  # of the upright picture that the points are in, not of the JPEGs
    height: int = 0
    times: list[float] = field(default_factory=list)  # seconds from the clip's first frame
    jpegs: list[bytes] = field(default_factory=list)


def previews(path: str | Path, wanted: Wanted = EVERY_FRAME, longest_side: int = 480) -> Previews:
    """The wanted frames as JPEGs, but for damaged ones. A folder of images needs `wanted.image_fps`."""
    result = Previews()
    with blamed(path), open_clip(path, wanted) as clip:
        for frame in clip.frames():
            if frame.time is None:
                raise ValueError("Images have no times without `image_fps`.")
            if frame.pixels is not None:
                orientation = Orientation.of(frame.pixels, clip.pixel_aspect)
                result.width, result.height = orientation.size
                result.times.append(frame.time)
                result.jpegs.append(_jpeg(frame.pixels, orientation, longest_side))
    return result


def _jpeg(frame: "VideoFrame", orientation: Orientation, longest_side: int) -> bytes:
    import av

    scale = min(longest_side / max(orientation.size), 1)
    width, height = (max(round(side * scale), 1) for side in orientation.size)
    unturned = (height, width) if orientation.transposed else (width, height)
    small = frame.reformat(*unturned, format="rgb24", interpolation="AREA", threads=1)
    upright = av.VideoFrame.from_ndarray(orientation.upright(small.to_ndarray()), format="rgb24")
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuvj420p"
    encoder.time_base, encoder.thread_count = Fraction(1), 1
    encoder.qmin = encoder.qmax = _JPEG_COARSENESS
    return bytes(encoder.encode(upright)[0])
