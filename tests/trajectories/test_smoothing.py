import literal
import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline

from paintrace.trajectories.smoothing import curve_at, hat_matrix, smooth


def wobbling(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(6, d)) + 0.2 * rng.normal(size=(n, 6, d))


@pytest.mark.parametrize("smoothing", [0.001, 1, 24, 100, 1e6])
def test_the_hat_matrix_is_scipys(smoothing):
    np.testing.assert_allclose(
        hat_matrix(12, smoothing),
        make_smoothing_spline(np.arange(12), np.eye(12), lam=1 / smoothing)(np.arange(12)),
        atol=1e-9,
    )


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize(
    ("n", "smoothing"), [(5, 100), (23, 100), (24, 100), (60, 10), (40, 24), (50, 1000), (90, 0.5)]
)
def test_the_band_gives_the_whole_spline(d, n, smoothing):
    frames = wobbling(n, d)
    np.testing.assert_allclose(smooth(frames, smoothing), literal.smooth(frames, smoothing), atol=1e-7)


@pytest.mark.parametrize("d", [2, 3])
def test_the_curve_between_frames(d):
    frames = wobbling(9, d)
    np.testing.assert_allclose(curve_at(frames, 10, np.arange(8.0)), smooth(frames, 10)[:8], atol=1e-8)
    first, second = (literal.spline_in_tangent_space(frames, base, 10)(3.25) for base in (3, 4))
    expected = first + (3 / 16 - 2 / 64) * (second @ literal.rotation_onto(second, first) - first)
    np.testing.assert_allclose(curve_at(frames, 10, np.array([3.25]))[0], expected, atol=1e-8)
