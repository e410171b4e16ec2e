"""A decoded frame, from which squares are cut for the networks."""

import math
import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paintrace.video.orientation import Orientation, shrinking
from paintrace.video.sampling import mix_colours, sample_plane

if TYPE_CHECKING:
    from av import VideoFrame

_PLANAR_YUV = re.compile(r"yuvj?4\d\dp(1[02]le)?")
_FULL_RANGE = 2  # FFmpeg's number for it
# The shares of red and blue in brightness, by FFmpeg's number for the standard: BT.709 and BT.2020, or else BT.601.
_RED_AND_BLUE = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}
_BT601 = (0.299, 0.114)
_FROM_GBR = np.array([[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]], np.float32) / 255
SMALLEST_SIDE = 8  # sampling needs two pixels each way, also in the smaller planes of colour


class Square(NamedTuple):
    """A part of the upright picture, in pixels, turned clockwise by `angle` radians about its centre."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def mapping(self, pixels: int) -> np.ndarray:
        """The (3, 3) matrix that takes (column, row, 1) of a cut of `pixels` × `pixels` to the picture."""
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        return np.array(
            [
                [cos / pixels, -sin / pixels, self.x - (cos - sin) / 2],
                [sin / pixels, cos / pixels, self.y - (sin + cos) / 2],
                [0, 0, 1],
            ]
        )


class Picture:
    """A frame as it is shown. Its turn, mirror and stretch go into where it is sampled, so no pixel is moved."""

    def __init__(self, frame: "VideoFrame", pixel_aspect: float = 1.0) -> None:
        orientation = Orientation.of(frame, pixel_aspect)
        self.width, self.height = orientation.size
        if _PLANAR_YUV.fullmatch(frame.format.name) and frame.planes[0].line_size > 0:
            bits = frame.format.components[0].bits
            is_full = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
            self._colours = _from_yuv(int(frame.colorspace), is_full, bits)
        else:
            frame, bits, self._colours = frame.reformat(format="gbrp", threads=1), 8, _FROM_GBR
        dtype = np.uint8 if bits == 8 else np.uint16
        to_stored = orientation.to_stored()
        self._planes = []
        for plane in frame.planes:
            values = np.frombuffer(plane, dtype).reshape(plane.height, -1)  # type: ignore[call-overload]
            to_plane = shrinking(round(frame.width / plane.width), round(frame.height / plane.height)) @ to_stored
            smooth = plane.width == frame.width  # colour at a lower resolution is repeated, as FFmpeg does
            self._planes.append((values, plane.width, to_plane, smooth))

    def cut(self, square: Square, out: np.ndarray) -> None:
        """Fill `out`, of shape (pixels, pixels, 3), with red, green and blue from 0 to 1. The edges repeat outwards."""
        mapping = square.mapping(len(out))
        samples = np.empty((3, *out.shape[:2]), np.uint16)
        for (values, width, to_plane, smooth), sampled in zip(self._planes, samples, strict=True):
            sample_plane(values, width, to_plane @ mapping, smooth, sampled)
        mix_colours(samples.reshape(3, -1), self._colours, out.reshape(-1))

    def covers(self, square: Square, pixels: int) -> np.ndarray:
        """For each pixel of a cut, whether it lies in the picture."""
        steps = np.arange(pixels)
        x, y, _ = (across * steps + down * steps[:, None] + start for across, down, start in square.mapping(pixels))
        return (x > -1) & (x < self.width) & (y > -1) & (y < self.height)


@cache
def _from_yuv(standard: int, is_full_range: bool, bits: int) -> np.ndarray:
    """The (3, 4) matrix that takes (Y, U, V, 1) to red, green and blue."""
    red, blue = _RED_AND_BLUE.get(standard, _BT601)
    brightness = np.array([red, 1 - red - blue, blue])
    blue_difference = (np.array([0, 0, 1]) - brightness) / (2 - 2 * blue)
    red_difference = (np.array([1, 0, 0]) - brightness) / (2 - 2 * red)
    depth = 2 ** (bits - 8)
    if is_full_range:
        black, spans = 0, np.full(3, 2**bits - 1)
    else:
        black, spans = 16 * depth, np.array([219, 224, 224]) * depth
    weights = np.linalg.inv(spans[:, None] * np.array([brightness, blue_difference, red_difference]))
    return np.column_stack([weights, -weights @ (black, 128 * depth, 128 * depth)]).astype(np.float32)
