"""A stand-in for BioVid Heat Pain, Part A, with landmarks in place of its videos."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from paintrace.datasets.biovid import COLUMNS, LOW_RESPONDERS
from paintrace.datasets.sheets import write_sheet
from paintrace.simulate.design import Simulation
from paintrace.simulate.files import OPENPOSE_ZIPPED_FRAME_BYTES, openpose_files, write_zip
from paintrace.simulate.tracking import Camera, track_2d

SUBJECTS, SEQUENCES, FRAMES, FPS = 87, 100, 138, 25
CLASSES = ("BL1", "PA1", "PA2", "PA3", "PA4")
LOW_RESPONSE = 0.25  # the share of the usual expression that the 20 low responders show
CAMERA = Camera(1388, 1038, 2600, 1.0)


class Biovid:
    def __init__(self, design: Simulation) -> None:
        self.design = design
        self.names = _subject_names(design.subjects or SUBJECTS, design.layout_stream())
        sequences = design.sequences or SEQUENCES
        self.classes = np.sort(np.resize([0, 4, 2, 1, 3], sequences))
        self.lengths = np.full(len(self.names) * sequences, design.frames or FRAMES)
        self.frame_bytes = OPENPOSE_ZIPPED_FRAME_BYTES if design.openpose else 70 * 2 * 4
        self.pattern = "landmarks/{subject}/{sequence}" + (".zip" if design.openpose else ".npy")
        self.study: dict = {"dataset": {"kind": "biovid", "path": "PartA", "landmarks": self.pattern}}

    def write(self, folder: Path) -> Iterator[None]:
        rows: list[tuple] = [COLUMNS]
        labels = self.design.label_stream()
        baselines = np.count_nonzero(self.classes == 0)
        stimuli = len(self.classes) - baselines
        for subject, name in enumerate(self.names):
            # The stimuli are numbered in the random order of the experiment, and the baselines after them.
            numbers = 1 + np.concatenate([stimuli + np.arange(baselines), labels.permutation(stimuli)])
            response = LOW_RESPONSE if name in LOW_RESPONDERS else 1
            for level, number in sorted(zip(self.classes, numbers, strict=True)):
                sequence = f"{name}-{CLASSES[level]}-{number:03}"
                rows.append((subject + 1, name, level, CLASSES[level], len(rows), sequence))
                clip, rng = self.design.film(subject, number, response * level / 4, self.lengths[0], FPS)
                path = folder / self.pattern.format(subject=name, sequence=sequence)
                if self.design.openpose:
                    write_zip(path, openpose_files(clip, CAMERA, rng, sequence + "_{:012}_keypoints.json"))
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    np.save(path, track_2d(clip, CAMERA, rng).astype(np.float32))
                yield
        write_sheet(folder / "PartA" / "starting_point" / "samples.csv", rows, delimiter="\t")


def _subject_names(count: int, rng: np.random.Generator) -> list[str]:
    """Real low responders' names in their real share, so that excluding them works; the rest invented."""
    names = sorted(LOW_RESPONDERS)[: count * len(LOW_RESPONDERS) // SUBJECTS]
    taken = {name[:6] for name in LOW_RESPONDERS}
    slots = [f"{month:02}{day:02}{hour:02}" for month in range(7, 13) for day in range(1, 31) for hour in range(8, 18)]
    for slot in rng.choice([slot for slot in slots if slot not in taken], count - len(names), replace=False):
        men = sum("_m_" in name for name in names)
        sex = "m" if 2 * men <= len(names) else "w"
        names.append(f"{slot}_{sex}_{rng.integers(20, 66)}")
    return sorted(names)
