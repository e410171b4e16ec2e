"""Results are never lost, never stale and never a user's to miss, and a removed patient leaves nothing."""

import json
import shutil

import numpy as np
import pytest
from cluster.driving import stamps
from running import run_study, sheet_rows, start_study, write_study

from paintrace import InputError
from paintrace.pipeline.plan import plan_path
from paintrace.pipeline.run import plan_run
from paintrace.pipeline.starting import start_run
from paintrace.pipeline.tidying import tidy
from paintrace.simulate import simulate_cohort
from paintrace.study.loading import load_study


@pytest.fixture
def rows(tmp_path):
    return sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=2, frames=12))


def pretend(plan, results, text, stages=None):
    """Write what the plan's jobs would, or only those of some stages."""
    for job in plan.all_jobs():
        for path in [*job.written, job.log]:
            if (stages is None or job.stage in stages) and not (results / path).exists():
                (results / path).parent.mkdir(parents=True, exist_ok=True)
                (results / path).write_text(text)


def finished(folder, rows, text="first", **keys):
    plan = start_study(write_study(folder, rows, **keys), folder / "results")
    pretend(plan, folder / "results", text)
    tidy(folder / "results", plan.name)
    return plan


def outputs_of(plan, stage):
    return [job.output for job in plan.jobs[stage].values()]


def texts(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in stamps(folder) if path.name[0] != "."}


def test_outdated_results_outlast_repeated_failures(tmp_path, rows):
    first, results = finished(tmp_path, rows), tmp_path / "results"
    for seed in (1, 2, 3):
        plan = start_study(write_study(tmp_path, rows[seed:], seed=seed), results)
        pretend(plan, results, f"attempt {seed}", ["quality", "model"])
        tidy(results, "test")
        kept = texts(results / "test/previous")
        assert all(kept[path.removeprefix("test/")] == "first" for path in first.targets)
        assert not (results / "test/report.html").exists()
    assert kept["unfinished/model.npz"] == "attempt 2"
    pretend(plan, results, "last")
    tidy(results, "test")
    assert not (results / "test/previous").exists()


@pytest.mark.parametrize("put_back", [shutil.move, shutil.copy])
def test_a_result_that_is_put_back_by_hand_is_still_outdated(tmp_path, rows, put_back):
    finished(tmp_path, rows)
    study, results = write_study(tmp_path, rows[2:]), tmp_path / "results"
    pretend(start_study(study, results), results, "second", ["quality"])
    put_back(results / "test/previous/model.npz", results / "test")
    assert plan_run(load_study([study]), results).start.outdated == ["test/model.npz"]


def test_the_start_says_where_results_went(tmp_path, rows):
    finished(tmp_path, rows)
    notices = []
    for seed in (0, 1):
        run = plan_run(load_study([write_study(tmp_path, rows, seed=seed)]), tmp_path / "results")
        notices.append((run.is_due, start_run(run.start, tmp_path / "results")))
    assert notices[0] == (False, "")
    assert notices[1][0] and "test/previous" in notices[1][1]


def test_a_result_that_is_no_longer_made_waits_for_a_whole_run(tmp_path, rows):
    finished(tmp_path, rows)
    plan = start_study(write_study(tmp_path, rows, methods="gram_gak"), tmp_path / "results")
    tidy(tmp_path / "results", "test")
    assert (tmp_path / "results/test/previous/model.npz").exists()
    pretend(plan, tmp_path / "results", "second")
    tidy(tmp_path / "results", "test")
    assert not list(tmp_path.glob("results/**/model.npz"))


def test_a_removed_patient_leaves_nothing_and_a_users_files_stay(tmp_path, rows):
    first, results = finished(tmp_path, rows), tmp_path / "results"
    gone = {path for job in first.all_jobs() if "s01" in job.wildcards.values() for path in job.written}
    (results / "test/previous").mkdir()
    folders = {path.parent for path in stamps(results)} | {results / "test/previous"}
    names = ("notes.txt", "kernel-mine.log", f"{'a' * 20}.npz", ".partial-mine")
    own = {folder / name for folder in folders for name in names}
    partial = {(results / path).with_name(f".partial-0123abcd-{path.rpartition('/')[2]}") for path in gone}
    for path in own | partial:
        path.touch()

    second = finished(tmp_path, rows[2:], "second")
    left = set(stamps(results))
    assert "test/trajectories/s01.npz" in gone
    assert own <= left
    bookkeeping = {results / "_shared/written/test.json", plan_path(results, "test")}
    assert left - own - bookkeeping <= {results / path for path in second.files()}


