"""Skipping cells never costs the tolerance, whatever the guess that chose them."""

import literal
import numpy as np
import pytest
from kernel.shapes import assert_matches_literal, faces

from paintrace import log_gak
from paintrace.kernel import alignment, band
from paintrace.kernel.formulas import NEAR, shortfall
from paintrace.kernel.tile import COLUMNS


@pytest.fixture
def verdicts(monkeypatch):
    """Each band that is tried, and which of its sequences it certified."""
    found = []

    def certified(tried, logs):
        found.append((tried, band.certified(tried, logs)))
        return found[-1][1]

    monkeypatch.setattr(alignment, "certified", certified)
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
    assert verdicts
    assert all(tried.half_widths[0] < 50 and not passed[0] for tried, passed in verdicts)


def test_like_faces_need_only_a_band(verdicts):
    sequences = faces([200, 210, 230, 240], 2)
    found = log_gak(sequences, sigmas=0.7)
    np.testing.assert_allclose(found, literal.log_gak(sequences, sequences, [0.7]), atol=1e-4, rtol=0)
    [(tried, passed)] = verdicts
    assert passed.all() and tried.walks.all() and tried.half_widths.max() < 70


def test_small_and_large_sigmas_share_a_pass(verdicts):
    assert_matches_literal(faces([120, 130], 2), None, [0.02, 0.7])
    assert verdicts[0][0].walks.tolist() == [[False, True]] * 2


@pytest.mark.parametrize("distance", [0.4, 3, 6.3, 7, 9])
def test_one_wild_frame_that_every_alignment_must_cross(distance):
    x, y = faces([90, 100], 1)
    x[33, 0] += distance
    assert_matches_literal([x], [y], [0.7])


def share_that_leaves(n, m, is_inside):
    """Of all alignments, counted exactly."""
    everywhere, inside = np.zeros((2, n + 1, m + 1), object)
    everywhere[0, 0] = inside[0, 0] = 1
    for i, j in np.ndindex(n, m):
        for counts, is_counted in ((everywhere, True), (inside, is_inside[i, j])):
            if is_counted:
                counts[i + 1, j + 1] = counts[i, j] + counts[i + 1, j] + counts[i, j + 1]
    return (everywhere[n, m] - inside[n, m]) / everywhere[n, m], float(everywhere[n, m])


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_exceeds_the_number_of_alignments_that_leave_but_not_by_much(seed):
    rng = np.random.default_rng(seed)
    n, m = (int(length) for length in rng.integers(20, 120, 2))
    depth = rng.uniform(3, 15)
    level, slope = band.leaving_bound(n - 1, m - 1, depth)
    half_width = 2 * depth / slope
    offsets = np.abs(np.arange(n)[:, None] - np.arange(m) * (n - 1) / (m - 1))
    share, count = share_that_leaves(n, m, offsets <= half_width)
    bound = np.exp(level - slope * half_width)
    assert share * count <= bound
    assert share == 0 or bound < 1e4 * share * count


@pytest.mark.parametrize("seed", range(20))
def test_strips_hold_each_partners_band_and_only_move_down(seed):
    rng = np.random.default_rng(seed)
    n, half_width = int(rng.integers(2, 200)), rng.uniform(1, 60)
    partners = np.sort(rng.integers(2, 200, 3))
    columns = range(0, partners[-1], COLUMNS)
    strips = np.array([band.rows_in_band(half_width, n, partners[0], partners[-1], column) for column in columns])
    assert (np.diff(strips, axis=0) >= 0).all()
    for m in partners:
        i, j = np.nonzero(np.abs(np.arange(n)[:, None] - np.arange(m) * (n - 1) / (m - 1)) <= half_width)
        assert ((strips[j // COLUMNS, 0] <= i) & (i < strips[j // COLUMNS, 1])).all()


def test_the_series_for_near_frames():
    powers = np.linspace(NEAR, 0, 200)
    np.testing.assert_allclose(1 - shortfall.py_func(powers), 1 / (2 * 2**-powers - 1), rtol=4e-7)
