"""The face among MediaPipe Holistic's points, which people save together with the body and hands, in any order."""

from itertools import product

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import MEDIAPIPE468, MEDIAPIPE478
from paintrace.recordings.readers import face_shape, geometry

NOTE = "Took the face from among MediaPipe Holistic's points."
_BODY_POINTS = 33
_HAND_POINTS = 21
_FACE_POINTS = (MEDIAPIPE468.size, MEDIAPIPE478.size)
POINT_COUNTS = {
    face + body + hands for face in _FACE_POINTS for body in (0, _BODY_POINTS) for hands in (0, 2 * _HAND_POINTS)
} - {*_FACE_POINTS}


def _places(count: int) -> list[tuple[int, int, int]]:
    """Where a face may lie in so many numbers: its first number, its points, and the numbers of each point."""
    places = []
    for face, each, hands in product(_FACE_POINTS, (3, 4, 2), (0, 2)):
        hand = _HAND_POINTS * each
        for body in {0, _BODY_POINTS * each, _BODY_POINTS * 4}:  # the body's points may have a visibility too
            if face * each + body + hands * hand == count and (body or hands or each == 4):
                firsts = {before + number * hand for before in (0, body) for number in range(hands + 1)}
                places += [(first, face, each) for first in sorted(firsts)]
    return places


def may_hold_face(count: int) -> bool:
    """Whether Holistic gives so many numbers for a frame."""
    return bool(_places(count))


def face_in(values: np.ndarray) -> np.ndarray:
    """(frames, numbers), point by point, to the (frames, landmarks, 2 or 3) that look like a face."""
    for first, face, each in _places(values.shape[1]):
        points = values[:, first : first + face * each].reshape(len(values), face, each)[..., :3]
        faces = geometry.some_faces(points)
        if len(faces) and face_shape.are_faces(faces[..., :2]):
            return points
    raise InputError(
        "has as many numbers as MediaPipe Holistic gives, but no run of them forms a face. "
        "Check that the face was found, and save each point's x, y and z together."
    )
