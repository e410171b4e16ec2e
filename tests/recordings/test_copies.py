from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from paintrace.recordings.copies import copies_among, trace_of
from paintrace.recordings.outcome import Outcome
from paintrace.simulate import simulate_cohort


@pytest.fixture(scope="module")
def recording():
    return simulate_cohort(subjects=1, sequences=1, frames=60).recordings[0]


def outcome(name, recording, points):
    changed = replace(recording, points=points, times=np.arange(len(points)))
    return Outcome(sequence=str(name), subject="", source="", stretches=[len(points)], trace=trace_of(changed))


@pytest.mark.parametrize(
    ("change", "whole"),
    [
        (np.copy, [True]),
        (np.float32, [True]),
        (lambda points: points.round(2), [True]),
        (lambda points: points[1:-1], [True]),
        (lambda points: points[7:40], [False]),
        (lambda points: points[::-1], []),
        (lambda points: points + 200 * (np.arange(60) == 30)[:, None, None], [True]),  # a failed frame was kept
        (lambda points: points + np.random.default_rng(0).normal(0, 0.3, points.shape), []),
    ],
)
def test_a_copy_is_found_however_it_was_saved(recording, change, whole):
    pair = [outcome("a", recording, recording.points), outcome("b", recording, change(recording.points))]
    assert [copy.is_whole for copy in copies_among(pair, {})] == whole


def test_the_search_finds_what_comparing_every_pair_finds(recording):
    rng = np.random.default_rng(1)
    takes = rng.normal(size=(4, 30, 68, 2))
    cuts = list({(rng.integers(4), rng.integers(10), rng.integers(15, 30)) for _ in range(40)})
    outcomes = [outcome(i, recording, takes[take, start:end]) for i, (take, start, end) in enumerate(cuts)]
    expected = {
        frozenset((str(i), str(j)))
        for (i, a), (j, b) in combinations(enumerate(cuts), 2)
        if a[0] == b[0] and (a[1] - b[1]) * (a[2] - b[2]) <= 0
    }
    assert {frozenset((copy.first.sequence, copy.second.sequence)) for copy in copies_among(outcomes, {})} == expected


def test_made_up_recordings_that_share_a_rest_or_a_rhythm_are_no_copies(recording):
    rest = np.repeat(recording.points[:1], 200, axis=0)
    takes = [np.concatenate([rest, part]) for part in (recording.points[10:30], recording.points[40:])]
    takes += [recording.points[0] + np.sin(np.arange(first, first + 24) / 5)[:, None, None] for first in (0, 2)]
    assert not copies_among([outcome(i, recording, take) for i, take in enumerate(takes)], {})
    assert [copy.share for copy in copies_among([outcome(i, recording, rest) for i in range(2)], {})] == [1]


def test_many_copies_are_paired_with_the_first_alone(recording):
    copies = copies_among([outcome(i, recording, recording.points) for i in range(50)], {})
    assert [copy.first.sequence for copy in copies] == ["0"] * 49


@pytest.mark.parametrize(("span", "whole"), [((0, 2), [True]), ((1, 3), [False]), ((2, 4), [])])
def test_equal_files_are_copies_where_their_times_overlap(span, whole):
    spans = {"a": (0, 2), "b": span}
    pair = [Outcome(sequence=name, subject="", source="", stretches=[9], span=spans[name]) for name in spans]
    assert [copy.is_whole for copy in copies_among(pair, {"a": "same", "b": "same"})] == whole
