import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from paintrace.errors import InputError
from paintrace.methods.frames.scaling import fit_scaling, stacked_moments


def recordings():
    rng = np.random.default_rng(0)
    return [rng.normal(length, 1, (length, 3)) * [1e-9, 1, 1e9] + [0, 1e9, 0] for length in (1, 7, 20)]


def test_scaling_equals_scikit_learns_on_the_joined_frames():
    joined = np.concatenate(recordings())
    expected = StandardScaler().fit_transform(joined)
    for moments in (None, stacked_moments(recordings())):
        np.testing.assert_allclose(fit_scaling(recordings(), moments).apply(joined), expected, atol=1e-6)


def test_a_feature_that_never_varied_is_ignored():
    scaling = fit_scaling([np.full((length, 1), 0.1) for length in (3, 7, 11)])
    assert scaling.apply(np.array([[55.0]])) == 0


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
def test_unusable_values_are_refused(value):
    broken = recordings()
    broken[2][5, 1] = value
    with pytest.raises(InputError, match="Feature 1 of recording 2"):
        fit_scaling(broken)
    with pytest.raises(InputError, match="NaN, infinite or far outside"):
        fit_scaling(recordings()).apply(broken[2])


def test_moments_of_other_recordings_are_refused():
    with pytest.raises(InputError, match="moments have shape"):
        fit_scaling(recordings(), np.zeros((2, 2, 3)))


def test_a_spread_below_the_least_counts_as_none():
    scaling = fit_scaling([np.array([[0, 0], [2e-9, 2]])], least_spread=1e-7)
    assert scaling.spread.tolist() == [np.inf, 1]
