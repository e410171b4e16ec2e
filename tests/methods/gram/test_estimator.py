import numpy as np
import pytest
from running import run_study, sheet_rows, write_study
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, GroupKFold

from paintrace import GramGAKRegressor, InputError
from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate_cohort

COHORT = simulate_cohort(subjects=5, sequences=4, frames=(24, 30))
X, Y, GROUPS = [recording.points for recording in COHORT.recordings], COHORT.labels, COHORT.subjects


def test_predicts_as_the_workflow_does(tmp_path):
    grid = {"lambda": 100, "sigma": 0.7, "sampling": 0.5, "C": 10}
    study = write_study(tmp_path, sheet_rows(tmp_path, COHORT), methods="gram_gak", gram_gak=grid)
    expected = read_csv(run_study(study, tmp_path / "results", until="predict") / "predictions.csv").query("fold == 1")
    for fusion in ("late_fusion", "early_fusion", "product", "whole_face"):
        found = clone(GramGAKRegressor(fusion)).fit(X[4:], Y[4:], GROUPS[4:]).predict(X[:4])
        np.testing.assert_allclose(found, expected[expected["variant"] == fusion]["prediction"], atol=0.01)


def test_works_in_a_grid_search():
    search = GridSearchCV(GramGAKRegressor("early_fusion"), {"C": np.array([0.001, 10])}, cv=GroupKFold(3))
    assert len(set(search.fit(X, Y, groups=GROUPS).cv_results_["mean_test_score"])) == 2


@pytest.mark.parametrize(
    ("parameters", "recordings", "cause"),
    [
        ({"fusion": "best"}, X, "fusions"),
        ({"scale": (0, 1)}, X, "within `scale`"),
        ({}, [x[:8] for x in X], "too short"),
        ({}, [x[:, :50] for x in X], "like recordings"),
        ({}, [x * np.nan for x in X], "no face"),
    ],
)
def test_refusals(parameters, recordings, cause):
    with pytest.raises(InputError, match=cause):
        GramGAKRegressor(**parameters).fit(recordings, Y)
