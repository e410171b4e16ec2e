"""A stand-in for Lee et al.'s recordings of patients before and after surgery."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
import numpy as np

from paintrace.datasets.lee import KEY_COLUMNS
from paintrace.datasets.sheets import write_sheet
from paintrace.datasets.staging import write_staged, zipped
from paintrace.simulate.arkit import FACE_FRAME_BYTES, face_chunks, video_information
from paintrace.simulate.design import Simulation, latent_pain
from paintrace.simulate.files import OPENPOSE_FRAME_BYTES, openpose_files, write_folder
from paintrace.simulate.tracking import Camera

PATIENTS, RECORDINGS, FRAMES, FPS = 26, 319, 450, 60
COLLECTIONS, ACTIONS = 3, 5
DEEP_BREATH = 2  # filmed with the rear camera, which gives no mesh
COLLECTION_PAIN = np.array([1.0, 5.0, 3.5])  # before surgery, the day after, before discharge
ACTION_PAIN = np.array([-1.0, 0.0, 1.2, 0.0, 0.8])  # rest, deep breath, standing up, standing, sitting down
FRONT_CAMERA, REAR_CAMERA = Camera(1080, 1440, 1500, 0.5), Camera(1080, 1920, 1700, 0.6)
FIRST_DAY = datetime(2019, 8, 1, 9)


class Lee:
    def __init__(self, design: Simulation) -> None:
        self.design = design
        layout = design.layout_stream()
        self.keys = _keys(design.subjects or PATIENTS, design.sequences, layout)
        patients, collections, actions = (self.keys - 1).T
        usual = COLLECTION_PAIN[collections.clip(max=COLLECTIONS - 1)] + ACTION_PAIN[actions]
        self.scores = np.rint(usual + 1.3 * latent_pain(patients, design.label_stream())).clip(0, 10).astype(int)
        self.ages = layout.integers(21, 71, patients.max() + 1)
        typical = design.frames or FRAMES
        self.lengths = layout.integers(max(2, typical * 2 // 3), typical * 4 // 3 + 1, len(self.keys))
        with_mesh = np.mean(self.keys[:, 2] != DEEP_BREATH)
        self.frame_bytes = round((with_mesh * FACE_FRAME_BYTES + OPENPOSE_FRAME_BYTES) * (0.6 if design.stage else 1))
        self.study: dict = {
            "dataset": {"kind": "lee", "path": "stage" if design.stage else ".", "scores": "scores.csv"},
            "features": ["2d", "mesh", "blendshapes"],
        }

    def write(self, folder: Path) -> Iterator[None]:
        rows: list[tuple] = [(*KEY_COLUMNS, "pain", "age")]
        for take, key in enumerate(self.keys.tolist()):
            rows.append((*key, self.scores[take], self.ages[key[0] - 1]))
            self._write_recording(folder, take, *key)
            yield
        write_sheet(folder / "scores.csv", rows)

    def _write_recording(self, folder: Path, take: int, patient: int, collection: int, rating: int) -> None:
        clip, rng = self.design.film(patient - 1, take, self.scores[take] / 10, self.lengths[take], FPS)
        start = FIRST_DAY + timedelta(days=4 * patient + collection, minutes=2 * rating)
        name = f"{patient}_{collection}_{rating}_{start:%Y-%m-%d_%H-%M-%S}"
        header = {
            "patient": patient,
            "collection": collection,
            "rating": rating,
            "start": f"{start:%FT%T}.000Z",
        }
        timestamps = (rng.uniform(1e4, 2e5) + np.arange(len(clip)) / FPS).round(3)  # since the phone started
        camera = REAR_CAMERA if rating == DEEP_BREATH else FRONT_CAMERA
        face = [(f"{name}.json", video_information(header, timestamps, FPS))]
        if rating != DEEP_BREATH:
            chunks = face_chunks(header, timestamps, clip, camera, rng)
            face += [(f"{name}_face_{number}.json", chunk) for number, chunk in enumerate(chunks)]
        pose = openpose_files(clip, camera, rng, name + "_{:012}.json")
        if self.design.stage:
            trim = msgspec.json.encode({"start": 0, "end": round(len(clip) / FPS, 3)})
            for part, content in (("face", zipped(face)), ("pose", zipped(pose)), ("clip", trim)):
                write_staged(folder / "stage", name, part, content)
        else:
            branch = Path(f"p{patient}", str(collection), str(rating))
            write_folder(folder / branch, face)
            write_folder(folder / "pose" / branch / name, pose)


def _keys(patients: int, sequences: int | None, rng: np.random.Generator) -> np.ndarray:
    """(recordings, 3): patient, collection and rating, each from 1."""
    per_patient = sequences or COLLECTIONS * ACTIONS
    collections = max(COLLECTIONS, math.ceil(per_patient / ACTIONS))
    # Small cohorts go round the collections, so that even three recordings cover them all.
    slots = []
    for turn in range(per_patient):
        lap, collection = divmod(turn, collections)
        slots.append((collection + 1, (lap + collection) % ACTIONS + 1))
    keys = np.array([(patient + 1, *slot) for patient in range(patients) for slot in sorted(slots)])
    if sequences:
        return keys
    # Patients decline some actions, but never sitting at rest.
    declined = len(keys) - round(patients * RECORDINGS / PATIENTS)
    return np.delete(keys, rng.choice(np.flatnonzero(keys[:, 2] > 1), declined, replace=False), axis=0)
