import numpy as np
import pytest

from paintrace.frames.products import product


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(1, 1, 1), (6, 320, 32), (7, 321, 33), (5, 700, 3), (50, 2, 100)])
def test_products_equal_numpys_in_either_memory_order(shape, dtype):
    rng = np.random.default_rng(0)
    left, right = rng.standard_normal(shape[:2], dtype), rng.standard_normal(shape[1:], dtype)
    for order in "CF":
        out = np.full((shape[0], shape[2]), np.nan, dtype)
        product(np.asarray(left, order=order), np.asarray(right, order=order), out)
        np.testing.assert_allclose(out, left @ right, atol=1000 * np.finfo(dtype).eps)
