import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.second_level import fit_second_level, score_statistics


def statistics_and_labels(seed):
    rng = np.random.default_rng(seed)
    labels = rng.uniform(0, 10, 100)
    return score_statistics([rng.normal(-label / 100, 0.02, 50) for label in labels]), labels


def test_statistics_describe_the_main_output():
    scores = np.array([[1.0, 50], [2, 60], [6, 70]])
    np.testing.assert_allclose(score_statistics([scores, scores[:, 0]]), [[3, 2, 1, 6, 14 / 3]] * 2)
    assert fit_second_level("max", np.empty((0, 5)), np.empty(0)).predict(score_statistics([scores])) == [6]


@pytest.mark.parametrize("kind", ["gp", "svr"])
def test_regressors_recover_labels_in_any_units(kind):
    (statistics, labels), (unseen, truth) = statistics_and_labels(0), statistics_and_labels(1)
    predictions = fit_second_level(kind, statistics, labels).predict(unseen)
    assert np.abs(predictions - truth).mean() < 0.5
    rescaled = fit_second_level(kind, statistics * 7, labels / 10).predict(unseen * 7)
    np.testing.assert_allclose(rescaled * 10, predictions, atol=0.02)


@pytest.mark.parametrize("kind", ["gp", "svr"])
def test_regressors_accept_equal_labels_and_equal_statistics(kind):
    statistics, labels = statistics_and_labels(0)
    np.testing.assert_allclose(fit_second_level(kind, statistics, np.full(100, 2.0)).predict(statistics), 2)
    flat = np.ones_like(statistics)
    np.testing.assert_allclose(fit_second_level(kind, flat, labels).predict(flat), labels.mean(), atol=1)


def test_the_classifier_gives_decision_values_and_needs_both_classes():
    (statistics, labels), (unseen, truth) = statistics_and_labels(0), statistics_and_labels(1)
    values = fit_second_level("binary", statistics, labels > 4).predict(unseen)
    assert roc_auc_score(truth > 4, values) > 0.98
    assert np.mean((values > 0) == (truth > 4)) > 0.9
    with pytest.raises(InputError, match="of one class"):
        fit_second_level("binary", statistics, labels > 10)
