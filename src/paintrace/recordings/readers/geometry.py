"""Checks and corrections of coordinates: missing points, units, handedness, and whether they form a face."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS

NO_POINTS = "empty or zero landmarks"
_LARGEST_COORDINATE = 1e9
_LARGEST_NORMALISED = 2.0
_SAMPLED_FRAMES = 16
_LEAST_SHARE_OF_FACES = 1 / 3  # a head may be turned away for much of a recording


def check_layout(points: np.ndarray) -> None:
    if points.shape[1] not in POINT_LAYOUTS:
        sizes = ", ".join(map(str, POINT_LAYOUTS))
        raise InputError(
            f"has {points.shape[1]} points per frame, and such a layout is not supported. The known ones have {sizes}: "
            "save all the points of one of those trackers, and no others."
        )


def has_points(points: np.ndarray) -> np.ndarray:
    """For each frame, whether all its points are numbers and they are not all in one place."""
    flat = points.reshape(len(points), -1)
    dimensions = points.shape[2]
    finite = np.maximum(flat.max(axis=1), -flat.min(axis=1)) < _LARGEST_COORDINATE
    return finite & (flat[:, dimensions:] != flat[:, :-dimensions]).any(axis=1)


def some_faces(points: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """A few of these frames, by default of those with points, spread over the recording: enough to judge it by."""
    if rows is None:
        rows = np.flatnonzero(has_points(points))
    return points[rows[:: len(rows) // _SAMPLED_FRAMES + 1]]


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


def is_flat(faces: np.ndarray) -> bool:
    """Whether the third axis is tiny beside the other two."""
    extents = np.median(np.ptp(faces, axis=1), axis=0)
    return bool(extents[2] < min(0.03 * extents[:2].max(), 2))


@dataclass(frozen=True)
class _Axes:
    """The points that all layouts have, and the lines through them. Each is by frame."""

    points: np.ndarray  # (frames, 60, dimensions), by standard number
    across: np.ndarray  # from the right eye to the left one
    down: np.ndarray  # from between the eyes to the lips
    nose: np.ndarray  # from the lips to the nose's tip


@cache
def _shared_points(size: int) -> list[int]:
    return [POINT_LAYOUTS[size].standard[number] for number in range(60)]


def _axes(faces: np.ndarray) -> _Axes:
    points = faces[:, _shared_points(faces.shape[1])]
    right, left, lips = (part.sum(axis=1) / part.shape[1] for part in np.split(points[:, 36:], [6, 12], axis=1))
    return _Axes(points, left - right, lips - (left + right) / 2, points[:, 30] - lips)


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first * second).sum(axis=-1)


def are_faces(faces: np.ndarray) -> bool:
    """Whether enough of these frames show a face, at any size and turned any way short of profile.

    In a face, the lips lie across from the gap between the eyes, and points that follow one another along the jaw, an
    eye or the lips are close. Scrambled points jump about, or fall on one line.
    """
    axes = _axes(faces)
    width, height = _length(axes.across), _length(axes.down)
    size = np.maximum(width, height)
    steps = _length(np.diff(axes.points, axis=1)) / size[:, None]  # step n leads from point n to the next
    is_upright = np.abs(_dot(axes.across, axes.down)) < 0.85 * width * height
    in_proportion = np.minimum(width, height) > 0.2 * size
    has_outlines = (
        (steps[:, :16].mean(axis=1) < 0.7)
        & (steps[:, 36:41].max(axis=1) < 0.45)
        & (steps[:, 42:47].max(axis=1) < 0.45)
        & (steps[:, 48:].mean(axis=1) < 0.4)
    )
    return bool(np.count_nonzero(is_upright & in_proportion & has_outlines) > _LEAST_SHARE_OF_FACES * len(faces))


def check_faces(faces: np.ndarray) -> None:
    if not are_faces(faces):
        raise InputError(
            "has points that form no face. Check that each column holds what its name says (x, y, x, y is not all x, "
            "then all y), and that the points are in the tracker's own order."
        )


def frontal_proportion(faces: np.ndarray) -> float | None:
    """The distance from the eyes to the lips over that between the eyes, in the faces that look at the camera."""
    axes = _axes(faces)
    width = _length(axes.across)
    frontal = np.abs(_dot(axes.nose + axes.down, axes.across)) < 0.15 * width**2
    return float(np.median((_length(axes.down) / width)[frontal])) if frontal.any() else None


def axis_signs(frame: np.ndarray) -> np.ndarray:
    """The factors that give a face x to the right, y down and z away."""
    signs = np.ones(frame.shape[1])
    axes = _axes(frame[None])
    across, down, nose = axes.across[0], axes.down[0], axes.nose[0]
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
