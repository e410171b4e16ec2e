"""Which frames of a video are tracked."""

import math

from msgspec import Struct

TIMESTAMP_ROUNDING = 1e-3  # Matroska stores whole milliseconds
_SAME_RATE = 0.02  # 59.94 frames a second count as twice 30
_LONGEST_STEP = 0.5  # seconds; a face is not followed across more


class Wanted(Struct, frozen=True, omit_defaults=True):
    """The frames to track. By default, all of them.

    Parameters
    ----------
    start, end : float, optional
        Seconds from the first frame.
    fps : float, optional
        The rate that will be kept. Of a video that is n times as fast or more, one frame in n is tracked.
    image_fps : float, optional
        The rate of a folder of images. Without it they have no times, and all are tracked.
    """

    start: float | None = None
    end: float | None = None
    fps: float | None = None
    image_fps: float | None = None


EVERY_FRAME = Wanted()


class Selection:
    """Decides frame by frame, in order of time. `period` is the video's usual time between frames.

    Examples
    --------
    >>> selection = Selection(Wanted(start=0.2, end=0.7, fps=5), period=0.1)
    >>> [number for number in range(10) if selection.takes(number / 10)]
    [2, 4, 6]
    """

    def __init__(self, wanted: Wanted, period: float) -> None:
        step = min(1 / wanted.fps, _LONGEST_STEP) if wanted.fps else period
        self.stride = max(int(step / period * (1 + _SAME_RATE)), 1)
        self.start = (wanted.start or 0.0) - TIMESTAMP_ROUNDING
        self.end = math.inf if wanted.end is None else wanted.end - TIMESTAMP_ROUNDING
        self._least_step = (self.stride - 0.5) * period if self.stride > 1 else 0.0
        self._period = period
        self._last = -math.inf

    def takes(self, time: float) -> bool:
        if not self.start <= time < self.end or time - self._last <= self._least_step:
            return False
        self._last = time
        return True

    def expected(self, duration: float) -> int:
        """About how many frames it takes of a video that lasts this long."""
        seconds = max(min(self.end, duration) - max(self.start, 0.0), 0.0)
        return math.ceil(round(seconds / self._period) / self.stride)
