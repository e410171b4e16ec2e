import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d, grey_opening

from paintrace.trajectories.filters import Clock, smoothed, speeds, without_brief_peaks

LENGTHS = (300, 1, 7, 140)
CLOCK = Clock(20, np.repeat(np.arange(len(LENGTHS)), LENGTHS))
VALUES = np.random.default_rng(0).normal(size=(sum(LENGTHS), 3))


def by_stretch(function):
    return np.concatenate([function(part) for part in np.split(VALUES, np.cumsum(LENGTHS)[:-1])])


@pytest.mark.parametrize("seconds", [0.01, 0.1, 3])
def test_smoothing_is_scipys_within_each_stretch(seconds):
    def blurred(values):
        return gaussian_filter1d(values, seconds * CLOCK.fps, axis=0, mode="constant", truncate=3)

    expected = by_stretch(lambda part: blurred(part) / blurred(np.ones_like(part)))
    np.testing.assert_allclose(smoothed(VALUES, CLOCK, seconds), expected, atol=1e-12)


def test_removing_brief_peaks_is_scipys_opening():
    expected = by_stretch(lambda part: grey_opening(part[:, 0], 11, mode="nearest"))
    np.testing.assert_array_equal(without_brief_peaks(VALUES[:, 0], CLOCK, 0.5), expected)


def test_speeds_are_numpys_gradient():
    expected = by_stretch(lambda part: np.gradient(part, 1 / CLOCK.fps, axis=0) if len(part) > 1 else 0 * part)
    np.testing.assert_allclose(speeds(VALUES, CLOCK), expected)
