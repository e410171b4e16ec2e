"""On simulated cohorts whose seeds played no part in the model's design."""

import pandas as pd
from running import run_study, sheet_rows, write_study

from paintrace.files.csv_files import read_csv
from paintrace.methods.recommended.settings import USUAL_PROTOTYPES
from paintrace.simulate import simulate_cohort


def run(folder, rows, **keys):
    results = run_study(write_study(folder, rows, protocols="5-fold", **keys), folder / "results", until="metrics")
    return read_csv(results / "metrics.csv").set_index(["method", "variant"])["mae"], results


def test_beats_late_fusion_and_the_constant_with_honest_intervals(tmp_path):
    intervals = []
    for seed in (101, 102, 103):
        folder = tmp_path / str(seed)
        mae, results = run(
            folder, sheet_rows(folder, simulate_cohort(subjects=20, sequences=8, frames=(50, 90), seed=seed))
        )
        assert mae["recommended", "fused"] < min(
            mae["gram_gak", "late_fusion"], mae["training_median"].item(), mae["training_mean"].item()
        )
        intervals.append(read_csv(results / "intervals.csv"))
        shares = read_csv(results / "choices.csv").query("choice.str.startswith('share_')")
        assert shares["value"].astype(float).groupby(shares["fold"]).sum().round(9).eq(1).all()
    found = pd.concat(intervals).eval("covered = lower <= label <= upper").eval("width = upper - lower")
    means = found.groupby("method")[["covered", "width"]].mean()
    assert 0.85 <= means["covered"]["recommended"] <= 0.95
    assert means["width"]["recommended"] < 0.8 * means["width"]["training_mean"]


def test_a_reference_helps_where_patients_differ(tmp_path):
    rows = sheet_rows(
        tmp_path, simulate_cohort(subjects=20, sequences=6, frames=60, seed=104, reference=True, subject_spread=1)
    )
    plain, _ = run(tmp_path, rows, methods="recommended")
    calibrated, results = run(tmp_path, rows, methods="recommended", calibration="reference")
    assert calibrated["recommended", "fused"] < plain["recommended", "fused"]
    assert calibrated["summary_statistics", "control_calibrated"] != calibrated["summary_statistics", "control"]
    assert not read_csv(results / "predictions.csv")["sequence"].str.endswith("_00").any()


def test_prototypes_stay_close_to_the_exact_kernel(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=30, sequences=20, frames=40, seed=105))
    exact, few = (
        run(tmp_path, rows, methods="recommended", recommended=keys)[0]
        for keys in ({}, {"prototypes": USUAL_PROTOTYPES})
    )
    assert exact["recommended", "fused"] != few["recommended", "fused"] < 1.05 * exact["recommended", "fused"]


def test_clip_length_counts_only_when_asked_for(tmp_path):
    rows = sheet_rows(
        tmp_path, cohort := simulate_cohort(subjects=10, sequences=8, frames=(100, 120), signal=0, seed=106)
    )
    rows = [row | {"pain": (len(recording) - 100) / 2} for row, recording in zip(rows, cohort.recordings, strict=True)]
    blind, told = (
        run(tmp_path, rows, methods="recommended", recommended={"use_length": use})[0] for use in (False, True)
    )
    assert blind["recommended", "fused"] > 0.9 * blind["training_mean"].item()
    assert told["recommended", "fused"] < 0.3 * told["training_mean"].item()
