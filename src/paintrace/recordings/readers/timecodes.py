"""Times written as text: clock times, dates with times, and timecodes that count frames."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.files.table_cells import is_missing

APP_RATE = 60  # of Live Link Face's timecode, unless it follows another device
_RATES = (24, 25, 30, 48, 50, APP_RATE)
_TIMECODE = re.compile(r"(\d{1,3}):(\d\d?):(\d\d?)[:;](\d\d?(?:[.,]\d+)?)")
# Whatever stands around the time of day, such as a date or a zone, changes nothing within a recording.
_CLOCK_TIME = re.compile(r"(?<![\d:])(?:(\d{1,3}):)?(\d{1,3}):(\d\d?)(?:[.,](\d+)|[: ](\d{3}(?:\d{3})?))?(?![\d:])")
# As in files' names, which hold no colons: 10-00-59-900 or 20250304_100059_900000.
_COLONLESS = re.compile(r"(?<!\d)([012]\d)([-_.]?)([0-5]\d)\2([0-5]\d)[-_.](\d{3}|\d{6})$")
_TURNS = (3600, 12 * 3600, 24 * 3600)  # seconds after which a clock may start again


def clock_seconds(texts: Sequence[str]) -> np.ndarray | None:
    """Seconds for texts such as "01:02.5" or "2025-01-01 10:00:00.033", or None if any is no time.

    Examples
    --------
    >>> clock_seconds(["2025-01-01T23:59:59.5Z", "2025-01-02T00:00:00Z"]).tolist()
    [86399.5, 86400.0]
    """
    seconds = np.full(len(texts), np.nan)
    for index, text in enumerate(texts):
        if match := _CLOCK_TIME.search(_COLONLESS.sub(r"\1:\3:\4.\5", text[:100])):
            hours, minutes, whole, decimals, milliseconds = match.groups("")
            fraction = float(f"0.{decimals or milliseconds}")
            seconds[index] = int(hours or 0) * 3600 + int(minutes) * 60 + int(whole) + fraction
        elif not is_missing(text):
            return None
    return _unwound(seconds)


def _unwound(seconds: np.ndarray) -> np.ndarray:
    """A recording may run past midnight."""
    known = np.flatnonzero(np.isfinite(seconds))
    steps = np.diff(seconds[known])
    for turn in _TURNS:
        seconds[known[1:]] += turn * np.cumsum((steps >= -turn) & (steps < 60 - turn))
    return seconds


@dataclass(frozen=True)
class Timecodes:
    """HH:MM:SS:FF.fff, whose last field counts frames at a rate that is not written down."""

    whole: np.ndarray  # seconds
    frames: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Timecodes | None":
        matches = [_TIMECODE.fullmatch(text) for text in texts]
        fields = [[float(field.replace(",", ".")) for field in match.groups()] for match in matches if match]
        if len(fields) < len(texts):
            return None
        hours, minutes, seconds, frames = np.array(fields).T
        return cls(_unwound(hours * 3600 + minutes * 60 + seconds), frames)

    def seconds(self, rate: float) -> np.ndarray:
        return self.whole + self.frames / rate

    @property
    def step(self) -> float:
        """How many of the timecode's frames usually lie between two rows."""
        steps = np.diff(self.frames)[np.diff(self.whole) == 0]
        steps = np.sort(steps[steps > 0])
        return float(steps[(len(steps) - 1) // 2]) if len(steps) else 1.0

    @property
    def possible_rates(self) -> list[int]:
        return [rate for rate in _RATES if rate > self.frames.max()]

    def nearest_rate(self, estimate: float) -> int | None:
        """The possible rate within a tenth of an estimate, if there is one."""
        rate = min(self.possible_rates, key=lambda rate: abs(rate - estimate), default=None)
        return rate if rate and abs(rate - estimate) < 0.1 * rate else None

    def shown_rate(self) -> float | None:
        """The rate, if the timecodes themselves leave no doubt: mostly, by where the count starts again."""
        possible = self.possible_rates
        if not possible:
            return float(np.floor(self.frames.max()) + 1)
        if len(possible) == 1:
            return possible[0]
        before = np.flatnonzero(np.diff(self.whole) == 1)  # the last row of each second
        if len(before):
            estimates = self.frames[before] + self.step - self.frames[before + 1]
            if rate := self.nearest_rate(float(np.median(estimates))):
                return rate
        # Frames were lost just where the second changes, but the whole seconds between show the highest count.
        return possible[0] if len(before) > 2 else None
