import pickle
from dataclasses import replace

import numpy as np
import pytest
import sklearn
from running import run_study, sheet_rows, write_study
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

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


def test_predicts_the_same_after_pickling():
    model = GramGAKRegressor().fit(X[4:], Y[4:], GROUPS[4:])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X[:4]), model.predict(X[:4]))


def test_takes_no_velocity_across_a_tracking_gap():
    model, recording = GramGAKRegressor("whole_face", sigma=0.3).fit(X[4:], Y[4:]), COHORT.recordings[0]
    after = np.arange(len(recording)) >= 12
    with_gap = replace(recording, times=recording.times + after)
    # Each frame is compared after its best rotation, so only a velocity across the gap could see this turn.
    turned = np.where(after[:, None, None], recording.points @ [[0.8, 0.6], [-0.6, 0.8]], recording.points)
    marked = np.insert(turned, [12] * 30, np.nan, axis=0)
    plain, *gapped, unmarked = model.predict([with_gap, replace(with_gap, points=turned), marked, turned])
    np.testing.assert_allclose(gapped, plain, atol=1e-3)
    assert abs(unmarked - plain) > 0.05


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_fit_under_cross_validation(routing, monkeypatch):
    seen = []

    def late_weights(self, kernels, labels, groups):
        seen.append(groups)
        return np.ones(len(kernels))

    monkeypatch.setattr(GramGAKRegressor, "_late_weights", late_weights)
    for_splitter = None if routing else GROUPS
    with sklearn.config_context(enable_metadata_routing=routing):
        cross_val_score(GramGAKRegressor(), X, Y, cv=GroupKFold(2), groups=for_splitter, params={"groups": GROUPS})
    assert sorted(np.concatenate(seen)) == GROUPS


@pytest.mark.parametrize(
    ("parameters", "recordings", "cause"),
    [
        ({"fusion": "best"}, X, "fusions"),
        ({"scale": (0, 1)}, X, "within `scale`"),
        ({}, [x[:8] for x in X], "too short"),
        ({}, [x[:, :50] for x in X], "has shape"),
        ({}, [X[0][:, :66], *X[1:]], "like recordings"),
        ({}, [x * np.nan for x in X], "tracked frames"),
        ({}, [x * 0 for x in X], "no face"),
    ],
)
def test_refusals(parameters, recordings, cause):
    with pytest.raises(InputError, match=cause):
        GramGAKRegressor(**parameters).fit(recordings, Y)


def test_refuses_to_predict_another_kind_of_recording():
    model = GramGAKRegressor("whole_face").fit(X, Y)
    with pytest.raises(InputError, match=r"fitted on .* 2D, not .* 3D"):
        model.predict([np.pad(X[0], ((0, 0), (0, 0), (0, 1)))])
