"""A change leads to just the jobs that depend on it."""

import os
import shutil
import sys
import time
from collections import Counter

import numpy as np
import pytest
from running import sheet_rows, start_study, write_study

from paintrace import InputError
from paintrace.pipeline.build import estimate_study
from paintrace.pipeline.groups import group_subjects
from paintrace.simulate import simulate_cohort
from paintrace.study.loading import load_study

LABEL_FREE = ("read", "trajectories", "frames", "kernel")


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.setattr("paintrace.pipeline.groups.LEAST_RECORDINGS", 6)
    return sheet_rows(tmp_path, simulate_cohort(subjects=6, sequences=3, frames=12))


def plan(folder, rows, dataset=None, **keys):
    return start_study(write_study(folder, rows, dataset, **{"methods": "gram_gak"} | keys), folder / "results")


def digests(plan):
    return [(job.stage, job.digest) for job in plan.all_jobs()]


def new_jobs(old, new):
    return Counter(
        stage for stage in LABEL_FREE for key in new.jobs.get(stage, {}) if key not in old.jobs.get(stage, {})
    )


def test_the_order_of_the_sheet_changes_nothing(tmp_path, rows):
    first, second = plan(tmp_path, rows), plan(tmp_path, rows[::-1])
    assert first.jobs["predict"][""].digest == second.jobs["predict"][""].digest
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


@pytest.mark.parametrize("change", ["touch", "chmod", "copy", "move"])
def test_raw_files_are_known_by_their_content(tmp_path, change):
    folder = tmp_path / "here"
    rows = sheet_rows(folder, simulate_cohort(subjects=4, sequences=2, frames=12))
    first = plan(folder, rows)
    for row in rows:
        {"touch": os.utime, "chmod": lambda path: path.chmod(0o400)}.get(change, str)(folder / row["path"])
    if change == "copy":
        folder = shutil.copytree(folder, tmp_path / "there", copy_function=shutil.copyfile)
    if change == "move":
        folder = folder.rename(tmp_path / "there")
    assert digests(plan(folder, rows)) == digests(first)


def test_an_edit_that_keeps_the_size_and_time_is_seen(tmp_path, rows):
    time.sleep(0.05)  # so that the files' checksums are remembered
    first, path = plan(tmp_path, rows), tmp_path / rows[0]["path"]
    before = path.stat()
    np.save(path, np.load(path) + 1)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert new_jobs(first, plan(tmp_path, rows))["read"] == 1


def test_unchanged_files_are_not_opened_again(tmp_path, rows):
    opened = []
    sys.addaudithook(lambda event, details: opened.append(str(details[0])) if event == "open" and listening else None)
    time.sleep(0.05)
    for expected in (len(rows), 0):
        opened.clear()
        listening = True
        plan(tmp_path, rows)
        listening = False
        assert len({path for path in opened if path.endswith(".npy")}) == expected


def test_the_main_method_goes_first(tmp_path, rows):
    fits = plan(tmp_path, rows, methods=["misvm", "gram_gak"]).jobs["fit"].values()
    priorities = {job.wildcards["method"]: job.priority for job in fits}
    assert min(priorities["misvm"], priorities["controls"]) > priorities["gram-gak"]


def test_estimates_follow_one_long_recording(tmp_path, rows):
    study = load_study([write_study(tmp_path, rows, methods="gram_gak", gram_gak={})])
    short = dict.fromkeys((row["sequence"] for row in rows), 240)
    usual, long = (estimate_study(study, lengths) for lengths in (short, short | {rows[0]["sequence"]: 18_000}))
    growth = [after.seconds / before.seconds for before, after in zip(usual, long, strict=True)]
    assert min(growth) == 1 and max(growth) > 2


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


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_few_as_a_ward_grows_and_shrinks(seed):
    rng, sizes, groups = np.random.default_rng(seed), {}, []
    for number in range(200):
        if len(sizes) > 10 and rng.random() < 0.2:
            del sizes[rng.choice(list(sizes))]
        else:
            sizes[f"p{number:03}"] = int(rng.integers(1, 12))
        before, groups = groups, group_subjects(sizes, groups)
        assert sorted(subject for group in groups for subject in group) == list(sizes)
        assert len(groups) <= len(group_subjects(sizes, [])) + 1
        assert sum(group not in before for group in groups) <= 2


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"protocols": "7-fold"}, "Too few subjects"),
        ({"dataset": {"covariates": "sex"}}, "column `sex`"),
        ({"calibration": "reference"}, "none of s01"),
        ({"methods": "absent:Method"}, "absent.py"),
        ({"methods": "absent.csv"}, "absent.csv"),
        ({"test_dataset": {"path": "samples.csv", "label": "pain", "scale": [0, 10]}}, "'s01'.* is in both"),
    ],
)
def test_mistakes_stop_the_planning(tmp_path, rows, keys, cause):
    with pytest.raises(InputError, match=cause):
        plan(tmp_path, rows, **keys)
