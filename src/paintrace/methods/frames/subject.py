"""The frame stage: one subject's frame features in a plain array, which jobs map instead of loading."""

from typing import NamedTuple

import numpy as np

from paintrace.files.storage import PathLike, open_arrays, writing
from paintrace.methods.frames.features import frame_features
from paintrace.recordings.read import Contents, load_recordings


class Frames(NamedTuple):
    values: np.ndarray  # (frames, features)
    times: np.ndarray


def write_frames(recordings: PathLike, frames: PathLike) -> None:
    features = [frame_features(recording) for _, recording in load_recordings(recordings)]
    with writing(frames, private=True) as file:
        np.save(file, np.concatenate(features) if features else np.zeros((1, 1), np.float32))


def load_frames(recordings: PathLike, frames: PathLike) -> dict[str, Frames]:
    values, start, found = np.asarray(np.load(frames, mmap_mode="r")), 0, {}
    with open_arrays(recordings, Contents) as (contents, arrays):
        for position, entry in enumerate(contents.outcomes):
            if entry.frames:
                found[entry.sequence] = Frames(values[start : start + entry.frames], arrays[f"times_{position}"])
                start += entry.frames
    return found
