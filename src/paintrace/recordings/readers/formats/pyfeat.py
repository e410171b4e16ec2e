"""py-feat's CSV: a row per face and frame, with 68 points or MediaPipe's mesh, action units and blendshapes."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import geometry
from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.names import last_numbers
from paintrace.recordings.readers.roles import Role
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.timecodes import clock_seconds
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.readers.track import TABLE_FEATURES, Format, Request, Track
from paintrace.recordings.readers.wide import points_in_picture, read_rows
from paintrace.video.kinds import IMAGE_SUFFIXES

_OF_VIDEO = Dialect("py-feat", roles={"approxtime": Role("ignore")}, several_faces=True)
# For images, `frame` is only the order in which they were given.
_OF_IMAGES = Dialect("py-feat", roles={"input": Role("image"), "frame": Role("ignore")}, several_faces=True)
_VIDEO_RATES = (10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 240)
_NTSC = 1000 / 1001  # 29.97 is 30 times this
_NARROW = 1.02  # bounds this close make the rate as good as known


def _matches(source: Source) -> bool:
    return source.table.has("facerectx", "facescore") or source.table.has("au01", "au11", "au43")


def _read(source: Source, request: Request) -> Track:
    table = source.table
    dialect = _OF_IMAGES if _is_of_numbered_images(table) else _OF_VIDEO
    header = Header(table, request, dialect)
    track = read_rows(header, request, lambda points: _with_depth_in_pixels(points, table, request))
    if track.times is None and (fps := _video_rate(table, request, track.notes)):
        track.times = track.numbers / fps
    return one_face_a_frame(track, dialect.several_faces, lambda: points_in_picture(header))


def _is_of_numbered_images(table: TrackerTable) -> bool:
    column = table.find("input")
    names = [] if column is None else table.levels(column)[0]
    if len(names) < 2:
        return False
    if not all(name.lower().endswith(IMAGE_SUFFIXES) for name in names):
        raise InputError(f"has several videos in `input`, such as {names[0]} and {names[1]}. Save a file for each.")
    return last_numbers(names) is not None


def _with_depth_in_pixels(points: np.ndarray, table: TrackerTable, request: Request) -> np.ndarray:
    """The mesh is found in a crop around the face, and its depth is left as a share of that crop."""
    box = [column for column in map(table.find, ("facerectwidth", "facerectheight")) if column is not None]
    is_settled_by_user = request.reading.image_size is not None and not table.has("framewidth")
    if points.shape[2] == 2 or not box or is_settled_by_user:
        return points
    faces = geometry.some_faces(points)
    if not len(faces) or not geometry.is_flat(faces):
        return points
    depth = points[..., 2:] * table.numbers(box).max(axis=1)[:, None, None]
    return np.concatenate([points[..., :2], depth], axis=2)


def _video_rate(table: TrackerTable, request: Request, notes: list[str]) -> float | None:
    """`approx_time` is the frame number over the rate, rounded down to seconds, so each row bounds the rate."""
    time, frame = table.find("approxtime"), table.find("frame")
    if time is None or frame is None:
        return None
    texts, indices = table.levels(time)
    seconds = clock_seconds(texts)
    if seconds is None or np.isnan(seconds).any():
        raise InputError(
            "has cells in `approx_time` that are not minutes and seconds. Use the file as py-feat wrote it."
        )
    seconds, frames = seconds[indices], table.column(frame)
    lowest = float(np.max(frames / (seconds + 1)))
    highest = float(np.min(frames[seconds > 0] / seconds[seconds > 0], initial=np.inf))
    if _NARROW * highest < lowest:
        raise InputError("has an `approx_time` that fits no frame rate. Use the file as py-feat wrote it.")
    usual = [rate for rate in _VIDEO_RATES if lowest < rate and rate * _NTSC <= highest]
    if len(usual) == 1 and np.isfinite(highest):
        return min(usual[0], highest)
    if 0 < highest <= _NARROW * lowest:
        return (lowest + highest) / 2
    fps = request.timeless_fps
    if fps and not lowest < fps <= highest / _NTSC:
        raise InputError(f"has an `approx_time` that rules out {fps:g} frames a second. Set `fps` to the video's rate.")
    if not fps:
        if not lowest < DEFAULT_FPS <= highest / _NTSC:
            raise InputError("is too short for `approx_time` to show its frame rate. Set `fps` to the video's rate.")
        notes.append(f"`approx_time` does not settle the frame rate; took {DEFAULT_FPS:g} a second. `fps` sets it.")
    return None


FORMAT = Format("py-feat CSV", TABLE_FEATURES, lambda source: source.is_table, _matches, _read)
