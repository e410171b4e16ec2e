import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, cross_val_score

from paintrace import MISVM, InputError


def bags_and_labels(names=("calm", "pain")):
    rng = np.random.default_rng(0)
    bags = [rng.standard_normal((rng.integers(2, 9), 3)) for _ in range(30)]
    for bag in bags[1::2]:
        bag[1] += 5
    return bags, np.array(names * 15)


def test_musk1_reaches_the_published_level(shared_data):
    table = pd.read_csv(shared_data / "musk1" / "musk1.data", header=None)
    molecules = [rows.iloc[:, 2:].to_numpy(float) for _, rows in table.groupby(0)]
    bags, labels = [rows[:, :-1] for rows in molecules], [rows[0, -1] for rows in molecules]
    # One split's AUC moves by about 0.015 with its seed.
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    aucs = cross_val_score(MISVM(C=10, gamma=1 / 166), bags, labels, cv=folds, scoring="roc_auc")
    assert aucs.mean() >= 0.92


@pytest.mark.parametrize("names", [("calm", "pain"), (-1, 1), (False, True), (2.0, 7.0)])
def test_any_two_labels_are_predicted_from_the_best_instance(names):
    bags, labels = bags_and_labels(names)
    model = MISVM(C=10).fit(bags, labels)
    np.testing.assert_array_equal(model.predict(bags), labels)
    scores = model.instance_scores(bags)
    np.testing.assert_array_equal(model.decision_function(bags), [bag.max() for bag in scores])
    assert {bag.argmax() for bag in scores[1::2]} == {1}


def test_a_grid_search_over_numpy_values_works():
    grid = {"C": np.logspace(0, 1, 2), "gamma": np.float32([0.1]), "kernel": np.array(["rbf", "linear"])}
    search = GridSearchCV(MISVM(), grid, cv=3, scoring="roc_auc", error_score="raise")
    assert search.fit(*bags_and_labels()).best_score_ == 1


@pytest.mark.parametrize("parameters", [{"C": 0}, {"C": np.nan}, {"gamma": -1}, {"kernel": "cubic"}])
def test_bad_parameters_are_named(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        MISVM(**parameters).fit(*bags_and_labels())


def test_misuse_is_explained():
    bags, labels = bags_and_labels()
    with pytest.raises(NotFittedError):
        MISVM().predict(bags)
    for wrong, message in [
        (["a"] * 30, "one class"),
        ([0, 1, 2] * 10, "two classes"),
        ([0, np.nan] * 15, "missing"),
        (["calm", None] * 15, "missing"),
    ]:
        with pytest.raises(InputError, match=message):
            MISVM().fit(bags, wrong)
    with pytest.raises(InputError, match="2 features, not 3"):
        MISVM().fit(bags, labels).predict([np.eye(2)])
