"""The frame stage: one subject's frame features in a plain array, which jobs map instead of loading."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.files.storage import PathLike, open_arrays, writing
from paintrace.methods.frames.features import frame_features
from paintrace.recordings.stored import Contents, load_recordings

# A mapped file stays open, and macOS lets a program open only 256.
MOST_MAPPED_FILES = 128


class Frames(NamedTuple):
    """Where one recording's frame features lie. It keeps no file open."""

    file: PathLike  # its subject's (frames, features) array
    rows: slice
    times: np.ndarray  # (frames,)

    def mapped(self) -> np.ndarray:
        """(frames, features), read only where it is indexed. The file stays open while this or a view of it lives."""
        return np.asarray(np.load(self.file, mmap_mode="r"))[self.rows]


def write_frames(recordings: PathLike, frames: PathLike) -> None:
    """Store the features of all of a subject's recordings, one after another."""
    features = [frame_features(recording) for _, recording in load_recordings(recordings)]
    with writing(frames, private=True) as file:
        np.save(file, np.concatenate(features) if features else np.zeros((1, 1), np.float32))


def load_frames(recordings: PathLike, frames: PathLike) -> dict[str, Frames]:
    """By sequence, where `write_frames` put each recording."""
    start, found = 0, {}
    with open_arrays(recordings, Contents) as (contents, arrays):
        for position, outcome in enumerate(contents.outcomes):
            if outcome.frames:
                rows = slice(start, start + outcome.frames)
                found[outcome.sequence] = Frames(frames, rows, arrays[f"times_{position}"])
                start = rows.stop
    return found


def open_all(recordings: Sequence[Frames]) -> list[np.ndarray]:
    """Every recording's (frames, features) at once.

    Jobs share the memory of a mapped file, so as many are mapped as may stay open. The others are read and closed.
    """
    subjects: dict[PathLike, np.ndarray] = {}
    for file in dict.fromkeys(frames.file for frames in recordings):
        may_stay_open = len(subjects) < MOST_MAPPED_FILES
        subjects[file] = np.asarray(np.load(file, mmap_mode="r" if may_stay_open else None))
    return [subjects[frames.file][frames.rows] for frames in recordings]
