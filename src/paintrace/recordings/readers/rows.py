"""The columns that say which frame a table's row belongs to."""

import re

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers.table import Table
from paintrace.recordings.readers.track import Request, Track

FRAME_NAMES = tuple("frame" + ending for ending in ("", "id", "index", "idx", "number", "num", "no", "nr", "s"))
_IMAGE_NAMES = ("imagename", "image", "filename", "file", "imagepath")
_SECONDS_NAMES = ("timestamp", "time", "seconds", "times", "timesec", "timeseconds", "timestamps", "t")
_MILLISECONDS_NAMES = ("timestampms", "timems", "ms", "milliseconds")
_FOUND_NAMES = ("success", "detected", "facedetected")


def row_track(table: Table, request: Request, numbers: np.ndarray | None = None) -> Track:
    """The frame number, time and failures of each row, from whichever such columns the table has."""
    if numbers is None:
        numbers = table.column(*FRAME_NAMES)
    if numbers is None:
        numbers = image_numbers(table.texts(*_IMAGE_NAMES) or [], table.positions)
    track = Track(numbers=frame_numbers(numbers), notes=list(table.notes))
    milliseconds = table.column(*_MILLISECONDS_NAMES)
    track.times = table.column(*_SECONDS_NAMES) if milliseconds is None else milliseconds / 1000
    if (found := table.column(*_FOUND_NAMES)) is not None:
        track.failures["no face found"] = found != 1
    if (confidence := table.column("confidence")) is not None:
        track.failures.update([request.unconfident(confidence)])
    return track


def image_numbers(names: list[str], otherwise: np.ndarray) -> np.ndarray:
    """The last number in each image's name, if that tells the images apart."""
    found = [re.search(r"(\d{1,15})\D*$", name.rsplit(".", 1)[0]) for name in names]
    numbers = [int(match[1]) for match in found if match]
    return np.array(numbers) if len(set(numbers)) == len(otherwise) else otherwise


def frame_numbers(column: np.ndarray) -> np.ndarray:
    """Whole numbers, counted from the least."""
    wrong = ~(np.abs(column) < 1e15) | (column != np.round(column))
    if wrong.any():
        raise InputError(
            f"has the frame number {column[wrong][0]:g} in data row {wrong.argmax() + 1}. "
            "Give every row a whole frame number."
        )
    return (column - column.min()).astype(np.int64)


def check_order(times: np.ndarray) -> np.ndarray:
    """Times in frame order, refused if they run backwards, as in two recordings joined together."""
    known = times[np.isfinite(times)]
    if (back := np.flatnonzero(np.diff(known) < 0)).size:
        raise InputError(
            f"has timestamps that go back from {known[back[0]]:g} to {known[back[0] + 1]:g}. "
            "Keep one recording per file."
        )
    return times


def check_one_recording(track: Track) -> None:
    order = np.argsort(track.numbers)
    if (repeated := np.flatnonzero(np.diff(track.numbers[order]) == 0)).size:
        raise InputError(
            f"repeats the frame number of data row {order[repeated[0]] + 1}. Keep one face of one recording per file."
        )
    if track.times is not None:
        check_order(track.times[order])
