"""The recommended model on real faces, beside its controls, in every calibration mode.

    python benchmarks/recommended.py RAVDESS_FOLDER

The folder holds samples.csv (sequence, subject, path, strong, sad, song) and OpenFace files. Figures are
leave-one-actor-out AUCs, pooled over actors, so that they count differences between people too. Each prediction is
first taken from its fold's training mean, which removes the bias of pooling.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from paintrace.files.csv_files import read_csv

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from running import run_study, write_study

METHODS = ("recommended", "summary_statistics", "pain_index")
DRAWS, CLIPS_DRAWN = 20, 5


def aucs(folder: Path, sheet: pd.DataFrame, label: str, calibration: str) -> pd.Series:
    """Of the model, and of the controls with the same calibration."""
    dataset = {"label": label, "scale": [0, 1], "simulated": False}
    study = write_study(folder, sheet.to_dict("records"), dataset, methods="recommended", calibration=calibration)
    results = run_study(study, folder / "results", until="predict")
    found = read_csv(results / "predictions.csv")
    means = found.query("method == 'training_mean'").set_index("sequence")["prediction"]
    found["departure"] = found["prediction"] - found["sequence"].map(means)
    variants = ["fused", "control" if calibration == "none" else "control_calibrated"]
    chosen = found[found["method"].isin(METHODS) & found["variant"].isin(variants)]
    return chosen.groupby("method").apply(lambda rows: roc_auc_score(rows["label"], rows["departure"]))


def main(data: Path, folder: Path) -> None:
    sheet = pd.read_csv(data / "samples.csv")
    sheet["path"] = [str((data / path).absolute()) for path in sheet["path"]]
    modes = ("none", "subject")
    whole = {(label, mode): aucs(folder, sheet, label, mode) for mode in modes for label in ("strong", "sad", "song")}
    table = pd.DataFrame(whole).T
    print(table.round(3), "\nMean:", table.mean().round(3).to_dict(), flush=True)
    draws = [sheet.groupby("subject").sample(CLIPS_DRAWN, random_state=seed).sort_index() for seed in range(DRAWS)]
    for mode in modes:
        means = pd.DataFrame([aucs(folder, drawn, "strong", mode) for drawn in draws]).mean()
        print(f"strong, {CLIPS_DRAWN} clips an actor, {mode}:", means.round(3).to_dict(), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
