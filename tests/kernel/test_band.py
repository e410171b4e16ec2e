"""Skipping cells never costs the tolerance, whatever the guess that chose them."""

import literal
import numpy as np
import pytest
from kernel.shapes import assert_matches_literal, faces

from paintrace import log_gak
from paintrace.kernel import alignment, band
from paintrace.kernel.band import DEEP_WALK, WALK, WIDE
from paintrace.kernel.costs import empty_tile
from paintrace.kernel.features import encode
from paintrace.kernel.formulas import NEAR, near_local_kernel
from paintrace.kernel.sweep import sweep


@pytest.fixture
def verdicts(monkeypatch):
    """Each band that is tried, and which of its sequences it certified."""
    found = []

    def watched(encoding, sequences, partners, tile, tried):
        swept = sweep(encoding, sequences, partners, tile, tried)
        found.append((tried, band.certified(*swept)))
        return swept

    monkeypatch.setattr(alignment, "sweep", watched)
    return found


def with_one_expression(rng, d, length, onset, strength):
    """A face that changes once, at this share of its length, and stays so."""
    rest = faces([length], d, rows=6, motion=0.001)[0]
    change = np.random.default_rng(0).normal(size=rest.shape[1:])
    rest[int(onset * length) :] += strength * change / np.linalg.norm(change)
    return rest + 1e-4 * rng.normal(size=rest.shape)


@pytest.mark.parametrize("seed", range(24))
def test_best_alignments_far_from_the_diagonal(seed):
    rng = np.random.default_rng(seed)
    d, strength, sigma = 1 + seed % 3, 10 ** rng.uniform(-1.3, 0), 10 ** rng.uniform(-0.7, 0)
    early = [with_one_expression(rng, d, rng.integers(60, 200), rng.uniform(0, 0.2), strength) for _ in range(2)]
    late = [with_one_expression(rng, d, rng.integers(60, 200), rng.uniform(0.8, 1), strength) for _ in range(2)]
    assert_matches_literal(early, late, [sigma])


@pytest.mark.parametrize("strength", [0.3, 0.6, 3, 12])
def test_a_wrong_guess_is_caught(strength, verdicts, monkeypatch):
    guess = alignment._losses
    monkeypatch.setattr(alignment, "_losses", lambda *arguments: 0 * guess(*arguments))
    rng = np.random.default_rng(1)
    early, late = (with_one_expression(rng, 1, 150, onset, strength) for onset in (0.1, 0.9))
    assert_matches_literal([early], [late], [0.7])
    tried, passed = verdicts[0]
    assert tried.half_widths[0] < 50 and not passed[0]


def test_like_faces_need_only_a_band(verdicts):
    sequences = faces([200, 210, 230, 240], 2)
    found = log_gak(sequences, sigmas=0.7)
    np.testing.assert_allclose(found, literal.log_gak(sequences, sequences, [0.7]), atol=1e-4, rtol=0)
    [(tried, passed)] = verdicts
    assert passed.all() and (tried.recursions == WALK).all() and tried.half_widths.max() < 70


def test_small_and_large_sigmas_share_a_pass(verdicts):
    assert_matches_literal(faces([120, 130], 2), None, [0.01, 0.06, 0.7])
    assert verdicts[0][0].recursions.tolist() == [[WIDE, DEEP_WALK, WALK]] * 2


@pytest.mark.parametrize("distance", [0.4, 3, 5.5, 7, 30])
def test_one_wild_frame_that_every_alignment_must_cross(distance):
    x, y = faces([90, 100], 1)
    x[33, 0] += distance
    assert_matches_literal([x], [y], [0.7])


@pytest.mark.parametrize("seed", range(60))
def test_the_bound_holds_for_any_band_however_narrow(seed):
    rng = np.random.default_rng(seed)
    x, *ys = (
        with_one_expression(rng, 1, length, rng.uniform(), rng.uniform(0, 0.5))
        for length in [rng.integers(1, 90), *np.sort(rng.integers(1, 90) + rng.integers(0, 20, 3))]
    )
    sigmas, stops = np.array([rng.uniform(0.2, 1)] * 2), np.cumsum([len(x), *map(len, ys)])
    encoding = encode([np.concatenate([x, *ys])[..., None]], sigmas, 110, map, use_pairs=False)
    ranges = np.column_stack([[0, *stops[:-1]], stops])
    tried = band.Band(rng.uniform(0, 15, 1), np.array([[WALK, DEEP_WALK]]))
    logs, left_out = sweep(encoding, ranges[:1], ranges[1:], empty_tile(encoding, False), tried)
    exact = literal.log_gak([x], ys, sigmas)
    assert (exact <= logs + np.log1p(left_out) + 1e-4).all()
    assert (exact >= logs - 1e-4)[left_out < 1e-5].all()


def test_the_series_for_near_frames():
    powers = np.linspace(NEAR, 0, 200)
    np.testing.assert_allclose(near_local_kernel.py_func(powers), 1 / (2 * 2**-powers - 1), rtol=4e-7)
