"""Points that people saved themselves, from MediaPipe, dlib or any other tracker."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import ARKIT1220, MEDIAPIPE468, POINT_LAYOUTS
from paintrace.recordings.readers import face_shape, geometry, holistic, limits
from paintrace.recordings.readers.track import Request, Track

# Numbers per frame -> dimensions. No count fits two layouts.
DIMENSIONS = {size * dimensions: dimensions for size in POINT_LAYOUTS for dimensions in (2, 3)}


def from_unnamed_columns(values: np.ndarray, request: Request, notes: list[str]) -> np.ndarray:
    """(frames, numbers) to (frames, landmarks, 2 or 3), in the order that the user states."""
    frames, count = values.shape
    if count not in DIMENSIONS:
        if holistic.may_hold_face(count):
            notes.append(holistic.NOTE)
            return holistic.face_in(values)
        raise InputError(f"has {count} unnamed numbers per frame, which fit no known layout. {_cure(values)}")
    order = request.column_order()
    if order is None:
        raise InputError(
            "has unnamed columns. Set `column_order` to `interleaved` (x, y, x, y) or `blocks` (all x, then all y)."
        )
    orders = {
        "interleaved": values.reshape(frames, -1, DIMENSIONS[count]),
        "blocks": values.reshape(frames, DIMENSIONS[count], -1).transpose(0, 2, 1),
    }
    points = orders.pop(order)
    ((other_order, other),) = orders.items()
    if not face_shape.are_faces(geometry.some_faces(points)) and face_shape.are_faces(geometry.some_faces(other)):
        raise InputError(f"shows a face only in the other column order. Set `column_order` to `{other_order}`.")
    return points


def _cure(values: np.ndarray) -> str:
    if values.shape[1] / 2 in DIMENSIONS and (values[0] == np.round(values[0])).all():
        return "If it has decimal commas, save it with decimal points, or with semicolons between the cells."
    return "Save them as CSV with a header that names the points (x_0, y_0, ...) or the blendshapes."


def set_points(track: Track, points: np.ndarray, request: Request) -> None:
    """Give the track these (frames, landmarks, 2 to 4) numbers as points with one unit on every axis."""
    limits.check_frames(len(points), points[0].size)
    if points.shape[1] in holistic.POINT_COUNTS:
        track.notes.append(holistic.NOTE)
        points = holistic.face_in(points.reshape(len(points), -1))
    points = _without_centroid(points[..., :3], track.notes)  # a fourth is MediaPipe's unused visibility
    geometry.check_layout(points.shape[1])
    faces = geometry.some_faces(points)
    if len(faces) and points.shape[1] != ARKIT1220.size:  # which is in metres
        if geometry.is_normalised(faces) and (request.reading.image_size or _needs_image_size(faces)):
            width, height = _image_size(request, faces, "coordinates")
            points = points * np.array([width, height, width])[: points.shape[2]]
        elif points.shape[2] == 3 and geometry.is_flat(faces):
            points = _without_flat_axis(track, points, faces, request)
    track.points = points


def _image_size(request: Request, faces: np.ndarray, what: str) -> tuple[float, float]:
    size = request.image_size()
    if size is None:
        face_shape.check_faces(faces[..., :2])  # the size would not mend that
        raise InputError(
            f"has {what} divided by the image's size, which distorts the face. Set `image_size` to the "
            "video's [width, height], or to [1, 1] if all axes already have one unit."
        )
    return size


def _needs_image_size(faces: np.ndarray) -> bool:
    """A face that is centred, or measured in metres from the camera, has small numbers too, but true proportions."""
    if (faces[..., :2] > 0).mean() > 0.85:
        return True
    if faces.shape[1] >= MEDIAPIPE468.size and face_shape.are_stretched(faces):
        return True
    centre = np.median(faces.mean(axis=1), axis=0)
    size = np.median(np.ptp(faces, axis=1).max(axis=1))
    return bool(centre[:2].max() > 0.5 * size and (np.abs(centre[2:]) < size).all())  # partly beyond the edge


def _without_flat_axis(track: Track, points: np.ndarray, faces: np.ndarray, request: Request) -> np.ndarray:
    """A third number that is tiny beside pixels is a filler, a confidence or MediaPipe's unscaled depth."""
    third = faces[..., 2]
    if points.shape[1] < MEDIAPIPE468.size and third.min() >= 0 and third.any():
        track.set_confidences(points[..., 2], request)
        track.notes.append("Took the third number of each point as its confidence.")
    elif third.any() and request.features != "2d":
        width, _ = _image_size(request, faces, "z, but not x and y,")
        return points * np.array([1, 1, width])
    return points[..., :2]


def _without_centroid(points: np.ndarray, notes: list[str]) -> np.ndarray:
    if points.shape[1] - 1 not in POINT_LAYOUTS:
        return points
    faces = geometry.some_faces(points)
    offset = np.linalg.norm(faces[:, -1] - faces[:, :-1].mean(axis=1), axis=1)
    if not len(faces) or np.median(offset / np.ptp(faces, axis=1).max(axis=1)) > 0.1:
        return points
    notes.append("Dropped the last point, which is the centroid of the others.")
    return points[:, :-1]
