"""Tables with a row for each frame or face, whichever tracker wrote them."""

from collections.abc import Callable

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS, UNBC66
from paintrace.recordings.readers import geometry, holistic, limits
from paintrace.recordings.readers.blendshapes import in_standard_order
from paintrace.recordings.readers.columns import PointSet, words_of
from paintrace.recordings.readers.failures import as_shares, may_show_doubt
from paintrace.recordings.readers.generic import set_points
from paintrace.recordings.readers.header import Header
from paintrace.recordings.readers.roles import guess_role, question
from paintrace.recordings.readers.rows import row_track
from paintrace.recordings.readers.track import Request, Track

_CONFIDENCE_WORDS = {"score", "prob", "probability", "vis"}  # beside a point, these leave no doubt
_POINT_COUNTS = {*POINT_LAYOUTS, *(size + 1 for size in POINT_LAYOUTS), *holistic.POINT_COUNTS}  # one may be a centroid


def read_rows(header: Header, request: Request, adjust: Callable[[np.ndarray], np.ndarray] | None = None) -> Track:
    """A track with an entry for each row, in the table's order.

    `adjust` corrects the (rows, landmarks, 2 or 3) points for a tracker's own habits.
    """
    table, columns = header.table, header.columns
    table.most_rows = limits.MOST_FRAMES
    dimensions = 3 if request.features in ("3d", "mesh") else 2
    point_set = best_point_set(header, dimensions) if request.wants_points else None
    shapes = columns.blendshapes if request.features in ("auto", "blendshapes") else []
    coordinates = point_set.columns if point_set else []
    table.load([*header.numeric, *columns.action_units.values(), *shapes, *coordinates])

    track = row_track(header, request)
    units = {name: table.column(column) for name, column in columns.action_units.items()}
    track.action_units = {name: values for name, values in units.items() if not np.isnan(values).all()}
    if shapes:
        track.blendshapes = in_standard_order([table.header[column] for column in shapes], table.numbers(shapes))
    if point_set:
        points = _points(header, point_set)
        _check_filled(points, header, point_set)
        set_points(track, adjust(points) if adjust else points, request)
        _set_confidences(track, header, point_set, request)
    return track


def best_point_set(header: Header, dimensions: int) -> PointSet | None:
    """The columns of a whole face: with these dimensions if there is a choice, and then the most points."""
    columns = header.columns

    def rank(each: PointSet) -> tuple[bool, bool, int]:
        is_whole = len(each.numbers) in _POINT_COUNTS
        return is_whole, is_whole and each.dimensions == dimensions, len(each.numbers)

    ranked = sorted(columns.point_sets, key=rank, reverse=True)
    if not ranked:
        return None
    best = ranked[0]
    if len(best.numbers) < UNBC66.size - 1 and (columns.blendshapes or columns.action_units or header.dialect.tracker):
        return None  # such as the gaze, or the points of the eyes
    if len(best.numbers) not in _POINT_COUNTS:
        geometry.check_layout(len(best.numbers))
    if len(ranked) > 1 and rank(ranked[1]) == rank(best):
        raise InputError(
            f"has two sets of points, such as `{best.example}` and `{ranked[1].example}`. Keep one face per file, "
            'or leave a set out with a pattern in `column_roles`, as in {"other_*": ignore}.'
        )
    return best


def points_in_picture(header: Header) -> np.ndarray | None:
    point_set = best_point_set(header, 2)
    return _points(header, point_set) if point_set else None


def _points(header: Header, point_set: PointSet) -> np.ndarray:
    return header.table.numbers(point_set.columns).reshape(len(header.table), -1, point_set.dimensions)


def _check_filled(points: np.ndarray, header: Header, point_set: PointSet) -> None:
    if len(point_set.numbers) in POINT_LAYOUTS and np.isnan(points[0]).any():
        empty = np.isnan(points).all(axis=0).ravel()
        if empty.any() and not empty.all():
            label = header.table.label(point_set.columns[empty.argmax()])
            raise InputError(f"has no value in the column {label}, and each frame needs all its points. Save it again.")


def _set_confidences(track: Track, header: Header, point_set: PointSet, request: Request) -> None:
    """From columns that are numbered like the points."""
    table = header.table
    if track.points is None or len(point_set.numbers) != track.points.shape[1]:
        return
    candidates = [(header.point_confidences, True)] if header.point_confidences else []
    for series in header.columns.series:
        if series.keys() == set(point_set.numbers):
            columns = [series[number] for number in point_set.numbers]
            candidates.append((columns, _names_a_confidence(table.header[columns[0]])))
    for columns, sure in candidates:
        values = table.numbers(columns)
        if len(columns) != track.points.shape[1] or not np.nan_to_num(values).any():
            continue  # MediaPipe leaves a face's visibility at 0
        if sure:
            track.set_confidences(as_shares(values), request)
        elif may_show_doubt(values, request.least_confidence()):
            pattern = table.header[columns[0]].replace(str(point_set.numbers[0]), "*")
            doubt = f"may be the points' confidences, from {table.label(columns[0])} on"
            raise question(f"`{pattern}`", doubt, "confidence")


def _names_a_confidence(name: str) -> bool:
    words = words_of(name)
    roles = filter(None, map(guess_role, words))
    return bool(_CONFIDENCE_WORDS.intersection(words)) or any(role.sure and role.kind == "confidence" for role in roles)
