"""A table with a row per frame and landmark, or per frame and blendshape."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import holistic, limits
from paintrace.recordings.readers.blendshapes import in_standard_order
from paintrace.recordings.readers.columns import LEAST_SERIES, sort_columns
from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.generic import set_points
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.roles import Role
from paintrace.recordings.readers.rows import row_track
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import Table, plain_name
from paintrace.recordings.readers.track import Format, Request, Track

_LANDMARK_NAMES = (
    *(
        noun + ending
        for noun in ("landmark", "point", "keypoint", "vertex", "lm", "kp", "part")
        for ending in ("id", "index", "idx", "number", "num", "no", "")
    ),
    *("id", "idx", "index"),
)
_PART_NAMES = ("type", "landmarktype", "part", "bodypart", "component", "category", "group", "kind", "source")
_BLENDSHAPE_NAMES = ("blendshape", "blendshapename", "categoryname", "category", "name")
_SCORE_NAMES = ("score", "value", "weight")
_UNGROUPED = "has a row per point, but no column that groups them into frames. Add `frame`."


def _matches(source: Source) -> bool:
    table = source.table
    if table.has("x", "y"):
        # Beside a column for each coordinate, X and Y are the place of the head.
        return all(len(each.numbers) < LEAST_SERIES for each in sort_columns(table.header).point_sets)
    return None not in (table.find(*_BLENDSHAPE_NAMES), table.find(*_SCORE_NAMES))


def _read(source: Source, request: Request) -> Track:
    table = source.table
    if not table.has("x", "y"):
        return _read_blendshapes(table, request)
    if not request.wants_points:
        return Track(numbers=np.arange(0))
    landmark = table.find(*_LANDMARK_NAMES)
    if landmark is None:
        raise InputError("has no column that numbers the points. Add `landmark`.")
    header = _header(table, request, {plain_name(table.header[landmark]): Role("ignore"), "score": Role("confidence")})
    axes = [column for column in map(table.find, "xyz") if column is not None]
    table.load([*header.numeric, landmark, *axes])
    of_face = _rows_of_the_face(table)
    track, entries = _entries(header, request, of_face)
    if of_face is not None:
        track.notes.append(holistic.NOTE)
    slots = _slots(table.column(landmark), of_face)
    set_points(track, _spread(entries, slots, table.numbers(axes)), request)
    points = track.points
    return one_face_a_frame(track, False, lambda: points)


def _read_blendshapes(table: Table, request: Request) -> Track:
    name, score = table.find(*_BLENDSHAPE_NAMES), table.find(*_SCORE_NAMES)
    assert name is not None and score is not None
    header = _header(table, request, dict.fromkeys((*_BLENDSHAPE_NAMES, *_SCORE_NAMES, "index"), Role("ignore")))
    track, entries = _entries(header, request, None)
    names, slots = table.levels(name)
    track.blendshapes = in_standard_order(names, _spread(entries, slots, table.numbers([score]))[..., 0])
    return one_face_a_frame(track, False, lambda: None)


def _header(table: Table, request: Request, roles: dict[str, Role]) -> Header:
    header = Header(table, request, Dialect(roles=roles))
    if not header.of("frame", "time", "image"):  # known before millions of rows are parsed
        others = ", ".join(map(table.label, header.unexplained[:10]))
        raise InputError(_UNGROUPED + (f" If one of {others} does, say so in `column_roles`." if others else ""))
    return header


def _rows_of_the_face(table: Table) -> np.ndarray | None:
    """Where a column also names the body and hands, as for MediaPipe Holistic, which rows are the face's."""
    for column in map(table.find, _PART_NAMES):
        if column is not None:
            texts, indices = table.levels(column)
            is_face = np.array(["face" in text.lower() for text in texts])
            if is_face.any() and not is_face.all():
                return is_face[indices]
    return None


def _entries(header: Header, request: Request, counted: np.ndarray | None) -> tuple[Track, np.ndarray]:
    """A track with an entry for each frame and face, and the entry of each row."""
    rows = row_track(header, request, is_long=True, counted=counted)
    key = rows.numbers
    if rows.face_ids is not None:
        ids, faces = np.unique(rows.face_ids, return_inverse=True)
        key = key * len(ids) + faces
    _, first, entries = np.unique(key, return_index=True, return_inverse=True)
    if len(first) == len(key):
        raise InputError(_UNGROUPED)
    weights = np.ones(len(key), bool) if counted is None else counted
    half = np.bincount(entries, weights) / 2
    track = Track(
        numbers=rows.numbers[first],
        times=None if rows.times is None else rows.times[first],
        face_ids=None if rows.face_ids is None else rows.face_ids[first],
        failures={reason: np.bincount(entries, failed & weights) > half for reason, failed in rows.failures.items()},
        notes=rows.notes,
    )
    return track, entries


def _slots(landmarks: np.ndarray, of_face: np.ndarray | None) -> np.ndarray:
    """The place of each row's point in its frame, or -1 if it has none."""
    named = np.isfinite(landmarks)
    if of_face is not None:
        named &= of_face
    ids = np.unique(landmarks[named])
    if not len(ids):
        raise InputError("has no column that numbers the points. Add `landmark`.")
    if (np.diff(ids) != 1).any():
        raise InputError("holds only some of the landmarks, which is not supported. Save all of the tracker's points.")
    return np.where(named, landmarks - ids[0], -1).astype(int)


def _spread(entries: np.ndarray, slots: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows to (entries, slots, values), without those of slot -1."""
    shape = (int(entries.max()) + 1, int(slots.max()) + 1, values.shape[1])
    limits.check_frames(shape[0], shape[1] * shape[2])
    if slots.min() < 0:
        entries, values, slots = entries[slots >= 0], values[slots >= 0], slots[slots >= 0]
    if np.bincount(entries * shape[1] + slots).max() > 1:
        raise InputError(
            "repeats a point within a frame. Keep one recording per file, and number its faces in a column `face_id` "
            "if there are several."
        )
    spread = np.full(shape, np.nan)
    spread[entries, slots] = values
    return spread


FORMAT = Format("long CSV", ("2d", "3d", "mesh", "blendshapes"), lambda source: source.is_table, _matches, _read)
