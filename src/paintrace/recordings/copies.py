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
_MOST = 0.5
_ANCHORS = (0.1, 0.3, 0.5, 0.7, 0.9)  # the frames to look up, by how much of the movement lies before them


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
    """Pairs of which one holds most of the other, or that are overlapping parts of equal files.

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
    outcomes = sorted(outcomes, key=lambda outcome: outcome.frames)
    traces = _Traces(outcomes)
    settled: set[int] = set()
    for index, outcome in enumerate(outcomes):
        if index in settled:
            continue
        for other, shared in traces.shared_frames(index).items():
            either = outcome.frames + outcomes[other].frames - shared
            if shared == either:
                settled.add(other)
            yield Copy(outcome, outcomes[other], shared / either)


class _Traces:
    """All recordings' traces end to end, in which a frame can be looked up by its first number."""

    def __init__(self, outcomes: list[Outcome]) -> None:
        self._frames = np.frombuffer(b"".join(each.trace for each in outcomes), np.float32).reshape(-1, DIRECTIONS)
        lengths = np.array([outcome.frames for outcome in outcomes])
        self._ends = np.cumsum(lengths)
        self._starts = self._ends - lengths
        self._owners = np.repeat(np.arange(len(outcomes)), lengths)
        self._order = np.argsort(self._frames[:, 0])
        self._sorted = self._frames[self._order, 0]

    def shared_frames(self, index: int) -> dict[int, int]:
        """For each other recording that holds most of this one's movement, how many frames the two have in common.

        Movement counts, rather than frames, since two made-up recordings may start from one resting face.
        """
        trace = self._trace(index)
        steps = _sizes(np.diff(trace, axis=0, prepend=trace[:1]))
        tolerance = np.float32(TOLERANCE * steps.mean() + _FLOAT32_ROUNDING * np.abs(trace).max())
        movement = steps / steps.sum() if steps.any() else np.full(len(trace), 1 / len(trace))
        anchors = np.searchsorted(np.cumsum(movement), _ANCHORS)
        shared: dict[int, int] = {}
        for owner, shift in sorted({each for anchor in anchors for each in self._alignments(index, anchor, tolerance)}):
            other = self._trace(owner)
            frames = np.arange(max(0, -shift), min(len(trace), len(other) - shift))
            same = frames[_sizes(trace[frames] - other[frames + shift]) <= tolerance]
            if movement[same].sum() > _MOST:
                shared[owner] = max(shared.get(owner, 0), len(same))
        return shared

    def _trace(self, index: int) -> np.ndarray:
        return self._frames[self._starts[index] : self._ends[index]]

    def _alignments(self, index: int, anchor: int, tolerance: np.float32) -> Iterator[tuple[int, int]]:
        """The other recordings that have this one's frame number `anchor`, and how many frames later they have it."""
        frame = self._trace(index)[anchor]
        low = np.searchsorted(self._sorted, frame[0] - tolerance)
        high = np.searchsorted(self._sorted, frame[0] + tolerance, side="right")
        places = self._order[low:high]
        distances = _sizes(self._frames[places] - frame)
        is_match = (distances <= tolerance) & (self._owners[places] != index)
        places, owners = places[is_match], self._owners[places[is_match]]
        shifts = places - self._starts[owners] - anchor
        closest_first = np.lexsort((np.abs(shifts), distances[is_match]))
        best = closest_first[np.unique(owners[closest_first], return_index=True)[1]]
        return zip(owners[best].tolist(), shifts[best].tolist(), strict=True)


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
