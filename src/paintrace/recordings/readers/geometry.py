"""Checks of coordinates: their number, missing points and units."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS

NO_POINTS = "empty or zero landmarks"
_LARGEST_COORDINATE = 1e9
_LARGEST_NORMALISED = 4.0  # a width
_SAMPLED_FRAMES = 16


def check_layout(count: int) -> None:
    if count not in POINT_LAYOUTS:
        sizes = ", ".join(map(str, POINT_LAYOUTS))
        raise InputError(
            f"has {count} points per frame, and such a layout is not supported. The known ones have {sizes}: "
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
        spread = some_faces(points, np.arange(len(points)))
        if has_points(spread).all():
            return spread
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
    """Whether the faces are too small for pixels, wherever they lie."""
    small = np.ptp(faces[..., 0], axis=1) < _LARGEST_NORMALISED
    return bool(small.sum() > len(faces) / 2)


def is_flat(faces: np.ndarray) -> bool:
    """Whether the third axis is tiny beside the other two."""
    extents = np.median(np.ptp(faces, axis=1), axis=0)
    return bool(extents[2] < min(0.03 * extents[:2].max(), 2))
