"""From a table's rows, which may be unordered or hold several faces, to one face in each frame."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.people import ABSENT, follow_largest
from paintrace.recordings.readers import geometry
from paintrace.recordings.readers.timing import check_order
from paintrace.recordings.readers.track import Track


def one_face_a_frame(track: Track, several_faces: bool, in_picture: Callable[[], np.ndarray | None]) -> Track:
    """Order the rows, and keep one person's.

    With `several_faces`, rows that share a frame are faces even if the track does not number them. `in_picture` gives
    each row's points as the camera saw them, and is called only if a person must be chosen.
    """
    if not (np.diff(track.numbers) > 0).all():
        order = np.argsort(track.numbers, kind="stable")
        track = _only(track, order)
        if (repeated := np.flatnonzero(np.diff(track.numbers) == 0)).size:
            if not _may_be_faces(track, several_faces, order):
                raise InputError(
                    f"repeats the frame number of data row {order[repeated[0]] + 1}. Keep one recording per file, "
                    "and number its faces in a column `face_id` if there are several."
                )
            points = in_picture()
            if points is None:
                raise InputError("has several faces in a frame, and no points to tell them apart. Save the points too.")
            track = _followed(track, points[order])
    if track.times is not None:
        check_order(track.times)
    return track


def _may_be_faces(track: Track, several_faces: bool, order: np.ndarray) -> bool:
    if track.face_ids is not None:
        return len(np.unique(np.column_stack([track.numbers, track.face_ids]), axis=0)) == len(order)
    # A tracker writes the faces of a frame together. If they lie apart, recordings were joined.
    return several_faces and bool((np.diff(order)[np.diff(track.numbers) == 0] == 1).all())


def _followed(track: Track, points: np.ndarray) -> Track:
    failures = track.failures | {geometry.NO_POINTS: ~geometry.has_points(points)}
    chosen, notes = follow_largest(track.numbers, points, ~np.any(list(failures.values()), axis=0))
    track = replace(track, failures=failures | {ABSENT: ~chosen}, notes=track.notes + notes)
    # One row for each frame: the chosen face's, or else a failed one.
    ranked = np.lexsort((~chosen, track.numbers))
    return _only(track, ranked[np.unique(track.numbers[ranked], return_index=True)[1]])


def _only(track: Track, rows: np.ndarray) -> Track:
    def of(values: np.ndarray | None) -> np.ndarray | None:
        return None if values is None else values[rows]

    return replace(
        track,
        numbers=track.numbers[rows],
        times=of(track.times),
        face_ids=of(track.face_ids),
        points=of(track.points),
        confidences=of(track.confidences),
        blendshapes=of(track.blendshapes),
        action_units={name: values[rows] for name, values in track.action_units.items()},
        failures={reason: failed[rows] for reason, failed in track.failures.items()},
    )
