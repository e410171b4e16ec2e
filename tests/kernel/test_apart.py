import numpy as np
import pytest

from paintrace import InputError, log_gak
from paintrace.kernel.apart import log_gak_apart


def sequences(count, seed):
    return 0.3 + 0.02 * np.random.default_rng(seed).normal(size=(count, 7, 5))


@pytest.mark.parametrize("sigma", [0.02, 1.28])
def test_agrees_with_log_gak(sigma):
    X, Y = sequences(19, 0), sequences(21, 1)
    across, own = log_gak_apart(X, Y, sigma)
    np.testing.assert_allclose(across, log_gak(list(X), list(Y), sigmas=sigma)[0], rtol=1e-5, atol=1e-3)
    np.testing.assert_allclose(own, log_gak(list(X), sigmas=sigma)[0].diagonal(), rtol=1e-5, atol=1e-3)


def test_no_bit_depends_on_the_other_sequences():
    X, Y = sequences(19, 0), sequences(21, 1)
    X[4] *= 1000
    across, own = log_gak_apart(X, Y, 0.08)
    for i in range(len(X)):
        alone = log_gak_apart(X[i : i + 1], Y[i:], 0.08)
        np.testing.assert_array_equal(alone[0][0], across[i, i:])
        assert alone[1].item() == own[i]


def test_refuses_what_a_damaged_model_may_hold():
    X = sequences(2, 0)
    for Y, sigma in [(X[:, :, 1:], 1), (X * np.nan, 1), (X, 0), (X, np.nan)]:
        with pytest.raises(InputError):
            log_gak_apart(X, Y, sigma)
