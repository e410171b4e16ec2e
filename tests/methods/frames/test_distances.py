import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise

from paintrace.methods.frames.distances import rbf_kernel, squared_distances, squared_norms


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-12)])
def test_distances_equal_scipys_and_are_never_negative(dtype, tolerance):
    columns = np.random.default_rng(0).standard_normal((50, 31), dtype)
    distances = squared_distances(columns[:20], columns)
    assert distances.dtype == dtype
    assert distances.min() >= 0
    np.testing.assert_allclose(distances, cdist(columns[:20], columns, "sqeuclidean"), atol=tolerance)


def test_the_kernel_equals_scikit_learns_and_is_written_in_place():
    columns, out = np.random.default_rng(0).standard_normal((50, 31), np.float32), np.empty((20, 50), np.float32)
    rbf_kernel(columns[:20], columns, 0.03, squared_norms(columns), out)
    np.testing.assert_allclose(out, pairwise.rbf_kernel(columns[:20], columns, gamma=0.03), atol=1e-6)


def test_distant_rows_give_no_denormal_number():
    rows = np.arange(20, dtype=np.float32)[:, None]
    assert rbf_kernel(rows, rows, 1.0).min() >= np.finfo(np.float32).tiny
