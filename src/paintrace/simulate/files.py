"""Writing that several simulated data sets share."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from paintrace.datasets.staging import Files, zipped
from paintrace.simulate.acting import Performance
from paintrace.simulate.tracking import Camera, track_2d, track_confidences

OPENPOSE_FRAME_BYTES = 2_000
OPENPOSE_ZIPPED_FRAME_BYTES = 1_333

_OPENPOSE_FRAME = (
    b'{"version":1.3,"people":[{"person_id":[-1],"pose_keypoints_2d":[],"face_keypoints_2d":['
    + b",".join([b"%.6g"] * 210)
    + b'],"hand_left_keypoints_2d":[],"hand_right_keypoints_2d":[],"pose_keypoints_3d":[],'
    b'"face_keypoints_3d":[],"hand_left_keypoints_3d":[],"hand_right_keypoints_3d":[]}]}'
)


def frames_as_text(template: bytes, frames: np.ndarray, name: str, first: int) -> Iterator[tuple[str, bytes]]:
    """One file a frame. `name` has a place for the frame's number, and `template` for each of its values."""
    for number, values in enumerate(frames.reshape(len(frames), -1).tolist(), first):
        yield name.format(number), template % tuple(values)


def openpose_files(clip: Performance, camera: Camera, rng: np.random.Generator, name: str, first: int = 0) -> Files:
    keypoints = np.dstack([track_2d(clip, camera, rng), track_confidences(clip, rng)])
    return frames_as_text(_OPENPOSE_FRAME, keypoints, name, first)


def write_folder(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files:
        (folder / name).write_bytes(content)


def write_table(path: Path, points: np.ndarray, fps: float) -> None:
    """(frames, points, 2) pixels as a CSV with the columns time, x_0, y_0, x_1 and so on."""
    frames, count, _ = points.shape
    names = [f"{axis}_{point}" for point in range(count) for axis in "xy"]
    rows = np.column_stack([np.arange(frames) / fps, points.reshape(frames, -1)])
    path.parent.mkdir(parents=True, exist_ok=True)
    line = "%.4f" + ",%.2f" * len(names) + "\n"
    path.write_text(",".join(["time", *names]) + "\n" + "".join(line % tuple(row) for row in rows.tolist()))


def write_zip(path: Path, files: Files) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(files))
