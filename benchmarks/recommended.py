"""The recommended model on real faces, in every calibration mode, and how fast a saved model scores a clip.

    python benchmarks/recommended.py RAVDESS_FOLDER

The folder holds samples.csv (sequence, subject, path, strong, sad, song) and OpenFace files. Figures are
leave-one-actor-out AUCs, pooled over actors, so that they count differences between people too.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from paintrace import load_model, read_recording
from paintrace.datasets import list_unlabelled
from paintrace.files.csv_files import read_csv
from paintrace.recommended.predict import score_samples
from paintrace.simulate import simulate_cohort

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from running import run_study, sheet_rows, write_sheet, write_study

MODES = ("none", "subject", "reference")
DRAWS = 10


def aucs(folder: Path, sheet: pd.DataFrame, label: str, mode: str) -> tuple[float, float]:
    """Of the model, and of the summary-statistics control with the same calibration."""
    dataset = {"label": label, "scale": [0, 1], "simulated": False}
    study = write_study(folder, sheet.to_dict("records"), dataset, methods="recommended", calibration=mode)
    found = read_csv(run_study(study, folder / "results", until="metrics") / "metrics.csv")
    found = found[found["calibration"] == mode].set_index("method")["auc_pooled"]
    return found["recommended"], found["summary_statistics"]


def drawn(sheet: pd.DataFrame, design: str, rng: np.random.Generator) -> pd.DataFrame:
    """Each actor gives one normal-strength clip as a reference, which no mode scores."""
    parts = []
    for share, (_, own) in zip(rng.permutation(np.linspace(0.1, 0.9, 8)), sheet.groupby("subject"), strict=True):
        own = own.sample(frac=1, random_state=rng)
        strong, normal = own[own["strong"] == 1], own[own["strong"] == 0]
        parts.append(normal[:1].assign(reference="yes"))
        if design == "10-90% strong":
            parts += [strong[: round(16 * share)], normal[1 : 17 - round(16 * share)]]
        else:
            parts.append(own.drop(normal.index[0])[: None if design == "all" else int(design.split()[0])])
    return pd.concat(parts).fillna("")


def accuracy(folder: Path, data: Path) -> None:
    sheet = pd.read_csv(data / "samples.csv")
    for sequence, path in zip(sheet["sequence"], sheet["path"], strict=True):
        np.save(folder / sequence, read_recording(data / path).points)
    sheet["path"] = sheet["sequence"] + ".npy"
    print("model / summary statistics")
    for label in ("strong", "sad", "song"):
        print(f"{label:16}", *(f"{m}: {'{:.3f} / {:.3f}'.format(*aucs(folder, sheet, label, m))}  " for m in MODES[:2]))
    for design in ("all", "10-90% strong", "5 a person", "3 a person", "1 a person"):
        sheets = [drawn(sheet, design, np.random.default_rng(seed)) for seed in range(DRAWS)]
        means = {mode: np.nanmean([aucs(folder, each, "strong", mode) for each in sheets], axis=0) for mode in MODES}
        print(f"{design:16}", *(f"{mode}: {a:.2f} / {b:.2f}  " for mode, (a, b) in means.items()), flush=True)


def latency(folder: Path) -> None:
    rows = sheet_rows(folder, simulate_cohort(subjects=21, sequences=15, frames=300))
    study = write_study(folder, rows[:300], methods="recommended", protocols="3-fold", recommended={"prototypes": 128})
    path = run_study(study, folder / "results", until="model") / "model.npz"
    model, seconds = load_model(path), []
    for row in rows[300:]:
        write_sheet(folder / "one.csv", [row])
        samples, _ = list_unlabelled(folder / "one.csv")
        start = time.perf_counter()
        score_samples(model, samples)
        seconds.append(time.perf_counter() - start)
    start = time.perf_counter()
    command = [sys.executable, "-m", "paintrace", "predict", path, folder / rows[-1]["path"]]
    subprocess.run(command, check=True, capture_output=True)
    print(f"A 10 s clip against 128 prototypes: {1000 * np.median(seconds):.0f} ms (target 50)")
    print(f"`paintrace predict` on it: {time.perf_counter() - start:.1f} s (target 3)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        latency(Path(scratch, "latency"))
        if len(sys.argv) > 1:
            accuracy(Path(scratch), Path(sys.argv[1]))
