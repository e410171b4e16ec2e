"""What tracking gives, and the file that keeps it."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from paintrace.files.storage import PathLike, save_arrays
from paintrace.video.wanted import EVERY_FRAME, Wanted

POINTS = 478
FORMAT_NAME = "paintrace landmarks"
VERSION = 1


class LandmarkHeader(Struct, kw_only=True):
    """The facts about one tracked clip."""

    format: str = FORMAT_NAME
    version: int = VERSION
    tracker: str
    width: int = 0  # of the upright picture
    height: int = 0
    fps: float | None = None  # the video's own
    duration: float = 0.0  # of the whole video, in seconds
    wanted: Wanted = EVERY_FRAME
    video_sha256: str = ""  # only from `paintrace track`
    notes: list[str] = []
    problem: str = ""  # why there are no frames, worded without the video's path


@dataclass(frozen=True)
class Landmarks:
    """One person's points in the wanted frames of a clip."""

    header: LandmarkHeader
    numbers: np.ndarray  # (frames,), places in the clip
    times: np.ndarray | None  # (frames,), seconds from its first frame; None for images of unknown rate
    points: np.ndarray  # (frames, 478, 3), in pixels of the upright picture; NaN in a failed frame
    damaged: np.ndarray  # (frames,), True where the picture could not be decoded

    def save(self, path: PathLike) -> None:
        arrays = {"numbers": self.numbers, "points": self.points, "damaged": self.damaged}
        if self.times is not None:
            arrays["times"] = self.times
        save_arrays(path, self.header, arrays)
