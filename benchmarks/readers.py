"""Time the readers on one core, beside plain loops over the same files: python benchmarks/readers.py"""

import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from paintrace.recordings.layouts import OPENPOSE70, UNBC66, Layout
from paintrace.recordings.readers import read_recording
from paintrace.simulate.face import neutral_face

UNBC_FILES, UNBC_SEQUENCES, SEQUENCES_PER_SUBJECT = 48_398, 200, 8
OPENPOSE_CLIPS, OPENPOSE_FRAMES = 20, 138
RNG = np.random.default_rng(0)


def face(layout: Layout) -> np.ndarray:
    """(landmarks, 2) in pixels, since the readers refuse points that form no face."""
    pixels = 500 + neutral_face()[list(layout.standard), :2] * [2000, -2000]
    return pixels + RNG.normal(size=pixels.shape)


def keypoints(points: np.ndarray) -> list[float]:
    """With confidences, and OpenPose's six significant digits."""
    values = np.column_stack([points, RNG.uniform(0.5, 1, len(points))])
    return [float(f"{value:.6g}") for value in values.ravel()]


def write_openpose(folder: Path) -> Path:
    folder.mkdir()
    body = keypoints(RNG.uniform(100, 900, (25, 2)))
    person = {"person_id": [-1], "pose_keypoints_2d": body, "face_keypoints_2d": keypoints(face(OPENPOSE70))}
    person |= {f"{part}_keypoints_2d": [] for part in ("hand_left", "hand_right")}
    person |= {f"{part}_keypoints_3d": [] for part in ("pose", "face", "hand_left", "hand_right")}
    text = json.dumps({"version": 1.3, "people": [person]}, separators=(",", ":"))
    for frame in range(OPENPOSE_FRAMES):
        (folder / f"video_{frame:012}_keypoints.json").write_text(text)
    return folder


def write_aam(folder: Path, frames: int) -> Path:
    folder.mkdir()
    text = "".join(f"{x:16.7e}{y:16.7e}\n" for x, y in face(UNBC66))
    for frame in range(1, frames + 1):
        (folder / f"ll042t1aaaff{frame:03}_aam.txt").write_text(text)
    return folder


def json_load(folder: Path) -> None:
    """Only the parsing: it builds no array and checks nothing."""
    for path in sorted(folder.iterdir()):
        with path.open() as file:
            json.load(file)


def json_load_faces(folder: Path) -> None:
    """The least that a plain loader does: the first person's face in each file, as one array."""
    faces = []
    for path in sorted(folder.iterdir()):
        with path.open() as file:
            faces.append(json.load(file)["people"][0]["face_keypoints_2d"])
    np.reshape(faces, (-1, 70, 3))


def loadtxt(folder: Path) -> None:
    np.array([np.loadtxt(path) for path in sorted(folder.iterdir())])


def seconds(read: Callable[[Path], object], folders: list[Path]) -> float:
    start = time.perf_counter()
    for folder in folders:
        read(folder)
    return time.perf_counter() - start


def peak_megabytes(folders: list[Path]) -> float:
    """While reading one subject after another, as the workflow's jobs do."""
    tracemalloc.start()
    for first in range(0, len(folders), SEQUENCES_PER_SUBJECT):
        list(map(read_recording, folders[first : first + SEQUENCES_PER_SUBJECT]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare_openpose(root: Path) -> None:
    clips = [write_openpose(root / f"clip{number}") for number in range(OPENPOSE_CLIPS)]
    readers = (read_recording, json_load_faces, json_load)
    best = np.min([[seconds(read, clips) for read in readers] for _ in range(7)], axis=0)
    ours, loader, parser = best * 1e6 / (OPENPOSE_CLIPS * OPENPOSE_FRAMES)
    print(f"OpenPose: {ours:.1f} µs a file (target: 2× a json.load loop)")
    print(f"  json.load into an array: {loader:.1f} µs, {loader / ours:.2f}×")
    print(f"  json.load alone: {parser:.1f} µs, {parser / ours:.2f}×")


def compare_unbc(root: Path) -> None:
    lengths = map(len, np.array_split(np.arange(UNBC_FILES), UNBC_SEQUENCES))
    sequences = [write_aam(root / f"sequence{number}", frames) for number, frames in enumerate(lengths)]
    ours, peer = seconds(read_recording, sequences), seconds(loadtxt, sequences)
    print(f"UNBC, {UNBC_FILES:,} files: {ours:.2f} s (target 5 s), numpy.loadtxt {peer:.2f} s")
    one, five = (peak_megabytes(sequences[: count * SEQUENCES_PER_SUBJECT]) for count in (1, 5))
    print(f"Peak memory: {one:.1f} MB for one subject, {five:.1f} MB for five (target: the same)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare_openpose(Path(scratch))
        compare_unbc(Path(scratch))
