import numpy as np
import pytest
from running import run_study, sheet_rows, write_study
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate_cohort
from paintrace.trajectories.description import describe
from paintrace.trajectories.subject import subject_faces_of


@pytest.mark.parametrize("most_seen", [100, 11])
def test_each_control_equals_scikit_learns(tmp_path, monkeypatch, most_seen):
    monkeypatch.setattr("paintrace.methods.controls.method.MOST_SEEN", most_seen)
    monkeypatch.setattr("paintrace.methods.controls.method.ROWS_AT_ONCE", 4)
    cohort = simulate_cohort(subjects=5, sequences=6, frames=(20, 60))
    ages, sides = np.arange(30) % 11 * 3.5, np.arange(30) % 2
    rows = [
        row | {"Age": str(age).replace(".", ","), "side": ["left", "Right"][side]}
        for row, age, side in zip(sheet_rows(tmp_path, cohort), ages, sides, strict=True)
    ]
    study = write_study(tmp_path, rows, {"covariates": ["age", "Side"]}, methods=[])
    results = run_study(study, tmp_path / "results", until="predict")
    ours = read_csv(results / "predictions.csv").query("fold == 1").groupby("method")["prediction"].agg(list)
    C = float(read_csv(results / "choices.csv").query("fold == 1")["value"].item())
    summaries = subject_faces_of(dict(zip(cohort.sequences, cohort.recordings, strict=True)), None).summaries.values()
    y, everyone = np.array(cohort.labels), np.arange(6, 30)
    some = everyone[np.linspace(0, 23, min(24, most_seen)).astype(int)]
    for name, model, x, seen in [
        ("clip_length", LinearRegression(), np.log([[len(r)] for r in cohort.recordings]), everyone),
        ("pain_index", LinearRegression(), np.array([describe(r).rises[-1:] for r in cohort.recordings]), everyone),
        ("covariates", LinearRegression(), np.column_stack([ages, sides]), everyone),
        (
            "summary_statistics",
            make_pipeline(StandardScaler(), SVR(C=C, gamma="auto")),
            np.reshape([*summaries], (30, -1)),
            some,
        ),
    ]:
        np.testing.assert_allclose(ours[name], model.fit(x[seen], y[seen]).predict(x[:6]).clip(0, 10), atol=0.01)
    assert (ours["training_mean"][0], ours["training_median"][0]) == pytest.approx((y[6:].mean(), np.median(y[6:])))
