import os
import subprocess
import sys

import literal
import numpy as np
import pytest
from kernel.shapes import assert_matches_literal, faces
from scipy.spatial.transform import Rotation

from paintrace import InputError, log_gak
from paintrace.kernel import self_log_gak

SIGMAS = [0.01, 0.1, 0.7, 100]
ALL_COSTS = pytest.mark.parametrize("d", [1, 2, 3])


@ALL_COSTS
def test_matches_the_literal_version_across_packs_and_tiles(d):
    assert_matches_literal(faces([*range(1, 19), 37, 68], d), None, SIGMAS)


@ALL_COSTS
@pytest.mark.parametrize("still", [False, True])
def test_long_sequences(d, still):
    quiet = {"motion": 0, "noise": 0} if still else {}
    sequences = faces([2000, 1, 300 if d == 3 else 2000], d, seed=1, **quiet)
    assert_matches_literal(sequences[:1], sequences[1:], SIGMAS)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("change", ["pixels", "zero", "mirrored", "line", "flat", "noise", "tiny"])
def test_far_from_the_mean_shape(d, change):
    rng = np.random.default_rng(2)
    sequences = faces([9, 14, 20, 11], d)
    if change in ("pixels", "tiny"):
        sequences = [s * (800 if change == "pixels" else 1e-9) for s in sequences]
    elif change == "zero":
        sequences[0][3] = sequences[1][:] = 0
    elif change == "mirrored":
        sequences[1][..., 0] *= -1
    elif change == "line":
        sequences[1][..., 1:] = sequences[2][..., 1:] = 0
    elif change == "flat":
        sequences = [s * (np.arange(d) < d - 1) for s in sequences]
    else:
        sequences = [rng.normal(size=s.shape) for s in sequences]
    assert_matches_literal(sequences, None, SIGMAS)


@pytest.mark.parametrize("d", [2, 3])
def test_rotating_each_frame_changes_nothing(d):
    sequences = faces([12, 30, 21], d)
    vectors = np.random.default_rng(3).normal(size=(30, 3)) * [d == 3, d == 3, 1]
    turns = Rotation.from_rotvec(2 * vectors).as_matrix()[:, :d, :d]
    turned = [s @ turns[: len(s)] for s in sequences]
    np.testing.assert_allclose(log_gak(turned, sigmas=[0.1]), log_gak(sequences, sigmas=[0.1]), atol=1e-3)


@ALL_COSTS
def test_blocks_threads_and_order_change_nothing(d):
    sequences = faces(np.random.default_rng(4).integers(5, 300, 45), d)
    whole = log_gak(sequences, sigmas=[0.1, 0.7])
    np.testing.assert_array_equal(whole, whole.transpose(0, 2, 1))
    np.testing.assert_array_equal(whole, log_gak(sequences, sigmas=[0.1, 0.7], threads=3))
    np.testing.assert_allclose(log_gak(sequences[::-1], sigmas=[0.1, 0.7])[:, ::-1, ::-1], whole, atol=1e-3)
    np.testing.assert_allclose(log_gak(sequences[:7], sequences[7:], sigmas=[0.1, 0.7]), whole[:, :7, 7:], atol=1e-3)
    np.testing.assert_allclose(self_log_gak(sequences, sigmas=[0.1, 0.7]), np.einsum("sii->si", whole), atol=1e-3)


@ALL_COSTS
def test_the_costs_of_parts_add(d):
    x, y = faces([15, 22], d)
    costs = literal.frame_costs(x[:, :6], y[:, :6]) + literal.frame_costs(x[:, 6:], y[:, 6:])
    found = log_gak([x], [y], sigmas=[0.1], parts=[6, 11])
    np.testing.assert_allclose(found.ravel(), literal.log_gak_of_costs(costs, [0.1]), atol=1e-3)


@ALL_COSTS
@pytest.mark.parametrize("symmetric", [False, True])
def test_each_part_comes_with_their_sum(d, symmetric):
    xs, sigmas = faces(range(3, 23), d), [0.1, 0.7]
    ys = xs if symmetric else faces([9, 30], d)
    found = log_gak(xs, None if symmetric else ys, sigmas=sigmas, parts=[6, 11], each_part=True)
    alone = [literal.log_gak(*([s[:, rows] for s in side] for side in (xs, ys)), sigmas) for rows in np.s_[:6, 6:]]
    np.testing.assert_allclose(found, [*alone, log_gak(xs, ys, sigmas=sigmas, parts=[6, 11])], atol=1e-3)


def test_agrees_with_tslearn():
    from tslearn.metrics import unnormalized_gak

    x, y = faces([15, 22], 1)
    assert log_gak([x], [y], sigmas=0.3).item() == pytest.approx(
        np.log(unnormalized_gak(x, y, sigma=0.3 / np.sqrt(2))), abs=1e-4
    )


@ALL_COSTS
def test_extreme_sigmas_stay_finite(d):
    assert np.isfinite(log_gak(faces([1, 40, 300], d), sigmas=[1e-100, 1e-9, 1e9, 1e100])).all()
    assert np.isfinite(log_gak(faces([1, 40], d, motion=0, noise=0)[1:], sigmas=1e-30)).all()


@pytest.mark.parametrize(
    ("sequences", "sigmas", "cause"),
    [
        ([np.full((3, 4, 2), np.nan)], 1, "NaN"),
        ([np.full((3, 4, 2), np.inf)], 1, "infinity"),
        ([np.zeros((0, 4, 2))], 1, "at least one frame"),
        ([np.zeros((3, 4, 2)), np.zeros((3, 5, 2))], 1, "one shape"),
        ([np.zeros((3, 4, 2))], 0, "sigmas"),
        ([s * 1e9 for s in faces([5, 6], 2)], 0.01, "unit size"),
    ],
)
def test_refuses_what_it_cannot_get_right(sequences, sigmas, cause):
    with pytest.raises(InputError, match=cause):
        log_gak(sequences, sigmas=sigmas)


def test_narrower_vectors_give_the_same_values(tmp_path):
    sequences = faces([30] * 20, 2)
    np.save(tmp_path / "in.npy", sequences)
    code = "import numpy as np, paintrace; np.save('out', paintrace.log_gak(np.load('in.npy'), sigmas=0.2))"
    subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True
    )
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), log_gak(sequences, sigmas=0.2), atol=1e-3)
