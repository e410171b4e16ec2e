"""One face over time, as every reader delivers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from paintrace.recordings.layouts import ACTION_UNITS, BLENDSHAPE_NAMES, BLENDSHAPES, POINT_LAYOUTS, Layout

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Recording:
    """One face over time, in evenly spaced frames with no tracking failure left in them.

    Where a gap was too long to fill, its frames are absent and `times` jumps.

    Parameters
    ----------
    times : ndarray, shape (n_frames,)
        Seconds from the start of the source.
    fps : float
        Frames a second.
    filled : ndarray of bool, shape (n_frames,)
        True where the tracker gave nothing usable, so that the frame was interpolated.
    points : ndarray, shape (n_frames, n_landmarks, 2 or 3), optional
        x to the image's right, y down and z away from the camera, in any one unit.
    confidences : ndarray, shape (n_frames, n_landmarks), optional
        The tracker's confidence in each point.
    blendshape_values : ndarray, shape (n_frames, 52), optional
        ARKit's coefficients, in alphabetical order.
    notes : tuple of str
        What was filled, left out or resampled, and why.
    frames_left_out : int
        Failed frames at the ends and in long gaps.
    action_unit_values : ndarray, shape (n_frames, n_units), optional
        On the tracker's own scale: intensities of 0 to 5 from OpenFace and LibreFace, probabilities from py-feat.
    action_unit_names : tuple of str
        The name of each of those columns, such as "AU04".
    tracker : str
        Such as "OpenFace", or "" if the source does not tell.
    timed : bool
        False if the source has no times and nobody gave its rate, so that 30 frames a second were assumed.

    Examples
    --------
    >>> recording = Recording(
    ...     times=np.array([0.0, 0.04, 1.0]),
    ...     fps=25,
    ...     filled=np.zeros(3, bool),
    ...     action_unit_values=np.array([[0.5], [1.5], [0.0]]),
    ...     action_unit_names=("AU04",),
    ... )
    >>> recording.action_units["AU04"].tolist()
    [0.5, 1.5, 0.0]
    >>> recording.stretches.tolist()
    [0, 0, 1]
    """

    times: np.ndarray
    fps: float
    filled: np.ndarray
    points: np.ndarray | None = None
    confidences: np.ndarray | None = None
    blendshape_values: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    frames_left_out: int = 0
    action_unit_values: np.ndarray | None = None
    action_unit_names: tuple[str, ...] = ()
    tracker: str = ""
    timed: bool = True

    def __len__(self) -> int:
        return len(self.times)

    @property
    def layout(self) -> Layout:
        """That of the points, or else of what the recording holds instead."""
        if self.points is not None:
            return POINT_LAYOUTS[self.points.shape[1]]
        if self.blendshape_values is None and self.action_unit_values is not None:
            return ACTION_UNITS
        return BLENDSHAPES

    @property
    def stretches(self) -> np.ndarray:
        """For each frame, the number of the unbroken stretch that it belongs to."""
        return np.concatenate([[0], np.cumsum(np.diff(self.times) * self.fps > 1.5)])

    @property
    def blendshapes(self) -> "pd.DataFrame | None":
        """The 52 blendshapes by time, or None."""
        return self._by_time(self.blendshape_values, BLENDSHAPE_NAMES)

    @property
    def action_units(self) -> "pd.DataFrame | None":
        """The tracker's action units by time, or None."""
        return self._by_time(self.action_unit_values, self.action_unit_names)

    def _by_time(self, values: np.ndarray | None, names: Sequence[str]) -> "pd.DataFrame | None":
        if values is None:
            return None
        import pandas as pd

        return pd.DataFrame(values, index=pd.Index(self.times, name="time"), columns=list(names))
