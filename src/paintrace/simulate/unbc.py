"""A stand-in for the UNBC-McMaster Shoulder Pain Archive."""

import math
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from paintrace.datasets.unbc import LABELS_FOLDER, LANDMARKS_FOLDER, RATING_MAXIMA
from paintrace.recordings.layouts import UNBC66
from paintrace.simulate.design import Simulation, latent_pain, ranks, scores_by_rank
from paintrace.simulate.files import OPENPOSE_FRAME_BYTES, frames_as_text, openpose_files, write_folder
from paintrace.simulate.tracking import Camera, track_2d

SEQUENCE_COUNTS = (8, 10, 6, 9, 8, 12, 4, 8, 7, 16, 5, 9, 8, 2, 10, 11, 6, 8, 3, 9, 12, 7, 8, 4, 10)
VAS_HISTOGRAM = np.array([35, 42, 24, 20, 21, 11, 11, 6, 18, 10, 2])
SHORTEST, LONGEST, MEAN_LENGTH, LENGTH_DEVIATION = 48, 683, 241.99, 106
SHORTEST_USABLE = 24  # leaves five trajectory frames at 25% sampling
AFFECTED_PAIN = 2.0  # what the affected shoulder adds, in standard deviations within a person
FPS = 30
CAMERA = Camera(320, 240, 700, 1.0)
_AAM_FRAME = b"%.4f %.4f\n" * UNBC66.size


class Unbc:
    def __init__(self, design: Simulation) -> None:
        self.design = design
        layout, labels = design.layout_stream(), design.label_stream()
        counts = np.resize(design.sequences or SEQUENCE_COUNTS, design.subjects or len(SEQUENCE_COUNTS))
        self.subjects = np.repeat(np.arange(len(counts)), counts)
        self.names = list(_names(counts, layout))
        affected = np.array([not sequence.endswith("unaff") for _, sequence in self.names])
        latent = latent_pain(self.subjects, labels) + np.where(affected, AFFECTED_PAIN, 0)
        self.ratings = _ratings(scores_by_rank(latent, VAS_HISTOGRAM), labels)
        # A painful movement is slower, so that length is a shortcut here as it is in the archive.
        slowness = 0.35 * min(design.signal, 1) * latent + layout.normal(size=len(latent))
        self.lengths = _lengths(len(latent), design.frames)[ranks(slowness)]
        self.frame_bytes = 1_200
        self.study: dict = {"dataset": {"kind": "unbc", "path": ".", "label": "VAS"}}
        if design.openpose:
            self.frame_bytes += OPENPOSE_FRAME_BYTES
            self.study["dataset"]["landmarks"] = "OpenPose/{subject}/{sequence}"

    def write(self, folder: Path) -> Iterator[None]:
        for take, (subject, sequence) in enumerate(self.names):
            pain = self.ratings["VAS"][take] / 10
            clip, rng = self.design.film(self.subjects[take], take, pain, self.lengths[take], FPS)
            points = track_2d(clip, CAMERA, rng)[:, list(UNBC66.standard)]
            files = frames_as_text(_AAM_FRAME, points, sequence + "{:03}_aam.txt", first=1)
            write_folder(folder / LANDMARKS_FOLDER / subject / sequence, files)
            for rating, scores in self.ratings.items():
                label = (f"{sequence}.txt", b"%16.7e\n" % scores[take])
                write_folder(folder / LABELS_FOLDER / rating / subject, [label])
            if self.design.openpose:
                name = sequence + "{:03}_keypoints.json"
                write_folder(folder / "OpenPose" / subject / sequence, openpose_files(clip, CAMERA, rng, name, 1))
            yield


def _names(counts: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, str]]:
    numbers = 42 + np.sort(rng.choice(max(85, len(counts)), len(counts), replace=False))
    for number, count in zip(numbers, counts, strict=True):
        code = "".join(rng.choice(list(ascii_lowercase), 2)) + f"{number:03}"
        visits = range(1, max(2, math.ceil(count / 8)) + 1)
        tests = [f"t{visit}a{movement}" for visit in visits for movement in "aefi"]
        affected = (count + 1) // 2
        for side, share in (("aff", affected), ("unaff", count - affected)):
            for test in rng.choice(tests, share, replace=False):
                yield f"{number:03}-{code}", f"{code}{test}{side}"


def _ratings(vas: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The other three ratings are noisy copies of VAS on their own scales."""
    ratings = {
        name: np.rint((vas + rng.normal(0, 1.2, len(vas))) / 10 * most).astype(int).clip(0, min(most, 15))
        for name, most in RATING_MAXIMA.items()
    }
    return ratings | {"VAS": vas}


def _lengths(count: int, typical: int | None) -> np.ndarray:
    """Ascending quantiles of a gamma distribution with the archive's mean and deviation."""
    from scipy.special import gammaincinv

    shape = (MEAN_LENGTH / LENGTH_DEVIATION) ** 2
    relative = gammaincinv(shape, (np.arange(count) + 0.5) / count) / shape
    if typical:
        return np.rint(relative * typical).astype(int).clip(min(typical, SHORTEST_USABLE))
    lengths = np.rint(relative * MEAN_LENGTH).astype(int).clip(SHORTEST, LONGEST)
    if count == sum(SEQUENCE_COUNTS):
        lengths[[0, -1]] = SHORTEST, LONGEST
        missing = round(MEAN_LENGTH * count) - lengths.sum()
        lengths[1 : 1 + abs(missing)] += np.sign(missing)
    return lengths
