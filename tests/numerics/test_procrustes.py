import literal
import numpy as np
import pytest

from paintrace.numerics.procrustes import superimpose


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("flatness", [1, 1e-6, 0])
def test_as_close_as_the_svd_gets_and_never_a_mirror(d, flatness):
    rng = np.random.default_rng(d)
    frames, target = rng.normal(size=(300, 5, d)), rng.normal(size=(5, d))
    frames[:150, :, -1] *= flatness
    frames[:50, :, 1] *= flatness
    frames[0] = 0
    found = superimpose(frames, target)
    expected = np.array([frame @ literal.rotation_onto(frame, target) for frame in frames])
    np.testing.assert_allclose(*(np.linalg.norm(each - target, axis=(1, 2)) for each in (found, expected)), atol=1e-9)
    np.testing.assert_allclose(np.linalg.det(found[:, :d]), np.linalg.det(frames[:, :d]), atol=1e-9)
