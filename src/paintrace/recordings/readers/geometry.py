"""Checks and corrections of coordinates: missing points, units and handedness."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS
from paintrace.study.data import Reading

_LARGEST_COORDINATE = 1e9
_LARGEST_NORMALISED = 2.0


def check_layout(points: np.ndarray) -> None:
    if points.shape[1] not in POINT_LAYOUTS:
        sizes = ", ".join(map(str, POINT_LAYOUTS))
        raise InputError(
            f"has {points.shape[1]} points per frame, and the known layouts have {sizes}. "
            "Save all of the tracker's points and no others."
        )


def has_face(points: np.ndarray) -> np.ndarray:
    """For each frame, whether all its points are numbers and they are not all in one place."""
    flat = points.reshape(len(points), -1)
    dimensions = points.shape[2]
    finite = np.maximum(flat.max(axis=1), -flat.min(axis=1)) < _LARGEST_COORDINATE
    return finite & (flat[:, dimensions:] != flat[:, :-dimensions]).any(axis=1)


def some_faces(points: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A few of these frames, spread over the recording: enough to tell its units."""
    return points[rows[:: len(rows) // 16 + 1]]


def has_placeholders(points: np.ndarray) -> np.ndarray:
    """For each frame, whether a point lies at (0, 0) or (-1, -1), where trackers put those they miss."""
    if points.min() > 0:
        return np.zeros(len(points), bool)
    x, y = points[..., 0], points[..., 1]
    in_image = (x < 0).mean(axis=1) < 0.25  # a centred face may really have a point there
    return in_image & ((x == y) & ((x == 0) | (x == -1))).any(axis=1)


def is_normalised(faces: np.ndarray) -> bool:
    small = (np.abs(faces[..., :2]) < _LARGEST_NORMALISED).all(axis=(1, 2))
    return bool(small.sum() > len(faces) / 2)


def image_size(reading: Reading, what: str) -> np.ndarray:
    if reading.image_size is None:
        raise InputError(
            f"has {what} divided by the image's size, which distorts the face. Set `image_size` to the "
            "video's [width, height], or to [1, 1] if all axes already have one unit."
        )
    return np.array(reading.image_size)


def _features(frame: np.ndarray) -> list[np.ndarray]:
    """The right eye, left eye, outer lips and nose tip, each as (points, dimensions)."""
    standard = POINT_LAYOUTS[len(frame)].standard
    picked = frame[[standard[number] for number in (*range(36, 60), 30)]]
    return [picked[:6], picked[6:12], picked[12:24], picked[24:]]


def looks_like_face(frame: np.ndarray) -> bool:
    """Whether each eye is a tight group, and the lips lie across from the gap between the eyes."""
    right, left, lips, _ = _features(frame)
    across = left.mean(axis=0) - right.mean(axis=0)
    down = lips.mean(axis=0) - (left + right).mean(axis=0) / 2
    width, height = np.linalg.norm(across), np.linalg.norm(down)
    spread = max(np.linalg.norm(eye.std(axis=0)) for eye in (right, left))
    return bool(spread < 0.35 * width and height > 0.4 * width and abs(across @ down) < 0.7 * width * height)


def axis_signs(frame: np.ndarray) -> np.ndarray:
    """The factors that give a face x to the right, y down and z away."""
    signs = np.ones(frame.shape[1])
    right, left, lips, tip = (part.mean(axis=0) for part in _features(frame))
    across, down = left - right, lips - (left + right) / 2
    y_up = down[1] < -abs(down[0])
    mirrored_in_image = across[0] * down[1] < across[1] * down[0]
    if mirrored_in_image:
        signs[1 if y_up else 0] = -1
    if len(signs) == 3:
        away = np.cross(across * signs, down * signs)
        nose_depth = (tip - lips) * signs @ away / np.linalg.norm(away)
        if nose_depth > 0.02 * np.linalg.norm(across):
            signs[2] = -1
    return signs if signs.min() > 0 or looks_like_face(frame) else np.abs(signs)
