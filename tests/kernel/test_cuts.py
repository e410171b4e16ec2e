import numpy as np
import pytest
from kernel.shapes import assert_matches_literal, faces

from paintrace.kernel import cuts
from paintrace.kernel.features import encode


def encoded(sequences, sigma, use_pairs=True):
    frames = np.atleast_3d(np.concatenate(sequences))
    return encode([frames], np.array([sigma]), max(map(len, sequences)), map, use_pairs)


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_16_bit_axes_keep_the_tolerance_at_the_edge_of_their_use(d, seed):
    # Frames repeat, so that a rounding error recurs along the whole alignment.
    rng = np.random.default_rng(seed)
    poses = faces([3] * 6, d, seed=seed, noise=10 ** rng.uniform(-3.5, -1.8))
    sequences = [pose.repeat(rng.integers(10, 40), axis=0) for pose in poses]
    sigma = rng.uniform(0.4, 1)
    assert encoded(sequences, sigma).pairs["length"].any()
    assert_matches_literal(sequences, None, [sigma])


@pytest.mark.parametrize("d", [2, 3])
def test_a_tail_in_one_axis_fits_in_16_bits(d):
    rng = np.random.default_rng(0)
    shape, mode = faces([1], d)[0][0], rng.normal(size=(17, 1))
    sequences = [shape + 1e-4 * mode * rng.choice([-1, 1], (30, 1, d)) + 1e-6 * rng.normal(size=(30, 17, d))] * 2
    assert not encoded(sequences, 0.05).floats["length"].any()
    assert_matches_literal(sequences, None, [0.05])


def test_rounding_that_moves_a_frame_unusually_far_falls_back_on_the_worst_case(monkeypatch):
    sequences = faces([100] * 3, 2, rows=60, noise=0.003)
    usual = encoded(sequences, 0.5)
    monkeypatch.setattr(cuts, "DEVIATIONS", 0)  # half of all frames move farther than that
    assert encoded(sequences, 0.5).floats["length"].sum() > usual.floats["length"].sum()
    assert_matches_literal(sequences, None, [0.5])


def test_one_frame_at_a_sigma_beyond_float32():
    assert_matches_literal([np.ones((1, 3))], None, [1e-30])
