"""Whether points form a face, and which way it is turned. Points are known by their standard numbers."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import MEDIAPIPE468, POINT_LAYOUTS

_SHARED_POINTS = 60  # all layouts have those before the inner lips
_RIGHT_EYE, _LEFT_EYE, _LIPS, _NOSE_TIP = range(36, 42), range(42, 48), range(48, 60), [30]
# Each outline, and the longest that a step from point to point may be, in face sizes. Real ones are about half that.
_OUTLINES = {range(17): 0.9, _RIGHT_EYE: 0.45, _LEFT_EYE: 0.45, _LIPS: 0.6}
_PROPORTIONS = (0.9, 1.35)  # of real faces: from the eyes to the lips, over the distance between the eyes
_PROPORTIONS_OF_A_MESH = (0.9, 1.45)  # MediaPipe's faces are longer
_LEAST_SHARE_OF_FACES = 1 / 3  # a head may be turned away for much of a recording


def _mean_of(numbers: Sequence[int]) -> np.ndarray:
    """The weights that give the mean of these among the shared points."""
    weights = np.zeros(_SHARED_POINTS)
    weights[list(numbers)] = 1 / len(numbers)
    return weights


# As weights, so that one product gives them: `across` leads from the right eye to the left one, `down` from between
# the eyes to the lips, and `nose` from the lips to the nose's tip.
_ACROSS_DOWN_NOSE = np.array(
    [
        _mean_of(_LEFT_EYE) - _mean_of(_RIGHT_EYE),
        _mean_of(_LIPS) - _mean_of([*_RIGHT_EYE, *_LEFT_EYE]),
        _mean_of(_NOSE_TIP) - _mean_of(_LIPS),
    ]
)
_STEP_STARTS = np.concatenate([outline[:-1] for outline in _OUTLINES])
_LONGEST_STEPS = np.array([limit for outline, limit in _OUTLINES.items() for _ in outline[:-1]])


@cache
def _shared_points(size: int) -> np.ndarray:
    return np.array([POINT_LAYOUTS[size].standard[number] for number in range(_SHARED_POINTS)])


def _directions(faces: np.ndarray) -> np.ndarray:
    """`across`, `down` and `nose`, each of shape (frames, dimensions)."""
    return (_ACROSS_DOWN_NOSE @ faces[:, _shared_points(faces.shape[1])]).swapaxes(0, 1)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i", first, second)


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(_dot(vectors, vectors))


def are_faces(faces: np.ndarray) -> bool:
    """Whether enough of these (frames, landmarks, 2 or 3) show a face, of any size and turned any way short of profile.

    In a face, the lips lie across from the gap between the eyes, and points that follow one another along the jaw, an
    eye or the lips are close. Scrambled points jump about, or fall on one line.
    """
    across, down, _ = _directions(faces)
    width, height = _length(across), _length(down)
    size = np.maximum(width, height)
    is_square = np.abs(_dot(across, down)) < 0.85 * width * height
    in_proportion = np.minimum(width, height) > 0.2 * size
    points = faces[:, _shared_points(faces.shape[1])]
    steps = _length(points[:, 1:] - points[:, :-1])[:, _STEP_STARTS]
    has_outlines = (steps / _LONGEST_STEPS).max(axis=1) < size
    return bool(np.count_nonzero(is_square & in_proportion & has_outlines) > _LEAST_SHARE_OF_FACES * len(faces))


def check_faces(faces: np.ndarray) -> None:
    if not are_faces(faces):
        raise InputError(
            "has points that form no face. Check that each column holds what its name says (x, y, x, y is not all x, "
            "then all y), and that the points are in the tracker's own order."
        )


def are_stretched(faces: np.ndarray) -> bool | None:
    """Whether those that look at the camera are longer or wider than real faces are. None if none does."""
    across, down, nose = _directions(faces)
    width = _length(across)
    frontal = np.abs(_dot(nose + down, across)) < 0.15 * width**2
    if not frontal.any():
        return None
    least, most = _PROPORTIONS_OF_A_MESH if faces.shape[1] >= MEDIAPIPE468.size else _PROPORTIONS
    return not least < np.median((_length(down) / width)[frontal]) < most


def axis_signs(frame: np.ndarray) -> np.ndarray:
    """The factors that give a face x to the right, y down and z away."""
    signs = np.ones(frame.shape[1])
    across, down, nose = _directions(frame[None])[:, 0]
    y_up = down[1] < -abs(down[0])
    mirrored_in_image = across[0] * down[1] < across[1] * down[0]
    if mirrored_in_image:
        signs[1 if y_up else 0] = -1
    if len(signs) == 3:
        away = np.cross(across * signs, down * signs)
        nose_depth = nose * signs @ away / np.linalg.norm(away)
        if nose_depth > 0.02 * np.linalg.norm(across):
            signs[2] = -1
    return signs if signs.min() > 0 or are_faces(frame[None]) else np.abs(signs)
