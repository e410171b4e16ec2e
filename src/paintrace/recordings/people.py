"""Choose one person among the faces that a tracker found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from paintrace.errors import InputError

# The most that a face moves (in face sizes) plus grows (as a logarithm) and is still the same person.
_MOST_CHANGE = 0.75
# A person who is missed at the start still counts if seen this often, relative to the one seen most.
_STEADY_SHARE = 0.8
_MOST_PAIRS = 2500

ABSENT = "the chosen person is out of view"
SEVERAL_FACES = "Several faces are in view; followed the person who starts largest."

Place = Sequence[float]  # a face's x, y and size


def places_of(points: np.ndarray) -> list[Place]:
    """The place of each face in `points`, of shape (faces, landmarks, 2 or 3)."""
    x, y = points[..., 0], points[..., 1]
    sizes = np.maximum(np.ptp(x, axis=1), np.ptp(y, axis=1)).clip(1e-9, 1e9)
    return np.column_stack([x.mean(axis=1), y.mean(axis=1), sizes]).tolist()


def change(old: Place, new: Place) -> float:
    """How far a face has moved, in face sizes, plus how much it has grown or shrunk, as a logarithm."""
    return math.hypot(new[0] - old[0], new[1] - old[1]) / old[2] + abs(math.log(new[2] / old[2]))


@dataclass
class _Person:
    place: Place  # where last seen
    first_size: float
    from_start: bool
    frames_seen: int = 0


class People:
    """Numbers the people in a recording, frame by frame, and chooses the one who starts largest.

    They are told apart by position, since trackers reorder and renumber them.

    Parameters
    ----------
    trust_lone_face : bool
        Whether a lone face is the first person's wherever it is, until a second person has been seen.

    Examples
    --------
    >>> people = People(trust_lone_face=False)
    >>> people.see([(100, 50, 40), (300, 50, 90)]), people.see([(104, 50, 41)]), people.chosen()
    ([0, 1], [0], 1)
    """

    def __init__(self, trust_lone_face: bool) -> None:
        self._trust_lone_face = trust_lone_face
        self._people: list[_Person] = []

    def __len__(self) -> int:
        return len(self._people)

    def see(self, places: Sequence[Place]) -> list[int]:
        """The number of the person to whom each face of the next frame belongs."""
        is_start = not self._people
        numbers = self._match(places)
        for face, place in enumerate(places):
            if face not in numbers:
                numbers[face] = len(self._people)
                self._people.append(_Person(place, first_size=place[2], from_start=is_start))
            person = self._people[numbers[face]]
            person.place = place
            person.frames_seen += 1
        return [numbers[face] for face in range(len(places))]

    def _match(self, places: Sequence[Place]) -> dict[int, int]:
        """The known person of each face that has one. The closest pairs are matched first."""
        if len(places) * max(len(self._people), len(places)) > _MOST_PAIRS:
            raise InputError("holds too many faces to follow one. Crop the video to the subject.")
        pairs = sorted(
            (change(person.place, place), face, number)
            for face, place in enumerate(places)
            for number, person in enumerate(self._people)
        )
        is_trusted = self._trust_lone_face and len(pairs) == 1
        numbers: dict[int, int] = {}
        for amount, face, number in pairs:
            if amount >= _MOST_CHANGE and not is_trusted:
                break
            if face not in numbers and number not in numbers.values():
                numbers[face] = number
        return numbers

    def take_second_for_first(self) -> None:
        """Of two people so far, the second has turned out to be the first, in another place."""
        first, second = self._people
        first.place = second.place
        first.frames_seen += second.frames_seen
        self._people = [first]

    def may_be_chosen(self, number: int) -> bool:
        """False for good if somebody who was there at the start started larger."""
        return self._people[number].first_size >= max(each.first_size for each in self._people if each.from_start)

    def chosen(self) -> int:
        """Who starts largest, of those who are there at the start or seen steadily."""
        steady = _STEADY_SHARE * max(person.frames_seen for person in self._people)
        sizes = {
            number: person.first_size
            for number, person in enumerate(self._people)
            if person.from_start or person.frames_seen >= steady
        }
        return max(sizes, key=sizes.__getitem__)


def follow_largest(frames: np.ndarray, points: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which faces are those of the person who starts largest, and notes on the choice.

    `frames` (faces,) is sorted, `points` is (faces, landmarks, 2 or 3), and only the `usable` (faces,) count.
    """
    faces = np.flatnonzero(usable)
    if (np.diff(frames[faces]) > 0).all():
        return usable, []
    people = People(trust_lone_face=True)
    numbers = []
    sightings = zip(frames[faces].tolist(), places_of(points[faces, :, :2]), strict=True)
    for _, in_frame in groupby(sightings, key=lambda sighting: sighting[0]):
        numbers += people.see([place for _, place in in_frame])
    chosen = np.zeros(len(frames), bool)
    chosen[faces] = np.array(numbers) == people.chosen()
    return chosen, [SEVERAL_FACES]
