import numpy as np

from paintrace.methods.deepfacelift.adam import Adam


def test_steps_follow_the_published_algorithm():
    rng = np.random.default_rng(0)
    parameters = rng.standard_normal(37, np.float32)
    expected, mean, square = parameters.astype(float), 0, 0
    optimiser = Adam(parameters, 0.01)
    for step, gradient in enumerate(rng.standard_normal((50, 37), np.float32), start=1):
        optimiser.step(gradient)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        expected -= 0.01 * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    np.testing.assert_allclose(parameters, expected, atol=1e-5)


def test_a_silent_units_average_skips_the_denormal_numbers():
    optimiser = Adam(np.zeros(1, np.float32), 0.01)
    optimiser.step(np.ones(1, np.float32))
    for _ in range(1000):
        optimiser.step(np.zeros(1, np.float32))
    assert optimiser._means[0] == 0