def test_tidying_spares_what_another_study_uses_or_is_writing(tmp_path, rows):
    results = tmp_path / "results"
    first = finished(tmp_path, rows, name="first", gram_gak={"sigma": 0.5, "lambda": 100, "sampling": 1})
    second = start_study(write_study(tmp_path, rows, name="second"), results)
    block = results / outputs_of(second, "kernel")[0]
    block.parent.mkdir(parents=True, exist_ok=True)
    (writing := block.with_name(f".partial-0123abcd-{block.name}")).touch()

    finished(tmp_path, rows[2:], name="first")
    assert writing.exists()
    assert all((results / path).exists() for path in outputs_of(first, "read"))
    assert not any((results / path).exists() for path in set(outputs_of(first, "kernel")) - second.files())

    shutil.rmtree(results / "second")
    tidy(results, "first")
    assert not writing.exists() and not (results / outputs_of(first, "read")[0]).exists()


def test_without_its_plan_no_result_counts_as_current(tmp_path, rows):
    first = finished(tmp_path, rows)
    shutil.rmtree(tmp_path / "results/test/work")
    start_study(write_study(tmp_path, rows, methods="misvm"), tmp_path / "results")
    assert not any((tmp_path / "results" / path).exists() for path in first.results())


def test_what_another_versions_plan_wrote_is_tidied_too(tmp_path, rows):
    results, outside = tmp_path / "results", tmp_path / "outside"
    outputs = {"a": f"_shared/recordings/{'0' * 20}.npz", "b": ["test/tables/old.csv", "../outside", str(outside)]}
    for path in (results / outputs["a"], results / outputs["b"][0], plan_path(results, "test"), outside):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"name": "test", "jobs": {"read": {"key": {"param": "", "outputs": outputs}}}}))
    finished(tmp_path, rows)
    assert not (results / outputs["a"]).exists() and not list(results.glob("**/old.csv"))
    assert outside.exists()


def test_a_second_study_of_the_same_name_is_refused_while_the_first_exists(tmp_path):
    def start(study, results):
        start_run(plan_run(load_study([study]), results, study).start, results)

    north, south = (
        write_study(folder, sheet_rows(folder, simulate_cohort(subjects=3, sequences=2, frames=12, seed=seed)))
        for seed, folder in enumerate([tmp_path / "work/north", tmp_path / "work/south"])
    )
    start(north, tmp_path / "work/results")
    with pytest.raises(InputError, match=r"another study.*north/study.yaml.*south/study.yaml a `name`"):
        start(south, tmp_path / "work/results")

    copy = shutil.copytree(tmp_path / "work", tmp_path / "copy")
    start(copy / "north/study.yaml", copy / "results")
    with pytest.raises(InputError, match="copy/north"):
        start(copy / "south/study.yaml", copy / "results")

    start(north.parent.rename(tmp_path / "moved") / "study.yaml", tmp_path / "work/results")
    with pytest.raises(InputError, match="moved"):
        start(south, tmp_path / "work/results")


def test_no_byte_of_a_removed_face_remains(tmp_path, rows):
    def holders():
        return [path for path in stamps(tmp_path / "results") if sample in path.read_bytes()]

    rows = sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=2, frames=30))
    run_study(write_study(tmp_path, rows, methods="recommended"), tmp_path / "results", until="model")
    with np.load(next(tmp_path.glob("results/_shared/recordings/s01.*"))) as arrays:
        sample = arrays["points_0"][0].tobytes()
    assert holders()
    run_study(write_study(tmp_path, rows[2:], methods="recommended"), tmp_path / "results", until="model")
    tidy(tmp_path / "results", "test")
    assert not holders() and not (tmp_path / "results/test/previous").exists()
