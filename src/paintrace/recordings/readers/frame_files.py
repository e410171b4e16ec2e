"""Recordings that are stored as one file per frame."""

from collections.abc import Callable

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Track

UNREADABLE = "cut-off or unreadable file"


def in_frame_order(files: list[str], ending: str) -> tuple[list[str], np.ndarray]:
    """The files in frame order, and their numbers: the digits just before the ending."""
    limits.check_frames(len(files))
    stems = [file[: -len(ending)] for file in files]
    recordings = sorted({stem.rstrip("0123456789") for stem in stems})
    if len(recordings) > 1:
        raise InputError(
            f"holds the frames of several recordings, such as {recordings[0]}* and {recordings[1]}*. "
            "Give each recording its own folder."
        )
    first_digit = len(recordings[0])
    numbers = np.array([int(stem[first_digit:][-15:] or 0) for stem in stems])
    order = np.argsort(numbers)
    return [files[index] for index in order.tolist()], numbers[order]


def read_point_files(source: Source, ending: str, words: Callable[[bytes], list[bytes]]) -> Track:
    """Files of x y pairs, which `words` picks out of each file's content."""
    files, numbers = in_frame_order(source.files(ending), ending)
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
    size = np.bincount(sizes, weights=sizes).argmax()
    if size == 0 or size % 2:
        raise InputError(f"{files[0]} does not hold one line of `x y` per landmark. Check the files.")
    blank = np.full(size, np.nan)
    points = np.array([frame if len(frame) == size else blank for frame in frames])
    return Track(
        numbers=numbers - numbers[0],
        points=points.reshape(len(files), -1, 2),
        failures={UNREADABLE: sizes != size},
    )
