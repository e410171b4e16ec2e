"""A table of the user's own with a row per frame, and a column per coordinate, blendshape or action unit."""

import re

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import holistic
from paintrace.recordings.readers.columns import sort_columns
from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.generic import DIMENSIONS, from_unnamed_columns, set_points
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.jumps import check_jumps
from paintrace.recordings.readers.names import clock_unit, doubt_about, last_numbers
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.track import TABLE_FEATURES, Format, Request, Track
from paintrace.recordings.readers.wide import points_in_picture, read_rows

_LEAST_UNNAMED = 4


def _unnamed_columns(table: TrackerTable) -> list[int]:
    """Without a header, one column more than the points need must be the first."""
    if table.header:
        return sort_columns(table.header).numbered
    has_extra = table.width - 1 in DIMENSIONS or holistic.may_hold_face(table.width - 1)
    return list(range(1 if has_extra else 0, table.width))


def _number_by_first_column(track: Track, table: TrackerTable) -> None:
    """That extra column holds frame numbers, or the names of images."""
    texts, _ = table.levels(0)
    if any(re.search("[A-Za-z]{2}", text) for text in texts):
        numbers = last_numbers(texts) if len(texts) == len(table) else None
        if numbers is None:
            return
    else:
        numbers = table.column(0)
        if not ((np.diff(numbers) >= 1).all() and (numbers == np.round(numbers)).all()):
            raise InputError("has one column more than its points need. Add a header, or remove that column.")
    if per_second := clock_unit(numbers):
        track.numbers, track.times = np.argsort(np.argsort(numbers)), (numbers - numbers.min()) / per_second
    elif doubt := doubt_about(numbers):
        raise InputError(f"has a first column with {doubt}. Add a header that calls it `timestamp_ms` or `frame`.")
    else:
        track.numbers = (numbers - numbers.min()).astype(np.int64)


def _matches(source: Source) -> bool:
    columns = sort_columns(source.table.header)
    is_named = columns.point_sets or columns.blendshapes or columns.action_units
    return bool(is_named) or len(_unnamed_columns(source.table)) >= _LEAST_UNNAMED


def _read(source: Source, request: Request) -> Track:
    table = source.table
    header, unnamed = Header(table, request, Dialect()), _unnamed_columns(table)
    track = read_rows(header, request)
    if not table.header and unnamed[0] > 0:
        _number_by_first_column(track, table)
    if track.points is None and len(unnamed) >= _LEAST_UNNAMED and request.wants_points:
        set_points(track, from_unnamed_columns(table.numbers(unnamed), request, track.notes), request)
    check_jumps(header, track, request)
    points = track.points
    return one_face_a_frame(track, False, lambda: points_in_picture(header) if points is None else points)


FORMAT = Format("wide CSV", TABLE_FEATURES, lambda source: source.is_table, _matches, _read)
