"""On simulated cohorts whose seeds played no part in the model's design."""

import pandas as pd
import pytest
from running import run_study, sheet_rows, write_study

from paintrace.files.csv_files import read_csv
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
        rivals = mae[["training_median", "training_mean", "summary_statistics"]]
        assert mae["recommended", "fused"] < min(mae["gram_gak", "late_fusion"], *rivals)
        intervals.append(read_csv(results / "intervals.csv"))
        shares = read_csv(results / "choices.csv").query("choice.str.startswith('share_')")
        assert shares["value"].astype(float).groupby(shares["fold"]).sum().round(9).eq(1).all()
    found = pd.concat(intervals).eval("covered = lower <= label <= upper").eval("width = upper - lower")
    means = found.groupby("method")[["covered", "width"]].mean()
    assert 0.85 <= means["covered"]["recommended"] <= 0.95
    assert means["width"]["recommended"] < 0.8 * means["width"]["training_mean"]


@pytest.mark.parametrize("calibration", ["reference", "subject"])
def test_calibration_keeps_the_differences_in_mean_pain(tmp_path, calibration):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=20, sequences=3, frames=60, seed=104, reference=True))
    mae, results = run(tmp_path, rows, methods="recommended", calibration=calibration)
    assert mae["recommended", "fused"] < 0.75 * mae["training_mean"].item()
    assert mae["recommended", "fused"] < mae["summary_statistics", "control_calibrated"]
    for control in ("summary_statistics", "pain_index"):
        assert mae[control, "control_calibrated"] != mae[control, "control"]
    assert not read_csv(results / "predictions.csv")["sequence"].str.endswith("_00").any()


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
