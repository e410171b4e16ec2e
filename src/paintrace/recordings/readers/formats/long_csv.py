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
from paintrace.recordings.readers.rows import numbers_or_names, row_track
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable, plain_name
from paintrace.recordings.readers.track import Format, Request, Track

_LANDMARK_NAMES = (
    *(
        noun + ending
        for noun in ("landmark", "point", "keypoint", "vertex", "lm", "kp", "part")
        for ending in ("id", "index", "idx", "number", "num", "no", "")
    ),
    *("id", "idx", "index"),
)
_AXIS_NAMES = ("{}", "{}norm", "{}normalized", "{}px", "{}pixel", "{}coord", "{}coordinate", "landmark{}", "point{}")
_PART_NAMES = ("type", "landmarktype", "part", "bodypart", "component", "category", "group", "kind", "source")
_BLENDSHAPE_NAMES = ("blendshape", "blendshapename", "categoryname", "category", "name")
_SCORE_NAMES = ("score", "value", "weight")
_UNGROUPED = "has a row per point, but no column that groups them into frames. Add `frame`."


def _axes(table: TrackerTable) -> list[int]:
    """The columns of x, y and perhaps z; or none."""
    for name in _AXIS_NAMES:
        if table.has(name.format("x"), name.format("y")):
            columns = (table.find(name.format(axis)) for axis in "xyz")
            return [column for column in columns if column is not None]
    return []


def _matches(source: Source) -> bool:
    table = source.table
    columns = sort_columns(table.header)
    is_wide = any(len(each.numbers) >= LEAST_SERIES for each in columns.point_sets)
    if _axes(table):  # which, beside a column for each measurement, are the place of the head
        has_landmark = table.find(*_LANDMARK_NAMES) is not None
        return not is_wide and (has_landmark or not (columns.blendshapes or columns.action_units))
    return not is_wide and None not in (table.find(*_BLENDSHAPE_NAMES), table.find(*_SCORE_NAMES))


def _read(source: Source, request: Request) -> Track:
    table = source.table
    axes = _axes(table)
    if not axes:
        return _read_blendshapes(table, request)
    if not request.wants_points:
        return Track(numbers=np.arange(0))
    landmark = table.find(*_LANDMARK_NAMES)
    if landmark is None:
        raise InputError("has no column that numbers the points. Add `landmark`.")
    header = _header(table, request, {plain_name(table.header[landmark]): Role("ignore"), "score": Role("confidence")})
    table.load([*header.numeric, landmark, *axes])
    of_face = _rows_of_the_face(table)
    track, entries = _entries(header, request, of_face)
    if of_face is not None:
        track.notes.append(holistic.NOTE)
    slots = _slots(table, landmark, of_face)
    set_points(track, _spread(entries, slots, table.numbers(axes), table.label(landmark)), request)
    points = track.points
    return one_face_a_frame(track, False, lambda: points)


def _read_blendshapes(table: TrackerTable, request: Request) -> Track:
    name, score = table.find(*_BLENDSHAPE_NAMES), table.find(*_SCORE_NAMES)
    assert name is not None and score is not None
    header = _header(table, request, dict.fromkeys((*_BLENDSHAPE_NAMES, *_SCORE_NAMES, "index"), Role("ignore")))
    track, entries = _entries(header, request, None)
    names, slots = table.levels(name)
    scores = _spread(entries, slots, table.numbers([score]), table.label(name))
    track.blendshapes = in_standard_order(names, scores[..., 0])
    return one_face_a_frame(track, False, lambda: None)


def _header(table: TrackerTable, request: Request, roles: dict[str, Role]) -> Header:
    header = Header(table, request, Dialect(roles=roles))
    if not header.of("frame", "time", "image"):  # known before millions of rows are parsed
        others = ", ".join(map(table.label, header.unexplained[:10]))
        raise InputError(_UNGROUPED + (f" If one of {others} does, say so in `column_roles`." if others else ""))
    return header


def _rows_of_the_face(table: TrackerTable) -> np.ndarray | None:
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
        labels = " and ".join(map(header.table.label, header.of("frame", "time", "image")))
        raise InputError(f"{_UNGROUPED} The rows of one frame must have the same value, which they lack in {labels}.")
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


def _slots(table: TrackerTable, column: int, of_face: np.ndarray | None) -> np.ndarray:
    """The place of each row's point in its frame, or -1 if it has none."""
    landmarks, label = numbers_or_names(table, column), table.label(column)
    named = np.isfinite(landmarks)
    if of_face is not None:
        named &= of_face
    ids = np.unique(landmarks[named])
    if not len(ids):
        raise InputError(f"has nothing in the column {label}. Number the points in it.")
    if (np.diff(ids) != 1).any():
        raise InputError(f"holds only some of the landmarks in {label}, which is not supported. Save all the points.")
    return np.where(named, landmarks - ids[0], -1).astype(int)


def _spread(entries: np.ndarray, slots: np.ndarray, values: np.ndarray, label: str) -> np.ndarray:
    """Rows to (entries, slots, values), without those of slot -1. `label` names the column of the slots."""
    shape = (int(entries.max()) + 1, int(slots.max()) + 1, values.shape[1])
    limits.check_frames(shape[0], shape[1] * shape[2])
    if slots.min() < 0:
        entries, values, slots = entries[slots >= 0], values[slots >= 0], slots[slots >= 0]
    if np.bincount(entries * shape[1] + slots).max() > 1:
        raise InputError(
            f"repeats a point of {label} within a frame. Keep one recording per file, with a `frame` that counts up, "
            "and number its faces in a column `face_id` if there are several."
        )
    spread = np.full(shape, np.nan)
    spread[entries, slots] = values
    return spread


FORMAT = Format("long CSV", ("2d", "3d", "mesh", "blendshapes"), lambda source: source.is_table, _matches, _read)
