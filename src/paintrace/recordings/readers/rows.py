"""Which frame and face each row of a table belongs to, when it was taken, and whether its tracking failed."""

import re

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers.clocks import row_times
from paintrace.recordings.readers.failures import row_failures
from paintrace.recordings.readers.header import Header
from paintrace.recordings.readers.names import clock_unit, doubt_about, last_numbers
from paintrace.recordings.readers.roles import question
from paintrace.recordings.readers.suspects import check_suspects
from paintrace.recordings.readers.table import TrackerTable, plain_name
from paintrace.recordings.readers.timing import is_camera_clock
from paintrace.recordings.readers.track import Request, Track

_A_TOTAL = re.compile("count|frames$|^n")  # if such a column never changes, it is the number of frames


def row_track(header: Header, request: Request, is_long: bool = False, counted: np.ndarray | None = None) -> Track:
    """A track with an entry for each row, and no measurements yet.

    In a long table, many rows make one frame. `counted` marks its rows that are about the face.
    """
    table = header.table
    track = Track(numbers=table.positions, notes=table.notes, tracker=header.dialect.tracker)
    track.face_ids = _face_ids(header)
    shares_frames = is_long or (track.face_ids is not None and np.ptp(track.face_ids) > 0)

    numbers = _frames(header)
    if not _varies(numbers) and (named := _numbers_in_names(header)) is not None:
        numbers = named
    known = numbers if _varies(numbers) else None
    if known is None and not shares_frames:
        known = track.numbers
    track.times = row_times(table, header.of("time"), known, request, track.notes)
    _check_pace(header, track.times, request)
    if not _varies(track.times) and (in_names := _clock_in_names(header)) is not None:
        track.times = in_names

    if track.times is not None and _varies(track.times) and not _varies(numbers):
        if shares_frames:
            track.numbers = np.unique(track.times, return_inverse=True)[1]
    elif numbers is not None:
        track.numbers = (numbers - numbers.min()).astype(np.int64)
    if not _varies(track.times):
        if fps := _stated_rate(header):
            track.times = track.numbers / fps
        else:
            has_frames = numbers is not None
            if not has_frames and not is_long:
                _check_one_face(header, track.face_ids)
            check_suspects(table, header.unexplained, header.roles, track.numbers, has_frames, request.timeless_fps)
    for reason, failed in row_failures(header, request, counted):
        track.fail(reason, failed)
    return track


def _varies(values: np.ndarray | None) -> bool:
    return values is not None and bool(np.nanmax(values) > np.nanmin(values))


def _check_pace(header: Header, times: np.ndarray | None, request: Request) -> None:
    """Times that are too close for a camera are in another unit, unless they are a known tracker's habit."""
    if times is None or header.dialect.tracker or request.timeless_fps:
        return
    if _varies(times) and not is_camera_clock(np.unique(times)):
        label = header.table.label(next(iter(header.of("time"))))
        raise question(label, "has times that are too close together for a camera", "minutes")


def _frames(header: Header) -> np.ndarray | None:
    """The frame numbers. Beside times they only order the rows, so that several such columns need not agree."""
    table = header.table
    found = {}
    for column in header.of("frame"):
        numbers = _frame_column(table, column)
        if _varies(numbers) or not _A_TOTAL.search(plain_name(table.header[column])):
            found[column] = numbers
    varying = sorted((column for column in found if _varies(found[column])), key=table.header.__getitem__)
    if not varying:
        return next(iter(found.values()), None)
    first = varying[0]
    for column in varying[1:]:
        if np.ptp(found[column] - found[first]) and not header.of("time"):
            raise question(table.label(column), f"numbers the frames otherwise than {table.label(first)}", "frame")
    return found[first]


def numbers_or_names(table: TrackerTable, column: int) -> np.ndarray:
    """A column that numbers frames or points may hold names instead, such as frame_007.png."""
    if (numbers := table.column_if_numbers(column)) is not None:
        return numbers
    texts, indices = table.levels(column)
    named = last_numbers(texts)
    if named is None or any(map(str.isdecimal, texts)):
        return table.column(column)  # which raises, and names the cell that is no number
    return named[indices]


def _frame_column(table: TrackerTable, column: int) -> np.ndarray:
    numbers = numbers_or_names(table, column)
    wrong = ~(np.abs(numbers) < 1e15) | (numbers != np.round(numbers))
    if wrong.any():
        doubt = f"has {numbers[wrong][0]:g} in data row {wrong.argmax() + 1}, where a whole frame number belongs"
        raise InputError(
            f"the column {table.label(column)} {doubt}. Correct it, or say in `column_roles` what the column holds."
        )
    return numbers


def _named(header: Header) -> tuple[int, np.ndarray] | None:
    """A column of images' names that have numbers of their own, and each row's number."""
    for column in header.of("image"):
        texts, indices = header.table.levels(column)
        if len(texts) > 1 and (numbers := last_numbers(texts)) is not None:
            return column, numbers[indices]
    return None


def _numbers_in_names(header: Header) -> np.ndarray | None:
    if not (found := _named(header)):
        return None
    column, numbers = found
    if clock_unit(numbers):
        return np.unique(numbers, return_inverse=True)[1]
    if (doubt := doubt_about(numbers)) and not header.of("time"):
        raise question(header.table.label(column), f"holds names with {doubt}", "milliseconds", "frame")
    return numbers


def _clock_in_names(header: Header) -> np.ndarray | None:
    found = _named(header)
    if found and (per_second := clock_unit(found[1])):
        return (found[1] - found[1].min()) / per_second
    return None


def _face_ids(header: Header) -> np.ndarray | None:
    for column in header.of("face"):
        numbers = header.table.column_if_numbers(column)
        return header.table.levels(column)[1] if numbers is None else np.nan_to_num(numbers, nan=-1)
    return None


def _check_one_face(header: Header, face_ids: np.ndarray | None) -> None:
    """Where rows are taken for frames, a face that comes back after another would make the two one person."""
    if face_ids is not None and np.count_nonzero(np.diff(face_ids)) >= len(np.unique(face_ids)):
        label = header.table.label(next(iter(header.of("face"))))
        raise InputError(f"has several faces in {label}, but no column that says which frame each is in. Add `frame`.")


def _stated_rate(header: Header) -> float | None:
    """A column that repeats the video's frame rate. One that changes tells how fast the tracker ran."""
    for column in header.of("rate"):
        rates = header.table.column_if_numbers(column)
        if rates is not None and 0 < rates.min() == rates.max() < np.inf:
            return float(rates[0])
    return None
