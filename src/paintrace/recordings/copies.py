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
TOLERANCE = 0.1
_NEARLY_ALL = 0.9
_FLOAT32_ROUNDING = 1e-6
_ANCHORS = (0.2, 0.5, 0.8)  # the frames to look up, by how much of the movement lies before them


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
        lengths = np.array([outcome.frames for outcome in outcomes])
        self._ends = np.cumsum(lengths)
        self._starts = self._ends - lengths
        self._owners = np.repeat(np.arange(len(outcomes)), lengths)
        self._order = np.argsort(self._frames[:, 0])
        self._first, self._second = (self._frames[self._order, direction] for direction in (0, 1))

    def holding(self, index: int) -> list[int]:
        """The other recordings in which this one's frames come in a row.

        A few may differ, as where one copy has lost its failure flags. Those that agree must hold most of the
        movement, since two made-up recordings may share a resting face.
        """
        trace = self._frames[self._starts[index] : self._ends[index]]
        steps = _sizes(np.diff(trace, axis=0, prepend=trace[:1]))
        tolerance = np.float32(TOLERANCE * steps.mean() + _FLOAT32_ROUNDING * np.abs(trace).max())
        movement = steps / steps.sum() if steps.any() else np.full(len(trace), 1 / len(trace))
        anchors = np.searchsorted(np.cumsum(movement), _ANCHORS)
        starts = np.unique(np.concatenate([self._places_of(trace[anchor], tolerance) - anchor for anchor in anchors]))
        starts = starts[starts >= 0]
        owners = self._owners[starts]
        fits = (owners != index) & (starts + len(trace) <= self._ends[owners])
        found: list[int] = []
        for start, owner in zip(starts[fits].tolist(), owners[fits].tolist(), strict=True):
            if owner not in found[-1:]:
                same = _sizes(self._frames[start : start + len(trace)] - trace) <= tolerance
                if same.mean() >= _NEARLY_ALL and movement[same].sum() > 0.5:
                    found.append(owner)
        return found

    def _places_of(self, frame: np.ndarray, tolerance: np.float32) -> np.ndarray:
        low = np.searchsorted(self._first, frame[0] - tolerance)
        high = np.searchsorted(self._first, frame[0] + tolerance, side="right")
        # In a large study that leaves thousands. Their second numbers lie in a row, so those are quick to sift.
        places = self._order[low + np.flatnonzero(np.abs(self._second[low:high] - frame[1]) <= tolerance)]
        return places[_sizes(self._frames[places] - frame) <= tolerance]


def _sizes(differences: np.ndarray) -> np.ndarray:
    """The largest of each frame's numbers."""
    return np.abs(differences).max(axis=1)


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
