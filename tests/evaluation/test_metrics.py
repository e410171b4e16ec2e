import numpy as np
import pandas as pd
import pytest
from running import run_study, sheet_rows, write_study
from sklearn.metrics import mean_absolute_error, roc_auc_score, root_mean_squared_error

from paintrace.evaluation import measures
from paintrace.evaluation.metrics import permutation_p
from paintrace.evaluation.resampling import Resampling
from paintrace.files.csv_files import read_csv
from paintrace.methods.gram.health import still_face_distances
from paintrace.simulate import simulate_cohort


def table(seed, subjects=7, slope=0.6):
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), rng.integers(3, 9, subjects))
    offset, own = 2 * rng.normal(size=subjects)[subject], rng.normal(size=len(subject))
    prediction = (offset + slope * own + rng.normal(size=len(subject))).round()
    columns = {"fold": subject, "subject": subject, "sequence": range(len(subject))}
    return pd.DataFrame(columns | {"label": offset + own, "prediction": prediction})


def anova_icc(y, p):
    ratings = np.column_stack([y, p])
    between = 2 * ratings.mean(axis=1).var(ddof=1)
    error = np.sum((ratings - ratings.mean(axis=0) - ratings.mean(axis=1, keepdims=True) + ratings.mean()) ** 2) / (
        len(y) - 1
    )
    return (between - error) / (between + error)


@pytest.mark.parametrize(
    ("fast", "slow"),
    [(measures.mae, mean_absolute_error), (measures.rmse, root_mean_squared_error), (measures.icc, anova_icc)],
)
def test_a_draw_is_the_measure_of_those_subjects(fast, slow):
    rows = table(0)
    resampling = Resampling.of(rows["subject"], 0)
    for draw, value in zip(resampling.draws[:5], fast(rows, resampling), strict=False):
        drawn = rows.loc[rows.index.repeat(draw[rows["subject"]].astype(int))]
        assert value == pytest.approx(slow(drawn["label"], drawn["prediction"]))


def test_auc_and_correlation():
    rows = table(1)
    resampling, positive = Resampling.of(rows["subject"], 0), rows["label"].to_numpy() > 0
    assert measures.auc(rows, resampling, positive, np.zeros(len(rows)))[0] == pytest.approx(
        roc_auc_score(positive, rows["prediction"])
    )
    centred = rows[["label", "prediction"]] - rows.groupby("subject")[["label", "prediction"]].transform("mean")
    assert measures.within_subject_correlation(rows, resampling)[0] == pytest.approx(centred.corr().iloc[0, 1])


def test_intervals_cover_the_truth_even_with_few_subjects():
    truth = np.abs(np.subtract(*table(0, subjects=5000)[["label", "prediction"]].to_numpy().T)).mean()
    covered = 0
    for seed in range(150):
        rows = table(seed, subjects=8)
        resampling = Resampling.of(rows["subject"], seed)
        _, low, high = resampling.interval(measures.mae(rows, resampling))
        covered += low <= truth <= high
    assert covered / 150 > 0.89


def test_the_permutation_test_ignores_differences_between_subjects():
    assert permutation_p(table(0, subjects=15, slope=1), 0) < 0.01
    assert np.mean([permutation_p(table(seed, slope=0), 0) < 0.05 for seed in range(40)]) <= 0.125


def test_a_constant_gets_an_auc_of_a_half_when_prevalence_differs(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=7, sequences=8, frames=20))
    rows = [row | {"pain": int(i % 8 <= i // 8)} for i, row in enumerate(rows)]
    study = write_study(tmp_path, rows, {"scale": [0, 1]}, methods=[], protocols=["loso", "3-fold", "splits"])
    metrics = read_csv(run_study(study, tmp_path / "results", until="metrics") / "metrics.csv")
    constants = metrics[metrics["method"].str.startswith("training")]
    assert constants[["auc", "auc_low", "auc_high"]].eq(0.5).all(axis=None)
    assert constants["auc_pooled"].max() < 0.45


def test_still_faces_differ_by_length_alone():
    from paintrace import log_gak
    from paintrace.kernel.similarity import distances_of

    lengths = np.array([100, 150, 7, 100])
    logs = log_gak([np.ones((n, 3, 2)) for n in lengths], sigmas=1)[0]
    np.testing.assert_allclose(still_face_distances(lengths), distances_of(logs), atol=1e-3)
