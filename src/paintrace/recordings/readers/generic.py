"""Points that people saved themselves, from MediaPipe, dlib or any other tracker."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import ARKIT1220, MEDIAPIPE468, POINT_LAYOUTS
from paintrace.recordings.readers import geometry, limits
from paintrace.recordings.readers.track import Request, Track
from paintrace.study.data import Reading

# Numbers per frame -> dimensions. No count fits two layouts.
DIMENSIONS = {size * dimensions: dimensions for size in POINT_LAYOUTS for dimensions in (2, 3)}


def from_unnamed_columns(values: np.ndarray, reading: Reading) -> np.ndarray:
    """(frames, numbers) to (frames, landmarks, 2 or 3), in the order that the user states."""
    frames, count = values.shape
    if count not in DIMENSIONS:
        raise InputError(
            f"has {count} unnamed numbers per frame, which fit no known layout. Save them as CSV with a "
            "header that names the points (x_0, y_0, ...) or the blendshapes."
        )
    if reading.column_order is None:
        raise InputError(
            "has unnamed columns. Set `column_order` to `interleaved` (x, y, x, y) or `blocks` (all x, then all y)."
        )
    orders = {
        "interleaved": values.reshape(frames, -1, DIMENSIONS[count]),
        "blocks": values.reshape(frames, DIMENSIONS[count], -1).transpose(0, 2, 1),
    }
    points = orders.pop(reading.column_order)
    ((other_order, other),) = orders.items()
    frame = geometry.has_face(points).argmax()
    if geometry.looks_like_face(other[frame]) and not geometry.looks_like_face(points[frame]):
        raise InputError(f"shows a face only in the other column order. Set `column_order` to `{other_order}`.")
    return points


def set_points(track: Track, points: np.ndarray, request: Request) -> None:
    """Give the track these (frames, landmarks, 2 or 3) numbers as points with one unit on every axis."""
    limits.check_frames(len(points), points[0].size)
    points = _without_centroid(points, track.notes)
    geometry.check_layout(points)
    faces = _some_faces(points)
    if len(faces) and points.shape[1] != ARKIT1220.size:  # which is in metres
        if geometry.is_normalised(faces) and _is_in_unit_square(faces):
            width, height = geometry.image_size(request.reading, "coordinates")
            points = points * np.array([width, height, width])[: points.shape[2]]
        elif points.shape[2] == 3 and _is_flat(faces):
            points = _without_flat_axis(track, points, faces, request)
    track.points = points


def _some_faces(points: np.ndarray) -> np.ndarray:
    return geometry.some_faces(points, np.flatnonzero(geometry.has_face(points)))


def _is_in_unit_square(faces: np.ndarray) -> bool:
    """Unlike a face that is centred or measured in metres, which is small too."""
    return bool((faces[..., :2] > 0).mean() > 0.85)


def _is_flat(faces: np.ndarray) -> bool:
    extents = np.median(np.ptp(faces, axis=1), axis=0)
    return bool(extents[2] < min(0.03 * extents[:2].max(), 2))


def _without_flat_axis(track: Track, points: np.ndarray, faces: np.ndarray, request: Request) -> np.ndarray:
    """A third number that is tiny beside pixels is a filler, a confidence or MediaPipe's unscaled depth."""
    third = faces[..., 2]
    if points.shape[1] < MEDIAPIPE468.size and third.min() >= 0 and third.any():
        track.confidences = points[..., 2]
        track.failures.update([request.unconfident(points[..., 2].mean(axis=1))])
        track.notes.append("Took the third number of each point as its confidence.")
    elif third.any() and request.features != "2d":
        return points * np.array([1, 1, geometry.image_size(request.reading, "z, but not x and y,")[0]])
    return points[..., :2]


def _without_centroid(points: np.ndarray, notes: list[str]) -> np.ndarray:
    if points.shape[1] - 1 not in POINT_LAYOUTS or not len(faces := _some_faces(points)):
        return points
    offset = np.linalg.norm(faces[:, -1] - faces[:, :-1].mean(axis=1), axis=1)
    if np.median(offset / np.ptp(faces, axis=1).max(axis=1)) > 0.1:
        return points
    notes.append("Dropped the last point, which is the centroid of the others.")
    return points[:, :-1]
