"""The measures of agreement and detection: their values against other libraries', and their intervals' coverage."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress, pearsonr
from sklearn.metrics import recall_score, roc_auc_score
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.proportion import proportion_confint

from paintrace.evaluation import measures
from paintrace.evaluation.agreement import AGREEMENT, agreement
from paintrace.evaluation.cohort import Member, Roster
from paintrace.evaluation.resampling import Resampling
from paintrace.evaluation.scorer import Scorer

KEY = "m", "v", "external"


def cohort(seed, subjects):
    """One to six recordings of people who differ in their pain, and in how much of it they show."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), rng.integers(1, 7, subjects))
    label = np.clip(rng.normal(4, 1.8, subjects)[subject] + rng.normal(0, 2, len(subject)), 0, 10).round()
    error = rng.normal(0, 0.9, subjects)[subject] + rng.normal(0, 0.9, len(subject))
    columns = {"fold": 1, "subject": subject, "sequence": range(len(subject)), "label": label, "threshold": np.nan}
    return pd.DataFrame(columns | {"prediction": np.clip(2 + 0.55 * label + error, 0, 10)})


def scored(rows, kind="estimate", significant_above=4):
    members = [Member(str(i), str(i), label) for i, label in enumerate(range(11))]
    roster = Roster(members, (0, 10), significant_above, "pain", simulated=True)
    names = dict(zip(("method", "variant", "protocol"), KEY, strict=True))
    variants = pd.DataFrame([names | {"role": "main", "kind": kind, "rows": "all"}])
    return Scorer(roster, rows.assign(**names), variants, 0).row(KEY, rows)


def literal(rows, spread):
    errors = rows.prediction - rows.label
    line = linregress(rows.prediction, rows.label)
    positive, called = rows.label > 4, rows.prediction > 4
    return {
        "bias": errors.mean(),
        "loa_lower": errors.mean() - 1.96 * spread,
        "loa_upper": errors.mean() + 1.96 * spread,
        "within_1": np.mean(errors.abs() <= 1),
        "within_2": np.mean(errors.abs() <= 2),
        "mae_by_subject": errors.abs().groupby(rows.subject).mean().mean(),
        "calibration_slope": line.slope,
        "calibration_intercept": line.intercept,
        "sensitivity": recall_score(positive, called),
        "specificity": recall_score(positive, called, pos_label=False),
        "auc": roc_auc_score(positive, rows.prediction),
    }


@pytest.mark.parametrize("seed", range(3))
def test_each_measure_matches_another_library(seed):
    rows = cohort(seed, 15)
    between, within = anova_lm(ols("I(prediction - label) ~ C(subject)", rows).fit())["mean_sq"]
    counts = rows.groupby("subject").size()
    divisor = (len(rows) ** 2 - np.sum(counts**2)) / ((len(counts) - 1) * len(rows))
    expected, found = literal(rows, np.sqrt((between - within) / divisor + within)), scored(rows)
    assert set(AGREEMENT) < set(expected)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("subjects", [10, 40])
def test_intervals_cover_the_truth_in_88_of_100_cohorts(subjects):
    everyone = cohort(1000, 50_000)
    truth = literal(everyone, np.std(everyone.prediction - everyone.label))
    found = pd.DataFrame([scored(cohort(seed, subjects)) for seed in range(100)])
    covered = {name: np.sum((found[f"{name}_low"] <= x) & (x <= found[f"{name}_high"])) for name, x in truth.items()}
    assert min(covered.values()) >= 88, covered


def test_with_one_recording_each_the_limits_are_the_plain_ones():
    rows = cohort(0, 30).drop_duplicates("subject")
    errors = rows.prediction - rows.label
    assert scored(rows)["loa_upper"] == pytest.approx(errors.mean() + 1.96 * errors.std())


def test_points_are_tenths_of_any_scale():
    rows = cohort(0, 12)
    resampling = Resampling.of(rows.subject, 0)
    stretched = rows.assign(label=10 * rows.label + 50, prediction=10 * rows.prediction + 50)
    small, large = agreement(rows, resampling, (0, 10)), agreement(stretched, resampling, (50, 150))
    assert large["within_1"] == small["within_1"]
    assert large["loa_lower"] == pytest.approx(10 * np.array(small["loa_lower"]))


def test_a_perfect_share_still_has_an_interval():
    rows = cohort(0, 8)
    found = scored(rows.assign(prediction=rows.label))
    assert found["within_1"] == 1
    assert found["within_1_low"] == pytest.approx(
        proportion_confint(len(rows), len(rows), method="wilson")[0], abs=1e-4
    )


def test_a_perfect_auc_of_few_recordings_is_not_certain():
    rows = cohort(0, 6).head(10).assign(label=range(10))
    found = scored(rows.assign(prediction=rows.label))
    assert found["auc"] == 1
    assert found["auc_low"] < 0.8


def test_a_constant_has_no_slope():
    assert np.isnan(scored(cohort(0, 8).assign(prediction=4.1))["calibration_slope"])


def test_significant_above_moves_sensitivity_and_auc():
    rows = cohort(0, 20)
    found = scored(rows, significant_above=6)
    assert found["sensitivity"] == pytest.approx(recall_score(rows.label > 6, rows.prediction > 6))
    assert found["auc"] == pytest.approx(roc_auc_score(rows.label > 6, rows.prediction))


def test_a_score_is_held_against_its_own_threshold():
    rows = cohort(0, 20)
    found = scored(rows.assign(prediction=rows.prediction - 100, threshold=-95), kind="score")
    assert found["sensitivity"] == pytest.approx(recall_score(rows.label > 4, rows.prediction > 5))
    assert "bias" not in found


def test_a_draw_of_the_correlation_between_subjects_is_that_of_their_means():
    rows = cohort(0, 12)
    resampling, means = Resampling.of(rows.subject, 0), rows.groupby("subject").mean()
    for draw, value in zip(resampling.draws[:5], measures.between_subject_correlation(rows, resampling), strict=False):
        drawn = means.loc[means.index.repeat(draw.astype(int))]
        assert value == pytest.approx(pearsonr(drawn.label, drawn.prediction).statistic)
