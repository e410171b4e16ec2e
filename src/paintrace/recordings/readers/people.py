"""Choose one person among the faces that a tracker found."""

import math
from itertools import groupby

import numpy as np

from paintrace.errors import InputError

# The most that a face moves (in face sizes) plus grows (as a logarithm) and is still the same person.
_MOST_CHANGE = 0.75
# A person who is missed at the start still counts if seen this often, relative to the one seen most.
_STEADY_SHARE = 0.8
_MOST_PAIRS = 2500

ABSENT = "the chosen person is out of view"


def follow_largest(frames: np.ndarray, points: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which faces are those of the person who starts largest, and notes on the choice.

    `frames` (faces,) is sorted and `points` is (faces, landmarks, 2 or 3). People are told apart by
    position, since trackers reorder and renumber them.
    """
    faces = np.flatnonzero(usable)
    if (np.diff(frames[faces]) > 0).all():
        return usable, []
    x, y = points[faces, :, 0], points[faces, :, 1]
    sizes = np.maximum(np.ptp(x, axis=1), np.ptp(y, axis=1)).clip(1e-9, 1e9)
    places = np.column_stack([x.mean(axis=1), y.mean(axis=1), sizes])
    people = np.array(_link(frames[faces].tolist(), places.tolist()))
    _, first, seen = np.unique(people, return_index=True, return_counts=True)
    eligible = (frames[faces[first]] == frames[faces[0]]) | (seen >= _STEADY_SHARE * seen.max())
    chosen = np.zeros(len(frames), bool)
    chosen[faces] = people == np.argmax(sizes[first] * eligible)
    return chosen, ["Several faces are in view; followed the person who starts largest."]


def _change(old: list[float], new: list[float]) -> float:
    return math.hypot(new[0] - old[0], new[1] - old[1]) / old[2] + abs(math.log(new[2] / old[2]))


def _link(frames: list[int], places: list[list[float]]) -> list[int]:
    """Number the people, given each face's x, y and size. The closest pairs are matched first."""
    people = [-1] * len(frames)
    last_seen: dict[int, list[float]] = {}
    for _, group in groupby(range(len(frames)), frames.__getitem__):
        faces = list(group)
        if len(faces) * max(len(last_seen), len(faces)) > _MOST_PAIRS:
            raise InputError("holds too many faces to follow one. Crop the video to the subject.")
        pairs = [(_change(old, places[face]), face, who) for face in faces for who, old in last_seen.items()]
        taken = set()
        for change, face, who in sorted(pairs):
            # Until a second person has been seen, any lone face is the first one's.
            if change >= _MOST_CHANGE and len(pairs) > 1:
                break
            if people[face] < 0 and who not in taken:
                people[face] = who
                taken.add(who)
        for face in faces:
            if people[face] < 0:
                people[face] = len(last_seen)
            last_seen[people[face]] = places[face]
    return people
