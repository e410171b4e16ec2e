"""Recordings that are stored as one file per frame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.generic import set_points
from paintrace.recordings.readers.names import FILE_NAMES, clock_unit, doubt_about
from paintrace.recordings.readers.roles import PER_SECOND
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Request, Track

UNREADABLE = "cut-off or unreadable file"
_DIGITS = "0123456789"


@dataclass(frozen=True)
class FrameFiles:
    """A recording's files in order, with what their names tell."""

    files: list[str]
    numbers: np.ndarray
    times: np.ndarray | None = None


def recordings_among(files: list[str], ending: str) -> list[str]:
    """What stands before the frame number in the files' names: one text for each recording."""
    return sorted({file[: -len(ending)].rstrip(_DIGITS) for file in files})


def in_frame_order(files: list[str], ending: str, request: Request, count_frames: bool = False) -> FrameFiles:
    """The digits just before the ending are a frame number or a clock. `count_frames` says that they are no clock."""
    limits.check_frames(len(files))
    recordings = recordings_among(files, ending)
    if len(recordings) > 1:
        raise InputError(
            f"holds the frames of several recordings, such as {recordings[0]}* and {recordings[1]}*. "
            "Give each recording its own folder."
        )
    digits = slice(len(recordings[0]), -len(ending))
    numbers = np.array([float(file[digits][-19:] or 0) for file in files])
    order = np.argsort(numbers)
    files, numbers = [files[index] for index in order.tolist()], numbers[order]
    per_second = _clock_unit(numbers, request, count_frames)
    if per_second is None:
        return FrameFiles(files, numbers.astype(np.int64))
    return FrameFiles(files, np.arange(len(files)), (numbers - numbers[0]) / per_second)


def _clock_unit(numbers: np.ndarray, request: Request, count_frames: bool) -> float | None:
    if role := request.reading.column_roles.get(FILE_NAMES):
        return PER_SECOND.get(role)
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return None
    per_second = clock_unit(numbers)
    if per_second is None and not count_frames and (doubt := doubt_about(numbers)):
        raise InputError(
            f"has file names with {doubt}. Set `column_roles` to {{{FILE_NAMES}: milliseconds}} or "
            f"{{{FILE_NAMES}: frame}}."
        )
    return per_second


def read_point_files(source: Source, request: Request, ending: str, words: Callable[[bytes], list[bytes]]) -> Track:
    """Files of x y pairs, which `words` picks out of each file's content."""
    ordered = in_frame_order(source.files(ending), ending, request)
    files = ordered.files
    frames = []
    for file in files:
        try:
            frames.append(np.array(words(source.read(file, limits.MOST_FRAME_FILE_BYTES)), float))
        except InputError:
            raise
        except ValueError:
            frames.append(np.empty(0))
        limits.check_frames(len(files), len(frames[-1]))
    sizes = np.array([len(frame) for frame in frames])
    size = np.bincount(sizes, weights=sizes).argmax()  # the usual size, to which empty files add nothing
    if size == 0 or size % 2:
        raise InputError(f"{files[0]} does not hold one line of `x y` per landmark. Check the files.")
    blank = np.full(size, np.nan)
    points = np.array([frame if len(frame) == size else blank for frame in frames])
    track = Track(
        numbers=ordered.numbers - ordered.numbers[0], times=ordered.times, failures={UNREADABLE: sizes != size}
    )
    set_points(track, points.reshape(len(files), -1, 2), request)
    return track
