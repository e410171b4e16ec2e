import numpy as np
import pytest

from paintrace.methods.frames.products import lay_out, product

SHAPES = [(1, 1, 1), (6, 320, 32), (7, 321, 33), (5, 700, 3), (50, 2, 100), (13, 3661, 113)]
ORDERS = ["CC", "CF", "FC", "FF"]


def operands(shape, dtype=np.float32):
    rng = np.random.default_rng(0)
    return rng.standard_normal(shape[:2], dtype), rng.standard_normal(shape[1:], dtype)


def multiplied(left, right, orders, rounded):
    """Written between two rows that must stay as they are."""
    out = np.full((len(left) + 2, right.shape[1]), np.nan, left.dtype)
    product(np.asarray(left, order=orders[0]), lay_out(np.asarray(right, order=orders[1]), rounded), out[1:-1])
    assert np.isnan(out[[0, -1]]).all()
    return out[1:-1]


def assert_near_for_its_lengths(left, right, orders, tolerance=1e-4):
    exact_left, exact_right = left.astype(float), right.astype(float)
    lengths = np.outer(np.linalg.norm(exact_left, axis=1), np.linalg.norm(exact_right, axis=0))
    errors = np.abs(multiplied(left, right, orders, rounded=True) - exact_left @ exact_right)
    assert (errors <= tolerance * lengths).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", SHAPES[:-1])
@pytest.mark.parametrize("orders", ORDERS)
def test_products_equal_numpys(shape, dtype, orders):
    left, right = operands(shape, dtype)
    found = multiplied(left, right, orders, rounded=False)
    np.testing.assert_allclose(found, left @ right, atol=1000 * np.finfo(dtype).eps)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("orders", ORDERS)
def test_rounded_products_are_near_numpys(shape, orders):
    assert_near_for_its_lengths(*operands(shape), orders)


@pytest.mark.parametrize("orders", ORDERS)
def test_outliers_and_zeros_spoil_no_other_row_or_column(orders):
    left, right = operands((9, 501, 70))
    left[1, 7], left[2], left[3] = 1e12, 0, left[3] * 1e-10
    right[7, 1], right[:, 2], right[:, 3] = -1e12, 0, right[:, 3] * 1e-10
    assert_near_for_its_lengths(left, right, orders)


@pytest.mark.parametrize("orders", ORDERS)
def test_parallel_vectors_do_not_overflow(orders):
    left = np.vstack([np.ones(5000), -np.ones(5000), np.eye(2, 5000)]).astype(np.float32)
    assert_near_for_its_lengths(left, left.T, orders, tolerance=3e-3)  # equal entries all round the same way


@pytest.mark.parametrize("orders", ORDERS)
def test_values_whose_squares_underflow_stay_negligible(orders):
    left, right = operands((3, 501, 3))
    assert np.abs(multiplied(left * np.float32(1e-24), right, orders, rounded=True)).max() < 1e-16


@pytest.mark.parametrize("orders", ORDERS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_rounding_hides_no_divergence(orders, value):
    left, right = operands((4, 50, 4))
    left[0, 5] = right[5, 0] = value
    found = multiplied(left, right, orders, rounded=True)
    np.testing.assert_array_equal(np.isfinite(found), np.outer([0, 1, 1, 1], [0, 1, 1, 1]))


def test_a_rounded_gram_matrix_keeps_its_diagonal():
    rows, _ = operands((20, 3660, 1))
    squares = (rows.astype(float) ** 2).sum(axis=1)
    np.testing.assert_allclose(multiplied(rows, rows.T, "CF", rounded=True).diagonal(), squares, rtol=5e-6)
