import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from paintrace.methods.deepfacelift.gaussian_process import MOST_CENTRES, fit_gaussian_process, negative_log_likelihood


def problem(rows, columns=2, seed=0):
    rng = np.random.default_rng(seed)
    inputs = rng.standard_normal((rows, columns))
    truth = 3 + np.sin(2 * inputs[:, 0]) + np.cos(inputs[:, 1])
    return inputs, truth + rng.normal(0, 0.3, rows), truth


def test_likelihood_and_predictions_equal_scikit_learns():
    (inputs, labels, _), (unseen, _, _) = problem(80), problem(30, seed=1)
    other = GaussianProcessRegressor(RBF([1, 1]) * ConstantKernel() + WhiteKernel(), normalize_y=True)
    other.fit(inputs, labels)
    logs = np.array([0.3, -0.2, 0.5, -1])
    value, gradient = negative_log_likelihood(logs, inputs, (labels - labels.mean()) / labels.std())
    their_value, their_gradient = other.log_marginal_likelihood(logs, eval_gradient=True)
    assert value + 40 * np.log(2 * np.pi) == pytest.approx(-their_value)
    np.testing.assert_allclose(gradient, -their_gradient, rtol=1e-6)
    np.testing.assert_allclose(fit_gaussian_process(inputs, labels).predict(unseen), other.predict(unseen), 1e-3)


def test_many_rows_share_few_centres_and_all_inform_the_fit():
    (inputs, labels, _), (unseen, _, truth) = problem(8700, 5), problem(500, 5, seed=1)
    model = fit_gaussian_process(inputs, labels)
    assert len(model.centres) == MOST_CENTRES
    assert model.lengths[2:].min() > 5 * model.lengths[:2].max()
    # The centres alone leave an error of about 0.06.
    assert np.abs(model.predict(unseen) - truth).mean() < 0.03
