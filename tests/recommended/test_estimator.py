import pickle
from dataclasses import replace

import numpy as np
import pytest
import sklearn
from running import run_study, sheet_rows, write_study
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict, cross_validate

from paintrace import InputError, RecommendedRegressor, load_model
from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate_cohort


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(subjects=4, sequences=4, frames=40, seed=11)


@pytest.mark.parametrize("calibration", ["none", "subject"])
def test_it_predicts_as_the_workflow_does(cohort, tmp_path, calibration):
    study = write_study(tmp_path, sheet_rows(tmp_path, cohort), methods="recommended", calibration=calibration)
    expected = read_csv(run_study(study, tmp_path / "results", until="predict") / "predictions.csv")
    X, y, groups = np.array([each.points for each in cohort.recordings]), np.array(cohort.labels), cohort.subjects
    groups, found = np.array(groups), []
    for seen, new in LeaveOneGroupOut().split(X, groups=groups):
        found.extend(RecommendedRegressor(calibration).fit(X[seen], y[seen], groups[seen]).predict(X[new], groups[new]))
    np.testing.assert_allclose(found, expected.query("variant == 'fused'")["prediction"], atol=1e-3)


def test_clones_pickles_and_saved_files_predict_alike(cohort, tmp_path):
    X, fitted = cohort.recordings, RecommendedRegressor(use_length=True).fit(cohort.recordings, cohort.labels)
    fitted.model_.save(tmp_path / "model.npz")
    copies = pickle.loads(pickle.dumps(fitted)), clone(fitted).fit(X, cohort.labels), load_model(tmp_path / "model.npz")
    for copy in copies:
        np.testing.assert_array_equal(copy.predict(X), fitted.predict(X))


def test_groups_reach_fit_and_score_under_cross_validation(cohort):
    X, y, given = cohort.recordings, cohort.labels, {"groups": cohort.subjects}
    found = cross_val_predict(RecommendedRegressor(), X, y, cv=GroupKFold(2), params=given, **given)
    assert not np.allclose(found, cross_val_predict(RecommendedRegressor(), X, y, cv=GroupKFold(2), **given))
    with sklearn.config_context(enable_metadata_routing=True):
        scores = cross_validate(RecommendedRegressor("subject"), X, y, cv=GroupKFold(2), params=given)["test_score"]
    assert np.isfinite(scores).all()


def test_nan_frames_are_a_gap(cohort):
    fitted, whole = RecommendedRegressor().fit(cohort.recordings, cohort.labels), cohort.recordings[0]
    points, kept = whole.points.copy(), np.r_[:15, 25:40]
    points[15:25] = np.nan
    cut = replace(whole, times=whole.times[kept], filled=whole.filled[kept], points=whole.points[kept])
    assert fitted.predict([points]) == pytest.approx(fitted.predict([cut]))


def test_bad_input_gets_a_message(cohort):
    X, y = cohort.recordings, cohort.labels
    for estimator, arguments, cause in [
        (RecommendedRegressor(scale=(0, 1)), (X, y), "within `scale`"),
        (RecommendedRegressor(coverage=2), (X, y), "coverage"),
        (RecommendedRegressor("subject"), (X, y), "groups"),
        (RecommendedRegressor("subject"), (X, y, range(16)), "one recording"),
        (RecommendedRegressor(), ([X[0], X[1].points[:3]], y[:2]), r"X\[1\] is too short"),
        (RecommendedRegressor(), ([X[0], np.ones((9, 52))], y[:2]), r"X\[1\] has the layout blendshapes"),
        (RecommendedRegressor(), (np.ones((2, 9, 5)), y[:2]), r"X\[0\] has shape"),
    ]:
        with pytest.raises(InputError, match=cause):
            estimator.fit(*arguments)
    with pytest.raises(InputError, match="needs `groups`"):
        RecommendedRegressor("subject").fit(X, y, cohort.subjects).predict(X)
