"""Find recordings that hold the same frames, whatever their files are called and however they were saved.

A recording's *trace* is a few numbers for each frame: its values projected onto fixed random directions. Equal frames
give equal numbers, rounded ones give close numbers, and all others differ about as much as the frames do.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from paintrace.recordings.outcome import Outcome
from paintrace.recordings.recording import Recording

DIRECTIONS = 4
# Of the usual change from one frame to the next. Two takes differ by more than that change, a rounded copy by far less.
TOLERANCE = 0.05
_NEARLY_ALL = 0.9
_FLOAT32_ROUNDING = 1e-6
_ONE_FRAME_SLACK = 4  # a single frame may be off by this many times the tolerance


class Copy(NamedTuple):
    """Two recordings with frames in common."""

    first: Outcome
    second: Outcome
    share: float  # of the frames that either has, those that both have

    @property
    def is_whole(self) -> bool:
        """Whether they are one recording, give or take a few frames at the ends."""
        return self.share >= _NEARLY_ALL


def trace_of(recording: Recording) -> bytes:
    """Frames × `DIRECTIONS` float32 numbers."""
    candidates = (recording.points, recording.blendshape_values, recording.action_unit_values)
    values = next(each for each in candidates if each is not None).reshape(len(recording), -1)
    return (values @ _directions(values.shape[1])).astype(np.float32).tobytes()


@cache
def _directions(size: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((size, DIRECTIONS), np.float32)


def copies_among(outcomes: Sequence[Outcome], checksums: Mapping[str, str]) -> list[Copy]:
    """Pairs of which one is all or part of the other, or that are overlapping parts of equal files.

    `checksums` are those of each sequence's files. Of several equal recordings, each is paired with the first alone.
    """
    read = [outcome for outcome in outcomes if outcome.frames]
    found = [*_by_frames([outcome for outcome in read if outcome.trace]), *_by_files(read, checksums)]
    pairs: dict[frozenset[str], Copy] = {}
    for copy in found:
        pairs.setdefault(frozenset((copy.first.sequence, copy.second.sequence)), copy)
    return list(pairs.values())


def _by_frames(outcomes: list[Outcome]) -> Iterator[Copy]:
    if not outcomes:
        return
    traces = _Traces(outcomes)
    settled: set[int] = set()
    for index, outcome in enumerate(outcomes):
        if index in settled:
            continue
        for other in traces.holding(index):
            if outcomes[other].frames == outcome.frames:
                settled.add(other)
            yield Copy(outcome, outcomes[other], outcome.frames / outcomes[other].frames)


class _Traces:
    """All recordings' traces end to end, in which a frame can be looked up by its first number."""

    def __init__(self, outcomes: list[Outcome]) -> None:
        self._frames = np.frombuffer(b"".join(each.trace for each in outcomes), np.float32).reshape(-1, DIRECTIONS)
        self._lengths = np.array([outcome.frames for outcome in outcomes])
        self._ends = np.cumsum(self._lengths)
        self._owners = np.repeat(np.arange(len(outcomes)), self._lengths)
        self._order = np.argsort(self._frames[:, 0])
        self._sorted = self._frames[self._order, 0]

    def holding(self, index: int) -> Iterator[int]:
        """The other recordings in which all of this one's frames come in a row."""
        length = self._lengths[index]
        trace = self._frames[self._ends[index] - length : self._ends[index]]
        steps = np.diff(trace, axis=0, prepend=trace[:1])
        tolerance = np.float32(TOLERANCE * _root_mean_square(steps) + _FLOAT32_ROUNDING * np.abs(trace).max())
        reach = _ONE_FRAME_SLACK * tolerance
        low = np.searchsorted(self._sorted, trace[0, 0] - reach)
        high = np.searchsorted(self._sorted, trace[0, 0] + reach, side="right")
        starts = self._order[low:high]
        owners = self._owners[starts]
        starts = starts[(owners != index) & (starts + length <= self._ends[owners])]
        for offset in (length - 1, length // 2, np.abs(steps).sum(axis=1).argmax(), 0):
            starts = starts[np.abs(self._frames[starts + offset] - trace[offset]).max(axis=1) <= reach]
        found = set()
        for start in np.sort(starts):
            owner = int(self._owners[start])
            if owner not in found and _root_mean_square(self._frames[start : start + length] - trace) <= tolerance:
                found.add(owner)
                yield owner


def _root_mean_square(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values, dtype=float))))


def _by_files(outcomes: list[Outcome], checksums: Mapping[str, str]) -> Iterator[Copy]:
    """Equal files give other frames if they are trimmed, resampled or tracked from another point on."""
    spans: dict[str, dict[tuple[float, float], Outcome]] = defaultdict(dict)
    for outcome in outcomes:
        if checksum := checksums.get(outcome.sequence):
            first = spans[checksum].setdefault(outcome.span, outcome)
            if first is not outcome:
                yield Copy(first, outcome, 1.0)
    for parts in spans.values():
        for one, other in combinations(parts.values(), 2):
            starts, ends = zip(one.span, other.span, strict=True)
            if max(starts) < min(ends):
                yield Copy(one, other, (min(ends) - max(starts)) / (max(ends) - min(starts)))
