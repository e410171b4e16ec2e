"""Follow every face of a clip from frame to frame, and know whose it is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from paintrace.recordings.people import People, places_of
from paintrace.video.detector import Detector, tiles, whole
from paintrace.video.likeness import Likeness
from paintrace.video.mesh import FittedFace, Mesh
from paintrace.video.picture import Picture, Square

_MOST_FACES = 6  # the largest ones
_SEARCH_SECONDS = 0.5  # between searches of the whole picture
_BYSTANDER_SECONDS = 0.2  # between fits of somebody who cannot be the patient
_SMALL_SHARE = 0.25  # of the picture: a face whose square is smaller may be missed without tiles
_SAME_FACE = 0.25  # of a square's side: two centres nearer than this are one face's


@dataclass(frozen=True)
class _Sighting:
    face: FittedFace
    time: float


class Follower:
    """Give it the pictures of one clip in order. `people` then tells who the patient was.

    A candidate is somebody who may yet turn out to be the patient. The others are followed too, though less often,
    so that none of them is taken for a candidate who is hidden.
    """

    def __init__(self, detector: Detector, mesh: Mesh) -> None:
        self._detector, self._mesh = detector, mesh
        self.people = People(trust_lone_face=False)
        self._in_view: dict[int, _Sighting] = {}
        self._candidate_squares: dict[int, Square] = {}  # where each was last seen
        self._last_search = self._first_seen = -math.inf
        self._first_person = Likeness()
        self._has_seen_several = False  # faces at once

    def see(self, picture: Picture, time: float) -> dict[int, np.ndarray]:
        """The points of each candidate in this picture, by the person's number."""
        sightings = self._followed(picture, time)
        for view in self._views(picture, time, sightings):
            for square in self._detector.find(picture, view):
                if _is_new(square, sightings) and (face := self._mesh.settle(picture, square)):
                    _add(_Sighting(face, time), sightings)
        sightings = sorted(sightings, key=lambda each: -each.face.square.side)[:_MOST_FACES]

        if not self.people:
            self._first_seen = time
        places = [places_of(each.face.points[np.newaxis])[0] for each in sightings]
        self._in_view = dict(zip(self.people.see(places), sightings, strict=True))
        self._know_lone_face(picture, time)
        candidates = {
            person: sighting.face
            for person, sighting in self._in_view.items()
            if sighting.time == time and self.people.may_be_chosen(person)
        }
        self._candidate_squares |= {person: face.square for person, face in candidates.items()}
        return {person: face.points for person, face in candidates.items()}

    def _know_lone_face(self, picture: Picture, time: float) -> None:
        """In a table, a lone face is the first person's wherever it comes back. Here it must also look like theirs."""
        self._has_seen_several = self._has_seen_several or len(self._in_view) > 1
        if self._has_seen_several or not self._in_view:
            return
        ((person, sighting),) = self._in_view.items()
        if person == 0 and time in (self._first_seen, self._last_search):
            self._first_person.remember(picture, sighting.face)
        is_second = person == 1 and len(self.people) == 2
        if is_second and sighting.time == time and self._first_person.fits(picture, sighting.face):
            self.people.take_second_for_first()
            self._in_view = {0: sighting}
            self._candidate_squares.pop(1, None)

    def _followed(self, picture: Picture, time: float) -> list[_Sighting]:
        """The faces of the frame before that are still there."""
        sightings: list[_Sighting] = []
        bystanders = self._in_view.keys() - self._candidate_squares.keys()
        are_alone = len(bystanders) == len(self._in_view)  # then one might step into the patient's place unseen
        for person, last in self._in_view.items():
            if person in bystanders and not are_alone and time < last.time + _BYSTANDER_SECONDS:
                _add(last, sightings)
            elif face := self._mesh.follow(picture, last.face):
                _add(_Sighting(face, time), sightings)
        return sightings

    def _views(self, picture: Picture, time: float, sightings: list[_Sighting]) -> Iterator[Square]:
        """Where to look for more faces. `sightings` grows between the views, with what they showed."""
        patient = self._candidate_squares.get(self.people.chosen()) if self.people else None
        is_lost = patient is None or _is_new(patient, sightings)
        if patient and is_lost:
            yield patient._replace(side=2 * patient.side)
        is_due = time >= self._last_search + _SEARCH_SECONDS
        is_early = patient is None or time < self._first_seen + _SEARCH_SECONDS  # the patient may have been missed
        if is_due or is_early:
            yield whole(picture)
        if not is_due:
            return
        self._last_search = time
        if not sightings:  # perhaps a patient in bed, or a camera on its side
            yield from (whole(picture, quarter_turns) for quarter_turns in (1, 3, 2))
        largest = max((each.face.square.side for each in sightings), default=0.0)
        if largest < _SMALL_SHARE * whole(picture).side or (patient and _is_new(patient, sightings)):
            yield from tiles(picture)


def _is_new(square: Square, sightings: list[_Sighting]) -> bool:
    known = (each.face.square for each in sightings)
    return all(math.dist(square[:2], other[:2]) > _SAME_FACE * max(square.side, other.side) for other in known)


def _add(sighting: _Sighting, sightings: list[_Sighting]) -> None:
    if _is_new(sighting.face.square, sightings):
        sightings.append(sighting)
