"""Recordings that are stored as one file per frame."""

import re
from collections.abc import Callable

import numpy as np

from paintrace.errors import InputError
from paintrace.readers import limits
from paintrace.readers.source import Source
from paintrace.readers.track import Track

UNREADABLE = "cut-off or unreadable file"


def has_frame_files(source: Source, ending: re.Pattern[str]) -> bool:
    return any(map(ending.search, source.files))


def frame_files(source: Source, ending: re.Pattern[str]) -> tuple[list[str], np.ndarray]:
    """The files with this ending in frame order, and their numbers: the digits just before the ending."""
    numbered, recordings = [], set()
    for file in source.files:
        if match := ending.search(file):
            stem = file[: match.start()]
            recording = stem.rstrip("0123456789")
            recordings.add(recording)
            numbered.append((int(stem[len(recording) :][-15:] or 0), file))
    if len(recordings) > 1:
        first, second = sorted(recordings)[:2]
        raise InputError(
            f"holds the frames of several recordings, such as {first}* and {second}*. "
            "Give each recording its own folder."
        )
    limits.check_frames(len(numbered))
    numbers, files = zip(*sorted(numbered), strict=True)
    return list(files), np.array(numbers)


def read_point_files(source: Source, ending: re.Pattern[str], words: Callable[[bytes], list[bytes]]) -> Track:
    """Files of x y pairs, which `words` picks out of each file's content."""
    files, numbers = frame_files(source, ending)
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
