import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

from paintrace.evaluation.associations import association_rows
from paintrace.evaluation.comparisons import subjects_needed
from paintrace.evaluation.resampling import Resampling


def cohort(seed, subjects):
    """An action that rises with pain within people, and falls with it between them."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), rng.integers(1, 7, subjects))
    usual, change = 2 * rng.normal(size=subjects)[subject], rng.normal(size=len(subject))
    rise = change - usual + rng.normal(size=len(subject)) + 2 * rng.normal(size=subjects)[subject]
    return pd.DataFrame({"subject": subject, "label": usual + change}), pd.DataFrame({"action": rise, "unseen": np.nan})


def literal(recordings, rises):
    rows = recordings.assign(rise=rises.action).set_index("subject")
    means, centred = rows.groupby("subject").mean(), rows - rows.groupby("subject").transform("mean")
    return {"within_r": pearsonr(centred.label, centred.rise)[0], "between_r": pearsonr(means.label, means.rise)[0]}


def test_within_and_between_are_told_apart():
    (row,) = association_rows(*cohort(0, 40), seed=0)
    assert {name: row[name] for name in ("within_r", "between_r")} == pytest.approx(literal(*cohort(0, 40)))
    assert row["between_r_high"] < 0 < row["within_r_low"]


def test_their_intervals_cover_the_truth_in_88_of_100_cohorts():
    found = pd.DataFrame([row for seed in range(100) for row in association_rows(*cohort(seed, 12), seed=0)])
    for name, truth in literal(*cohort(1000, 50_000)).items():
        assert np.sum((found[f"{name}_low"] <= truth) & (truth <= found[f"{name}_high"])) >= 88


def test_the_extrapolated_number_of_subjects_settles_about_four_in_five():
    def gain(values):
        rows = pd.DataFrame({"subject": range(len(values))})
        resampling = Resampling.of(rows.subject, 0)
        return resampling.interval(resampling.means(rows, values)[0])

    rng = np.random.default_rng(0)
    pilot = rng.normal(size=30)
    needed = subjects_needed(gain((pilot - pilot.mean()) / pilot.std() + 0.25), 30)
    assert 0.7 <= np.mean([gain(rng.normal(0.25, 1, needed)).low > 0 for _ in range(100)]) <= 0.95
