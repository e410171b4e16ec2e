import numpy as np
import pandas as pd
import pytest
from msgspec import json
from msgspec.structs import replace
from reporting import jobs_of
from running import placed

from paintrace.evaluation.cohort import load_roster
from paintrace.methods.recommended.learning_curve import CurveJob, curve_predictions, held_out_sets


@pytest.fixture(scope="module")
def inputs(ward):
    (job,) = jobs_of(ward, "learning_curve")
    files = placed(job.inputs, ward.parent)
    return json.decode(job.settings, type=CurveJob), load_roster(files.cohort), files.trajectories


@pytest.mark.parametrize("count", range(3, 30))
def test_everyone_is_tested_at_every_size(count):
    subjects = [f"s{i}" for i in range(count)]
    sets = held_out_sets(subjects, seed=count)
    assert sets
    for size in set(map(len, sets)):
        assert size <= count - 2
        assert frozenset().union(*(held for held in sets if len(held) == size)) == set(subjects)


def test_the_curve_is_the_error_of_its_predictions(ward, inputs):
    tested, curve = curve_predictions(*inputs), pd.read_csv(ward / "tables/learning_curve.csv")
    errors = (tested.prediction - tested.label).abs().groupby(tested.training_subjects).mean()
    assert curve.training_subjects.tolist() == [12, 24, 36, 48]
    np.testing.assert_allclose(curve.value, errors)
    np.testing.assert_allclose(curve.gain[1:], -np.diff(errors))


def test_a_tested_subjects_labels_reach_none_of_their_models(inputs):
    job, roster, trajectories = inputs
    subject = roster.members[0].subject
    members = [replace(m, label=10 - m.label + 0.25) if m.subject == subject else m for m in roster.members]
    before, after = (curve_predictions(job, each, trajectories) for each in (roster, replace(roster, members=members)))
    blind = before.fold.isin(before.fold[before.subject == subject])
    assert before.prediction[blind].equals(after.prediction[blind])
    assert not before.prediction[~blind].equals(after.prediction[~blind])
