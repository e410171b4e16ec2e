"""One face over time, as every reader delivers it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, POINT_LAYOUTS, Layout

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Recording:
    """Evenly spaced frames with no tracking failure left in them.

    Points have x to the image's right, y down and z away from the camera, in any one unit.
    Where a gap was too long to fill, its frames are absent and `times` jumps.
    """

    times: np.ndarray  # (frames,), seconds from the start of the source
    fps: float
    filled: np.ndarray  # (frames,), True where the tracker gave nothing usable
    points: np.ndarray | None = None  # (frames, landmarks, 2 or 3)
    confidences: np.ndarray | None = None  # (frames, landmarks)
    blendshape_values: np.ndarray | None = None  # (frames, 52), in the order of BLENDSHAPE_NAMES
    notes: tuple[str, ...] = ()  # what was filled, left out or resampled, and why
    frames_left_out: int = 0

    def __len__(self) -> int:
        return len(self.times)

    @property
    def layout(self) -> Layout:
        return BLENDSHAPES if self.points is None else POINT_LAYOUTS[self.points.shape[1]]

    @property
    def stretches(self) -> np.ndarray:
        """For each frame, the number of the unbroken stretch that it belongs to."""
        return np.concatenate([[0], np.cumsum(np.diff(self.times) * self.fps > 1.5)])

    @property
    def blendshapes(self) -> "pd.DataFrame | None":
        import pandas as pd

        if self.blendshape_values is None:
            return None
        return pd.DataFrame(
            self.blendshape_values, index=pd.Index(self.times, name="time"), columns=list(BLENDSHAPE_NAMES)
        )
