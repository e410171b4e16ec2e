"""OpenFace CSV: 68 points in 2D and 3D, and action units, with a row per face and frame."""

import numpy as np

from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.roles import Role
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable, plain_name
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.recordings.readers.wide import points_in_picture, read_rows

_DIALECT = Dialect(tracker="OpenFace", min_confidence=0.7, roles={"face": Role("face")}, several_faces=True)
_OPTIONS = {"auto": "-2Dfp", "2d": "-2Dfp", "3d": "-3Dfp", "action_units": "-aus"}
_OWN_COLUMNS = ("eyelmkx0", "gaze0x", "posetx", "pscale", "au04r", "au04c")
_FIRST_COLUMNS = (
    ("frame", "faceid", "timestamp", "confidence", "success"),
    ("frame", "timestamp", "confidence", "success"),  # before version 2
    ("face", "confidence"),  # for one image
)


def is_openface(table: TrackerTable) -> bool:
    """`confidence` and x_0 alone prove nothing, since other tools use those names too."""
    if table.find("x68", "lmmp0x", "eyeblinkleft") is not None:
        return False  # another tracker's measurements, to which some of OpenFace's were added
    if table.find(*_OWN_COLUMNS) is not None or {"x_0", "X_0"} <= set(table.header):
        return True
    first = tuple(filter(None, map(plain_name, table.header[:6])))
    has_its_points = table.has("x0", "x67") and "z_0" not in table.header
    return has_its_points and any(first[: len(names)] == names for names in _FIRST_COLUMNS)


def read_table(table: TrackerTable, request: Request) -> Track:
    header = Header(table, request, _DIALECT)
    track = read_rows(header, request)
    if not header.of("frame", "time", "image") and header.of("face"):
        track.numbers = np.zeros_like(track.numbers)  # the faces of a single image
    track.why_lacking = {features: _without(option) for features, option in _OPTIONS.items()}
    if track.points is None and request.features == "auto":
        track.notes.append(_without("-2Dfp"))
    return one_face_a_frame(track, _DIALECT.several_faces, lambda: _in_picture(points_in_picture(header)))


def _without(option: str) -> str:
    return f"OpenFace ran without `{option}`."


def _in_picture(points: np.ndarray | None) -> np.ndarray | None:
    """Millimetres from the camera do not shrink with distance, so a bystander would be as large as the subject."""
    if points is None or points.shape[2] == 2:
        return points
    return points[..., :2] / points[..., 2:]


def _read(source: Source, request: Request) -> Track:
    return read_table(source.table, request)


FORMAT = Format(
    name="OpenFace CSV",
    offers=("2d", "3d", "action_units"),
    may_be=lambda source: source.is_table,
    matches=lambda source: is_openface(source.table),
    read=_read,
)
