"""With nothing to find, nothing is found."""

import numpy as np
import pandas as pd
from running import run_study, sheet_rows, write_study

from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate_cohort


def test_shuffled_labels_beat_no_constant(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=8, sequences=6, frames=(20, 32), seed=1))
    keys = {
        "methods": ["gram_gak", "recommended", "deepfacelift"],
        "protocols": "4-fold",
        "deepfacelift": {"epochs": 2, "frames_per_epoch": 300, "layers": [16, 8]},
    }
    errors = []
    for seed in range(20):
        labels = np.random.default_rng(seed).permutation([row["pain"] for row in rows])
        study = write_study(tmp_path, [row | {"pain": label} for row, label in zip(rows, labels, strict=True)], **keys)
        found = read_csv(run_study(study, tmp_path / "results", until="predict") / "predictions.csv")
        found = found[found["variant"] != "binary"]
        errors.append((found["label"] - found["prediction"]).abs().groupby([found["method"], found["variant"]]).mean())
    mean = pd.concat(errors, axis=1).mean(axis=1)
    assert len(mean) == 18
    assert mean.min() >= min(mean["training_mean"].item(), mean["training_median"].item()) - 0.05


def test_the_comparison_seldom_claims_a_win(tmp_path):
    wins = {"recommended": 0, "gram_gak": 0}
    for seed in range(20):
        folder = tmp_path / str(seed)
        rows = sheet_rows(folder, simulate_cohort(subjects=6, sequences=5, frames=(20, 32), signal=0, seed=seed))
        study = write_study(folder, rows, gram_gak={"lambda": 100, "sigma": 0.7, "sampling": 0.5, "fusions": []})
        found = read_csv(run_study(study, folder / "results", until="metrics") / "comparisons.csv")
        for row in found.query("question == 'without_face' and method in @wins").itertuples():
            assert row.verdict != "too few subjects"
            wins[row.method] += row.verdict == "better"
    assert max(wins.values()) <= 2
