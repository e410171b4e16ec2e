"""Choose one person among the faces that a tracker found."""

import math

import numpy as np

from paintrace.errors import InputError

# The most that a face moves (in face sizes) plus grows (as a logarithm) and is still the same person.
_MOST_CHANGE = 0.75
# A person who is missed at the start still counts if seen this often, relative to the one seen most.
_STEADY_SHARE = 0.8
_MOST_FACES = 50

ABSENT = "the chosen person is out of view"


def follow_largest(
    frames: np.ndarray, points: np.ndarray, usable: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Which faces are those of the person who starts largest, and notes on the choice.

    `frames` (faces,) is sorted and `points` is (faces, landmarks, 2 or 3). People are told apart by
    position, since trackers reorder and renumber them.
    """
    faces = np.flatnonzero(usable)
    if (np.diff(frames[faces]) > 0).all():
        return usable, []
    flat = points[faces, :, :2]
    sizes = np.ptp(flat, axis=1).max(axis=1)
    people = _link(frames[faces], np.column_stack([flat.mean(axis=1), sizes]))
    _, first, seen = np.unique(people, return_index=True, return_counts=True)
    eligible = (frames[faces[first]] == frames[faces[0]]) | (seen >= _STEADY_SHARE * seen.max())
    chosen = np.zeros(len(frames), bool)
    chosen[faces] = people == np.argmax(sizes[first] * eligible)
    return chosen, ["Several faces are in view; followed the person who starts largest."]


def _link(frames: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Number the people, given each face's x, y and size."""
    people = np.full(len(frames), -1)
    last_seen = np.empty((0, 3))
    for faces in np.split(np.arange(len(frames)), np.flatnonzero(np.diff(frames)) + 1):
        if len(faces) > _MOST_FACES or len(last_seen) > _MOST_FACES**2:
            raise InputError("holds too many faces to follow one. Crop the video to the subject.")
        here = places[faces, None]
        change = np.linalg.norm(here[..., :2] - last_seen[:, :2], axis=2) / last_seen[:, 2]
        change += np.abs(np.log(here[..., 2] / last_seen[:, 2]))
        if change.shape == (1, 1):
            change[:] = 0  # nobody else has been seen
        while change.size and change.min() < _MOST_CHANGE:
            face, person = divmod(int(change.argmin()), len(last_seen))
            people[faces[face]] = person
            change[face], change[:, person] = math.inf, math.inf
        new = faces[people[faces] < 0]
        people[new] = len(last_seen) + np.arange(len(new))
        last_seen = np.concatenate([last_seen, places[new]])
        last_seen[people[faces]] = places[faces]
    return people
