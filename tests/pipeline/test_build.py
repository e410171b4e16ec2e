"""A change leads to just the jobs that depend on it."""

from collections import Counter

import numpy as np
import pytest
from running import sheet_rows, write_study

from paintrace import InputError
from paintrace.pipeline.groups import group_subjects
from paintrace.pipeline.store import plan_study, save_plan
from paintrace.simulate import simulate_cohort
from paintrace.study.loading import load_study

LABEL_FREE = ("read", "trajectories", "frames", "kernel")


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.setattr("paintrace.pipeline.groups.LEAST_RECORDINGS", 6)
    return sheet_rows(tmp_path, simulate_cohort(subjects=6, sequences=3, frames=12))


def plan(folder, rows, dataset=None, **keys):
    found = plan_study(
        load_study([write_study(folder, rows, dataset, **{"methods": "gram_gak"} | keys)]), folder / "results"
    )
    save_plan(found, folder / "results")
    return found


def new_jobs(old, new):
    return Counter(
        stage for stage in LABEL_FREE for key in new.jobs.get(stage, {}) if key not in old.jobs.get(stage, {})
    )


def test_the_order_of_the_sheet_changes_nothing(tmp_path, rows):
    first, second = plan(tmp_path, rows), plan(tmp_path, rows[::-1])
    assert first.jobs["predict"] == second.jobs["predict"]
    assert len(first.jobs["kernel"]) == 6


def test_a_label_reaches_no_kernel(tmp_path, rows):
    first = plan(tmp_path, rows)
    second = plan(tmp_path, [rows[0] | {"pain": 9.5}, *rows[1:]])
    assert not new_jobs(first, second)
    assert first.jobs["fit"].keys().isdisjoint(second.jobs["fit"])


def test_an_edited_file_reruns_its_subject_and_their_blocks(tmp_path, rows):
    first = plan(tmp_path, rows)
    np.save(tmp_path / rows[7]["path"], np.load(tmp_path / rows[7]["path"]) + 1)
    assert new_jobs(first, plan(tmp_path, rows)) == {"read": 1, "trajectories": 1, "kernel": 3}


def test_an_added_subject_computes_only_their_own_blocks(tmp_path, rows):
    first = plan(tmp_path, rows[3:])
    second = plan(tmp_path, rows)
    assert new_jobs(first, second) == {"read": 1, "trajectories": 1, "kernel": len(first.groups) + 1}
    (added,) = second.jobs["trajectories"].keys() - first.jobs["trajectories"].keys()
    for key in second.jobs["kernel"].keys() - first.jobs["kernel"].keys():
        inputs = second.jobs["kernel"][key].inputs
        assert any(added in path for path in inputs["rows"] + inputs["columns"])


def test_a_setting_reruns_what_uses_it(tmp_path, rows):
    grid = {"lambda": 100, "sigma": 0.7, "sampling": 0.5}
    first = plan(tmp_path, rows)
    assert not new_jobs(first, plan(tmp_path, rows, gram_gak=grid | {"C": 5}, protocols="3-fold"))
    wider = plan(tmp_path, rows, gram_gak=grid | {"lambda": [100, 10]})
    assert new_jobs(first, wider) == {"kernel": 6}
    assert len(wider.jobs["fit"].keys() - first.jobs["fit"].keys()) == 1


def test_groups_hold_everyone_once_and_stay_few():
    sizes = {f"s{i}": 100 for i in range(87)}
    groups = group_subjects(sizes, [])
    assert (len(groups), [s for group in groups for s in group]) == (8, list(sizes))
    assert group_subjects(sizes | {"new": 5}, groups) == [*groups, ["new"]]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"protocols": "7-fold"}, "Too few subjects"),
        ({"dataset": {"covariates": "sex"}}, "column `sex`"),
        ({"calibration": "reference"}, "none of s01"),
        ({"methods": "absent:Method"}, "absent.py"),
        ({"methods": "absent.csv"}, "absent.csv"),
        ({"test_dataset": {"path": "samples.csv", "label": "pain", "scale": [0, 10]}}, "'s01' is in both"),
    ],
)
def test_mistakes_stop_the_planning(tmp_path, rows, keys, cause):
    with pytest.raises(InputError, match=cause):
        plan(tmp_path, rows, **keys)
