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
