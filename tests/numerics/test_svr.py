import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR

from paintrace.numerics.svr import fit_svr, padded


@pytest.mark.parametrize("seed", range(8))
def test_matches_libsvm(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(10, 120)
    x = rng.normal(size=(n, rng.integers(1, 8)))
    x[1] = x[0]
    kernel, y = (
        rbf_kernel(x, gamma=10 ** rng.uniform(-2, 1)),
        np.clip(5 + 2 * x[:, 0] + rng.normal(size=n), 0, 10).round(),
    )
    seen = rng.random(n) < 0.7
    fit = fit_svr(padded(kernel), np.where(seen, y, np.nan), [0.1, 1, 100], 0.1)
    for C, weights, bias, outputs in zip([0.1, 1, 100], *fit, strict=True):
        model = SVR(kernel="precomputed", C=C, tol=1e-6).fit(kernel[np.ix_(seen, seen)], y[seen])
        np.testing.assert_allclose(outputs, model.predict(kernel[:, seen]), atol=2e-3)
        np.testing.assert_allclose(outputs, kernel @ weights + bias, atol=1e-3)
        assert not weights[~seen].any()


@pytest.mark.parametrize("labels", [[4.0, np.nan, np.nan], [4.0, 4.0, np.nan]])
def test_one_label_gives_that_label(labels):
    np.testing.assert_allclose(fit_svr(padded(np.eye(3)), np.array(labels), [1], 0.1).outputs, 4)


def test_an_indefinite_kernel_ends():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(40, 40))
    fit = fit_svr(padded(np.eye(40) + 0.3 * (noise + noise.T)), rng.uniform(0, 10, 40), [1, 10], 0.1)
    assert np.isfinite(fit.outputs).all()
    np.testing.assert_allclose(fit.weights.sum(axis=1), 0, atol=1e-9)


@pytest.mark.parametrize("epsilon", [0, 0.1, 2])
def test_matches_libsvm_when_most_weights_settle_at_a_bound(epsilon):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(700, 3))
    kernel, y = rbf_kernel(x, gamma=0.05), 5 + x[:, 0] + 2 * rng.normal(size=700)
    seen, costs = rng.random(700) < 0.9, [0.3, 0.3, 7, 100]
    fit = fit_svr(padded(kernel), np.where(seen, y, np.nan), costs, epsilon)
    for C, weights, _, outputs in zip(costs, *fit, strict=True):
        model = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-6).fit(kernel[np.ix_(seen, seen)], y[seen])
        np.testing.assert_allclose(outputs, model.predict(kernel[:, seen]), atol=2e-3)
        assert np.abs(weights).max() == C and abs(weights.sum()) < 1e-8


def test_rows_without_a_label_have_no_influence():
    rng = np.random.default_rng(2)
    x, y = rng.normal(size=(300, 3)), np.where(np.arange(300) % 5, rng.uniform(0, 10, 300), np.nan)
    other = np.where(np.isnan(y)[:, None], rng.normal(size=x.shape), x)
    fits = [fit_svr(padded(rbf_kernel(each, gamma=0.05)), y, [1, 100], 0.1) for each in (x, other)]
    np.testing.assert_array_equal(fits[0].weights, fits[1].weights)


@pytest.mark.parametrize("seed", range(40))
def test_no_step_gains_at_the_end_even_for_flat_or_indefinite_kernels(seed):
    rng = np.random.default_rng(seed)
    n, epsilon = rng.integers(2, 80), rng.choice([0, 0.1, 5])
    noise = rng.normal(size=(n, n)) * rng.choice([0, 1e-6, 0.01])
    kernel = padded(rbf_kernel(rng.normal(size=(n, 3)).round(), gamma=10 ** rng.uniform(-7, 2)) + noise + noise.T)
    y, costs = rng.integers(0, 11, n).astype(float), sorted(10 ** rng.uniform(-3, 4, 3))
    for C, weights, bias, _ in zip(costs, *fit_svr(kernel, y, costs, epsilon), strict=True):
        errors = y - kernel[:, :n] @ weights - bias
        assert np.abs(weights).max() <= C and abs(weights.sum()) < 1e-7 * max(C, 1)
        assert (errors - np.where(weights >= 0, epsilon, -epsilon))[weights < C].max() < 1e-6
        assert (-errors - np.where(weights <= 0, epsilon, -epsilon))[weights > -C].max() < 1e-6
