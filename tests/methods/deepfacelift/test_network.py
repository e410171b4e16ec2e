import numpy as np
import pytest

from paintrace.methods.deepfacelift.network import Network, activations, backpropagate, dropout_masks, initial_network

WIDTHS = (5, 9, 8, 6, 7, 2)


def literal_loss(network, inputs, targets, masks):
    values = inputs
    for number, (weights, biases) in enumerate(network.layers[:-1], start=1):
        values = np.maximum(values @ weights + biases, 0) * masks.get(number, 1)
    weights, biases = network.layers[-1]
    return np.nansum((values @ weights + biases - targets) ** 2) / (2 * len(inputs))


@pytest.mark.parametrize("dropout", [0, 0.5])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-8), (np.float32, 1e-6)])
def test_gradients_match_finite_differences(dropout, dtype, tolerance):
    rng = np.random.default_rng(0)
    network = Network(WIDTHS, initial_network(WIDTHS, rng).parameters.astype(dtype))
    inputs, targets = rng.standard_normal((20, 5), dtype), rng.standard_normal((20, 2), dtype)
    targets[::3, 1] = np.nan
    masks = dropout_masks(network, 20, dropout, rng)
    gradient = Network(WIDTHS, np.empty_like(network.parameters))
    backpropagate(network, inputs, targets, masks, gradient)

    def loss(change):
        return literal_loss(Network(WIDTHS, network.parameters + change), inputs, targets, masks)

    expected = [(loss(step) - loss(-step)) / 2e-6 for step in 1e-6 * np.eye(len(network.parameters))]
    assert all(np.abs(weights).max() > 1e-3 for weights, _ in gradient.layers)
    np.testing.assert_allclose(gradient.parameters, expected, atol=tolerance)


def test_a_batch_that_reaches_no_unit_has_no_gradient_in_the_first_layer():
    network = initial_network(WIDTHS, np.random.default_rng(0))
    gradient = Network(WIDTHS, np.ones_like(network.parameters))
    backpropagate(network, np.ones((4, 5), "f4"), np.ones((4, 2), "f4"), {3: np.zeros((4, 6), "f4")}, gradient)
    assert not gradient.layers[0].weights.any()


def test_dropout_follows_the_second_and_third_layers_and_keeps_the_mean():
    rng = np.random.default_rng(0)
    network = initial_network(WIDTHS, rng)
    masks = dropout_masks(network, 5000, 0.2, rng)
    assert {layer: mask.shape[1] for layer, mask in masks.items()} == {2: 8, 3: 6}
    assert np.mean(masks[2] == 0) == pytest.approx(0.2, abs=0.01)
    assert masks[2].mean() == pytest.approx(1, abs=0.01)
    values = activations(network, rng.standard_normal((5000, 5), np.float32), masks)
    assert all(value.dtype == np.float32 for value in values)


def test_outputs_are_never_dropped():
    rng = np.random.default_rng(0)
    assert dropout_masks(initial_network((5, 9, 1), rng), 10, 0.5, rng) == {}
