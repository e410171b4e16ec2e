"""A ward's own study: patients filmed on the days after surgery, and listed in a sample sheet."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from paintrace.datasets.sheets import write_sheet
from paintrace.simulate.design import Simulation, latent_pain
from paintrace.simulate.files import OPENPOSE_ZIPPED_FRAME_BYTES, openpose_files, write_table, write_zip
from paintrace.simulate.tracking import Camera, track_2d

PATIENTS, FRAMES, FPS = 40, 240, 30
CLIP_COUNTS = (3, 4, 2, 5, 1, 6)  # dealt out in turn, so that a few patients already differ
FIRST_DAY_PAIN, DAILY_RELIEF, PAIN_SPREAD = 5.0, 0.4, 1.7  # points of ten
RECOVERY_DAYS = 7  # after which pain falls no further
CAMERA = Camera(1280, 720, 1100, 0.6)
COLUMNS = ("sequence", "subject", "path", "pain", "day", "age", "sex")


class Ward:
    def __init__(self, design: Simulation) -> None:
        self.design = design
        patients = design.subjects or PATIENTS
        counts = np.resize(design.sequences or CLIP_COUNTS, patients)
        self.patients = np.repeat(np.arange(patients), counts)
        self.days = np.concatenate([np.arange(1, count + 1) for count in counts])
        usual = FIRST_DAY_PAIN - DAILY_RELIEF * np.minimum(self.days - 1, RECOVERY_DAYS)
        pain = usual + PAIN_SPREAD * latent_pain(self.patients, design.label_stream())
        self.scores = np.rint(pain).clip(0, 10).astype(int)
        layout = design.layout_stream()
        self.ages = layout.integers(25, 86, patients)
        self.sexes = layout.choice(["female", "male"], patients)
        self.lengths = np.full(len(self.patients), design.frames or FRAMES)
        self.frame_bytes = OPENPOSE_ZIPPED_FRAME_BYTES if design.openpose else 68 * 2 * 7
        self.study: dict = {
            "dataset": {"path": "samples.csv", "label": "pain", "scale": [0, 10], "covariates": ["day", "age", "sex"]}
        }

    def write(self, folder: Path) -> Iterator[None]:
        rows: list[tuple] = [COLUMNS]
        for patient, day, score, frames in zip(self.patients, self.days, self.scores, self.lengths, strict=True):
            subject = f"p{patient + 1:0{max(2, len(str(len(self.ages))))}}"
            sequence = f"{subject}_day{day}"
            clip, rng = self.design.film(int(patient), day, score / 10, frames, FPS)
            if self.design.openpose:
                path = f"recordings/{sequence}.zip"
                write_zip(folder / path, openpose_files(clip, CAMERA, rng, sequence + "_{:012}_keypoints.json"))
            else:
                path = f"recordings/{sequence}.csv"
                write_table(folder / path, track_2d(clip, CAMERA, rng)[:, :68], FPS)
            rows.append((sequence, subject, path, score, day, self.ages[patient], self.sexes[patient]))
            yield
        write_sheet(folder / "samples.csv", rows)
