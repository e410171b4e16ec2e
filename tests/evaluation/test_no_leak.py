"""Nothing of a held-out subject reaches training or selection, for every method and control."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import run_study, sheet_rows, write_study

from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate_cohort

EXAMPLE = Path(__file__).parents[2] / "examples" / "peak_movement.py"
KEY = ["method", "variant", "protocol", "fold"]
EVERYTHING = {
    "methods": ["gram_gak", "recommended", "deepfacelift", "misvm", "peak_movement:PeakMovement"],
    "protocols": ["loso", "3-fold", "splits"],
    "splits": 2,
    "gram_gak": {"lambda": ["none", 100], "sigma": [0.1, 0.7], "sampling": 0.5, "augment_from": 5},
    "deepfacelift": {
        "epochs": 2,
        "frames_per_epoch": 300,
        "layers": [16, 8],
        "extra_labels": "observer",
        "personal": "age",
    },
    "misvm": {"bag_size": 6},
}
STUDIES = {
    "all methods": EVERYTHING,
    "subject calibration": {"methods": "recommended", "protocols": "3-fold", "calibration": "subject"},
    "reference calibration and clip length": {
        "methods": "recommended",
        "protocols": "3-fold",
        "calibration": "reference",
        "recommended": {"use_length": True},
    },
    "one validation set": {
        "methods": ["gram_gak", "deepfacelift"],
        "protocols": "3-fold",
        "validation_subjects": 1,
        "deepfacelift": EVERYTHING["deepfacelift"] | {"second_level_scores": "in_sample"},
    },
    "external": EVERYTHING
    | {"protocols": [], "test_dataset": {"path": "others.csv", "label": "pain", "scale": [0, 10]}},
}
HELD_OUT = "s02"  # shares a fold with s01


def run(folder, keys, change=None):
    rows = sheet_rows(
        folder, simulate_cohort(subjects=6, sequences=6, frames=(24, 40), seed=3, reference=True, subject_spread=0.2)
    )
    rng = np.random.default_rng(0)
    for row in rows:
        row |= {"observer": row["pain"] / 2, "age": 20 + 7 * int(row["subject"][1:]), "visit": rng.integers(3)}
    for row in (row for row in rows if row["subject"] == HELD_OUT):
        if change == "labels":
            row |= {"pain": 10 - row["pain"], "observer": 5 - row["observer"]}
        elif change == "recordings":
            face = np.load(folder / row["path"])[0]
            np.save(folder / row["path"], face + rng.normal(0, 4, (rng.integers(20, 90), *face.shape)))
    shutil.copy(EXAMPLE, folder)
    if "test_dataset" in keys:
        pd.DataFrame([row for row in rows if row["subject"] <= HELD_OUT]).to_csv(folder / "others.csv", index=False)
        rows = [row for row in rows if row["subject"] > HELD_OUT]
    results = run_study(
        write_study(folder, rows, {"covariates": ["visit"]}, **keys), folder / "results", until="predict"
    )
    tables = {name: read_csv(results / f"{name}.csv") for name in ("predictions", "choices", "intervals")}
    folds = tables["predictions"].query("subject == @HELD_OUT")[["protocol", "fold"]].drop_duplicates()
    return {name: table.merge(folds) for name, table in tables.items()}


@pytest.mark.parametrize("study", STUDIES)
def test_a_held_out_subject_changes_nothing_of_their_fold(study, tmp_path):
    clean, relabelled, noisy = (run(tmp_path / str(c), STUDIES[study], c) for c in (None, "labels", "recordings"))
    controls = {"training_mean", "clip_length", "summary_statistics", "pain_index", "covariates"}
    assert set(clean["predictions"]["method"]) >= controls

    assert not clean["predictions"]["label"].equals(relabelled["predictions"]["label"])
    for name, table in clean.items():
        pd.testing.assert_frame_equal(
            table.drop(columns="label", errors="ignore"),
            relabelled[name].drop(columns="label", errors="ignore"),
            check_exact=True,
        )

    # The fold's other test subject shows the refitted model. Kernels may differ by their rounding.
    others = [each["predictions"].query("subject != @HELD_OUT") for each in (clean, noisy)]
    assert set(others[0]["variant"]) == set(clean["predictions"]["variant"])
    np.testing.assert_allclose(others[0]["prediction"], others[1]["prediction"], atol=0.01)
    assert not np.allclose(clean["predictions"]["prediction"], noisy["predictions"]["prediction"], atol=0.1)
    choices = [
        each["choices"].set_index([*KEY, "choice"])["value"].replace("none", np.inf).astype(float)
        for each in (clean, noisy)
    ]
    pd.testing.assert_series_equal(*choices, atol=0.003)
