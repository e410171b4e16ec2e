"""A video file and a folder of images, seen alike as frames in order of time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from paintrace.errors import InputError
from paintrace.video.face_model import SetupError, require_extra
from paintrace.video.wanted import Wanted

if TYPE_CHECKING:
    from av import VideoFrame


@dataclass(frozen=True)
class Frame:
    """One frame of a clip."""

    number: int  # its place in the clip, counted from 0
    time: float | None  # seconds from the clip's first frame; None for images of unknown rate
    pixels: "VideoFrame | None"  # None if the frame is damaged


class Clip(Protocol):
    """What a clip's header says, and its frames. Problems are worded without the path."""

    width: int  # of the pictures as they are stored
    height: int
    pixel_aspect: float  # a pixel's width over its height
    fps: float | None
    duration: float  # seconds, or 0 without `fps`
    wanted_frames: int  # about how many `frames` will give

    def decoding_seconds(self) -> float:
        """Roughly how long one core takes over `frames`."""

    def frames(self) -> Iterator[Frame]:
        """The wanted frames. It may correct `fps` and `duration`."""


@contextmanager
def open_clip(path: str | Path, wanted: Wanted) -> Iterator[Clip]:
    """Read a clip's header, and refuse one that is no video, is cut off or is over a limit."""
    require_extra()
    from paintrace.video.image_folder import ImageFolder
    from paintrace.video.video_file import open_video

    if Path(path).is_dir():
        yield ImageFolder(Path(path), wanted)
    else:
        with open_video(Path(path), wanted) as video:
            yield video


@contextmanager
def blamed(path: str | Path) -> Iterator[None]:
    """Put a clip's path before the problems met inside."""
    try:
        yield
    except SetupError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path and its permissions.") from None
