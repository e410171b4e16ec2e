"""Time the CPU kernel beside its peers, in one run: python benchmarks/kernel.py [--ravdess FOLDER]

A cell is one pair of frames. A set that meets itself counts each pair of sequences once, for every program.
"""

import argparse
import csv
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from paintrace import Recording, log_gak, read_recording
from paintrace.numerics.lanes import VECTOR_BYTES
from paintrace.numerics.threads import thread_map
from paintrace.recordings.layouts import IBUG68
from paintrace.simulate import simulate_cohort
from paintrace.simulate.design import Simulation
from paintrace.simulate.unbc import Unbc
from paintrace.trajectories.faces import Face, face_of, gram_frames
from paintrace.trajectories.smoothing import smooth

SIGMA, LAMBDA = 0.7, 100
CLIPS, CLIP_FRAMES = 256, 68
JAW = IBUG68.regions["jaw"]  # 17 landmarks
OPERATIONS = 264  # in a cell of 17 landmarks, as a plain complex dot product over 33 axes; ours does fewer
Sequences = list[np.ndarray]


def faces_of(recordings: Sequence[Recording]) -> list[Face]:
    return [face_of(recording, range(IBUG68.size)) for recording in recordings]


def simulated(count: int, frames: int, features: str = "2d") -> list[Face]:
    cohort = simulate_cohort(subjects=-(-count // 8), sequences=8, frames=frames, features=features)
    return faces_of(cohort.recordings[:count])


def unbc_sized() -> list[Face]:
    lengths = Unbc(Simulation()).lengths
    faces = simulated(len(lengths), int(lengths.max()))
    return [Face(face.points[:n], face.stretches[:n]) for face, n in zip(faces, lengths, strict=True)]


def ravdess(folder: Path) -> list[Face]:
    with (folder / "samples.csv").open() as sheet:
        return faces_of([read_recording(folder / row["path"]) for row in csv.DictReader(sheet)])


def trajectories(faces: list[Face], members: Sequence[int] = JAW, step: int = 1) -> Sequences:
    return [smooth(gram_frames(face, members, step), LAMBDA) for face in faces]


def cells(sequences: Sequences) -> float:
    lengths = np.array([len(sequence) for sequence in sequences], float)
    return (lengths.sum() ** 2 + (lengths**2).sum()) / 2


def least_seconds(*calls: Callable[[], object], rounds: int = 5) -> np.ndarray:
    """Each call's best time. They take turns, so that a busy moment does not fall on one of them alone."""
    seconds = np.empty((rounds, len(calls)))
    for turn, index in np.ndindex(seconds.shape):
        start = time.perf_counter()
        calls[index]()
        seconds[turn, index] = time.perf_counter() - start
    return seconds.min(axis=0)


def ours(sequences: Sequences, threads: int = 1) -> Callable[[], object]:
    log_gak(sequences[:2], sigmas=SIGMA)  # compiles
    return partial(log_gak, sequences, sigmas=SIGMA, threads=threads)


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<58}{figure:>12}   {target}".rstrip(), flush=True)


def against_tslearn(name: str, sequences: Sequences, subset: int, target: str) -> None:
    """tslearn gets evenly spaced quantiles of the lengths, as flat frames with its cheaper, Euclidean cost."""
    from tslearn.metrics import cdist_gak
    from tslearn.utils import to_time_series_dataset

    ranks = ((np.arange(subset) + 0.5) * len(sequences) / subset).astype(int)
    by_length = sorted(sequences, key=len)
    few = [by_length[rank].reshape(len(by_length[rank]), -1) for rank in ranks]
    theirs = partial(cdist_gak, to_time_series_dataset(few), sigma=SIGMA / np.sqrt(2))
    with np.errstate(all="ignore"):  # its raw kernel overflows on long clips
        seconds = least_seconds(ours(sequences), theirs, rounds=3)
    our_rate, their_rate = np.array([cells(sequences), cells(few)]) / seconds / 1e6
    show(f"{name}: {our_rate:.0f} M cells/s, tslearn {their_rate:.0f}", f"{our_rate / their_rate:.1f}x", target)


def against_matrix_product(clips: Sequences) -> None:
    size = 2048
    a, b, product = np.random.default_rng(0).random((3, size, size), np.float32)
    kernel, matrices = least_seconds(ours(clips), partial(np.matmul, a, b, out=product))
    peak = 2 * size**3 / matrices
    share = OPERATIONS * cells(clips) / kernel / peak
    show(f"share of the float32 matrix product ({peak / 1e9:.0f} GFLOP/s)", f"{share:.0%}", "at least 70%")


def full_size_unbc(faces: list[Face]) -> None:
    regions = [[gram_frames(face, members, 1) for face in faces] for members in IBUG68.regions.values()]
    smoothed: list[Sequences] = []

    def smooth_all() -> None:
        with thread_map(2) as parallel_map:
            smoothed[:] = [list(parallel_map(partial(smooth, smoothing=LAMBDA), region)) for region in regions]

    smoothing, kernels = least_seconds(smooth_all, lambda: [ours(region, 2)() for region in smoothed], rounds=2)
    show("UNBC's size, four regions, 2 threads: kernels", f"{kernels:.2f} s", "at most 5 s")
    show("UNBC's size, four regions, 2 threads: smoothing", f"{smoothing:.2f} s", "at most 1 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ravdess", type=Path, help="also time real faces: a folder with a samples.csv of clips")
    options = parser.parse_args()
    print(f"{8 * VECTOR_BYTES}-bit vectors. One thread, 17 landmarks and σ = {SIGMA}, unless stated.")
    clips, solid_clips = (trajectories(simulated(CLIPS, CLIP_FRAMES + 1, kind)) for kind in ("2d", "3d"))
    unbc = unbc_sized()
    long_clips = trajectories(unbc)
    against_tslearn("68 frames", clips, 64, "at least 20x, goal 25x")
    if options.ravdess:
        real = [clip[:CLIP_FRAMES] for clip in trajectories(ravdess(options.ravdess))]
        against_tslearn("68 frames, RAVDESS", real, 64, "at least 20x, goal 25x")
    against_tslearn("UNBC's lengths", long_clips, 20, "at least 48x, goal 60x")
    against_matrix_product(clips)
    one, two = least_seconds(ours(long_clips), ours(long_clips, 2), rounds=3)
    show("two threads against one, UNBC's lengths", f"{one / two:.2f}x", "at least 1.8x")
    flat, solid = least_seconds(ours(clips), ours(solid_clips))
    show("time in 3D against 2D, 68 frames", f"{solid / flat:.2f}x", "at most 3x")
    full_size_unbc(unbc)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
