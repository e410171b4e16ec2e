"""A folder with an image for each frame."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import av

from paintrace.errors import InputError
from paintrace.video import limits
from paintrace.video.clips import Frame
from paintrace.video.kinds import image_names
from paintrace.video.wanted import Selection, Wanted

_DECODERS = {".png": "png", ".jpg": "mjpeg", ".jpeg": "mjpeg", ".bmp": "bmp", ".tif": "tiff", ".tiff": "tiff"}
_SECONDS_PER_PIXEL = 2e-8
_IMAGES_TRIED = 10


class ImageFolder:
    """A `Clip` whose frames are ordered by the numbers in their names."""

    pixel_aspect = 1.0

    def __init__(self, folder: Path, wanted: Wanted) -> None:
        self._folder = folder
        self.fps = wanted.image_fps
        self._images = _numbered(image_names(folder))
        first_images = self._images[:_IMAGES_TRIED]
        self.duration = 0.0
        if self.fps:
            self.duration = (self._images[-1][0] + 1) / self.fps
            selection = Selection(wanted, 1 / self.fps)
            self._images = [(number, name) for number, name in self._images if selection.takes(number / self.fps)]
        self.wanted_frames = len(self._images)
        limits.check_tracked(self.wanted_frames)
        first = next(filter(None, (self._decode(name) for _, name in first_images)), None)
        if first is None:
            raise InputError(
                f"{first_images[0][1]} and the images after it cannot be read, or have more pixels than the limit of "
                f"{limits.MOST_SIDE} × {limits.MOST_SIDE}. Save them again as PNG or JPEG, under that ending."
            )
        self.width, self.height = first.width, first.height

    def decoding_seconds(self) -> float:
        return self.wanted_frames * self.width * self.height * _SECONDS_PER_PIXEL

    def frames(self) -> Iterator[Frame]:
        for number, name in self._images:
            yield Frame(number, number / self.fps if self.fps else None, self._decode(name))

    def _decode(self, name: str) -> av.VideoFrame | None:
        path = self._folder / name
        if not path.is_file() or not 0 < path.stat().st_size <= limits.MOST_IMAGE_BYTES:
            return None
        # A decoder of its own for each image, or FFmpeg would add a PNG to the one before it.
        decoder = av.CodecContext.create(_DECODERS[path.suffix.lower()], "r")
        assert isinstance(decoder, av.VideoCodecContext)
        decoder.thread_count = 1
        decoder.options = {"max_pixels": str(limits.MOST_PIXELS), "err_detect": "explode"}
        try:
            return next(iter(decoder.decode(av.Packet(path.read_bytes()))), None)
        except av.FFmpegError:
            return None


def _numbered(names: list[str]) -> list[tuple[int, str]]:
    """The images in order, each with its frame's number. A number missing from the names is a missing frame."""
    if not names:
        raise InputError("holds no images. Give a video, or a folder with an image for each frame.")
    stems = {name: name.rpartition(".")[0] for name in names}
    patterns = sorted({re.sub("[0-9]+", "*", stem) for stem in stems.values()})
    if len(patterns) > 1:
        raise InputError(
            f"holds images that are named in several ways, such as {patterns[0]} and {patterns[1]}. "
            "Keep only the numbered frames of one recording in it."
        )
    keys = sorted(([int(digits) for digits in re.findall("[0-9]+", stem)], name) for name, stem in stems.items())
    for (key, name), (next_key, next_name) in pairwise(keys):
        if key == next_key:
            raise InputError(f"holds one frame twice, as {name} and {next_name}. Keep one of each.")
    if len(keys) > 1 and keys[0][0][:-1] == keys[-1][0][:-1]:
        counters = [key[-1] for key, _ in keys]
        if median_low(later - earlier for earlier, later in pairwise(counters)) == 1:
            return [(key[-1] - counters[0], name) for key, name in keys]
    return [(number, name) for number, (_, name) in enumerate(keys)]  # named by a clock, rather than counted
