"""The recommended model on simulated wards of scanned faces: accuracy, steadiness, windows, flags and speed.

    python benchmarks/wards.py FACES.npz [SEED ...]

FACES.npz is described in scanned_ward.py. Each ward has 40 patients, and is scored leaving one patient out. The *gap*
runs from the constant's MAE to that of a line on the true strength of the winces. The other figures are of each
ward's saved model on 20 new patients. The default seeds played no part in the design.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scanned_ward import FACE_PIXELS, FPS, SECONDS, WARDS, ScannedFaces, Ward, recording_of
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import paintrace
from paintrace.files.csv_files import read_csv
from paintrace.recommended.predict import score_samples
from paintrace.recordings.layouts import IBUG68
from paintrace.recordings.sample import Sample

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from running import run_study, write_study

SEEDS = (9301, 9302, 9303)
Figures = dict[str, float]


def study_of(ward: Ward, folder: Path) -> Path:
    """Gives the results folder."""
    rows = []
    for number, (recording, label, subject) in enumerate(zip(ward.recordings, ward.labels, ward.subjects, strict=True)):
        np.save(folder / f"{number}.npy", recording.points)
        rows.append({"sequence": f"c{number}", "subject": subject, "path": f"{number}.npy", "pain": label})
    study = write_study(folder, rows, {"reading": {"fps": FPS}}, methods="recommended")
    return run_study(study, folder / "results", until="predict")


def accuracy(ward: Ward, results: Path) -> Figures:
    found = read_csv(results / "predictions.csv")
    errors = (found["prediction"] - found["label"]).abs().groupby(found["method"]).mean()
    folds = LeaveOneGroupOut().split(ward.labels, groups=ward.subjects)
    known = cross_val_predict(LinearRegression(), ward.strengths[:, None], ward.labels, cv=folds).clip(0, 10)
    intervals = read_csv(results / "intervals.csv").query("method == 'recommended'")
    return {
        **{f"MAE, {name}": error for name, error in errors.drop(["clip_length", "training_median"]).items()},
        "MAE, true strength": np.abs(known - ward.labels).mean(),
        "Coverage": intervals.eval("lower <= label <= upper").mean(),
    }


def changed(points: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, paintrace.Recording]]:
    yield "jitter", recording_of(points + rng.normal(0, 0.003 * np.ptp(points[0, :, 0]), points.shape))
    yield "half the rate", recording_of(points[::2], FPS / 2)
    yield "a third of the size", recording_of(points / 3)
    yield "mirror", recording_of(points[:, [IBUG68.mirror[point] for point in range(68)]] * [-1, 1])


def steadiness(results: Path, new: list[paintrace.Recording], rng: np.random.Generator) -> Figures:
    model = paintrace.load_model(results / "model.npz")
    scores, versions = model.predict(new), [dict(changed(recording.points, rng)) for recording in new]
    return {
        f"Shift, {name}": np.abs(model.predict([each[name] for each in versions]) - scores).mean()
        for name in versions[0]
    }


def severe_minute(results: Path, faces: ScannedFaces, held: bool) -> float:
    """Five minutes with a pain of 1, but for the third with one of 8: how far its windows score above the rest."""
    patient, clips = faces.patient(), []
    for start in range(0, 300, SECONDS):
        pain = 8 if 120 <= start < 180 else 1
        clips.append(faces.clip(patient, patient.expressiveness * pain / 10, held))
    np.save(results / "new.npy", np.concatenate(clips))
    sample = Sample("new", "", (str(results / "new.npy"),))
    rows = pd.DataFrame(score_samples(paintrace.load_model(results / "model.npz"), [sample]))
    severe = rows["start"].between(120, 180)
    return rows["prediction"][severe].mean() - rows["prediction"][~severe].mean()


def flags(ward: Ward, new: list[paintrace.Recording], rng: np.random.Generator) -> Figures:
    """After training with one clip of pure noise."""
    noise = [recording_of(rng.normal(500, 100, (FPS * SECONDS, 68, 2))) for _ in range(6)]
    shaky = [recording_of(each.points + rng.normal(0, 0.02 * FACE_PIXELS, each.points.shape)) for each in new[:5]]
    model = paintrace.RecommendedRegressor().fit([noise[0], *ward.recordings[1:]], ward.labels, ward.subjects).model_
    return {
        f"Flagged, {kind}": np.mean([model.scores([{"": clip}], (), map)[""].unfamiliar for clip in clips])
        for kind, clips in {"ordinary": new, "noise": noise[1:], "shaking by 2% of the face": shaky}.items()
    }


def ten_minutes(results: Path, faces: ScannedFaces) -> None:
    patient = faces.patient()
    points = np.concatenate([faces.clip(patient, 0.3) for _ in range(600 // SECONDS)])
    header = ",".join(f"{axis}_{point}" for point in range(68) for axis in "xy")
    np.savetxt(results / "long.csv", points.reshape(len(points), -1), "%.2f", ",", header=header, comments="")
    command = [
        sys.executable,
        "-m",
        "paintrace",
        "predict",
        "--cores",
        "1",
        results / "model.npz",
        results / "long.csv",
    ]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    print(f"`paintrace predict` on ten minutes of CSV, on one core: {time.perf_counter() - start:.2f} s")


def main(path: Path, seeds: list[int], scratch: Path) -> None:
    table = {}
    for number, (kind, habits) in enumerate(WARDS.items()):
        figures = []
        for seed in seeds:
            faces, folder = ScannedFaces(path, len(WARDS) * seed + number, habits), scratch / f"{kind}{seed}"
            folder.mkdir()
            ward, new = faces.ward(), faces.ward(20).recordings
            results = study_of(ward, folder)
            others = steadiness(results, new, faces.rng) | flags(ward, new, faces.rng)
            others["Severe minute, of winces"] = severe_minute(results, faces, held=False)
            others["Severe minute, of one held grimace"] = severe_minute(results, faces, held=True)
            figures.append(accuracy(ward, results) | others)
        means = table[kind] = pd.DataFrame(figures).mean()
        constant, known = means["MAE, training_mean"], means["MAE, true strength"]
        means["Gap closed"] = (constant - means["MAE, recommended"]) / (constant - known)
    print("Simulated data", pd.DataFrame(table).round(3), sep="\n")
    ten_minutes(results, faces)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or list(SEEDS), Path(temporary))
