"""A job's digest follows the code and the libraries that it uses, and no others."""

import subprocess
import sys
from importlib import metadata

import pytest
from running import sheet_rows, write_study

from paintrace.pipeline import code
from paintrace.pipeline.build import build_plan
from paintrace.pipeline.code import SOURCES, Code, versions_of
from paintrace.pipeline.stages import STAGES
from paintrace.shipped import shipped
from paintrace.simulate import simulate_cohort
from paintrace.study.loading import load_study


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def reach(stage):
    files, libraries = Code().reach([shipped(f"workflow/scripts/{stage}.py")])
    return {file.relative_to(SOURCES / "paintrace").as_posix() for file in files if SOURCES in file.parents}, libraries


@pytest.fixture
def rows(tmp_path):
    return sheet_rows(tmp_path, simulate_cohort(subjects=3, sequences=2, frames=12))


def digests(study):
    return {(job.stage, job.digest) for job in build_plan(load_study([study])).plan.all_jobs()}


@pytest.mark.parametrize(
    ("edited", "counts"),
    [("late.py", True), ("sub/far.py", True), ("page.html", True), ("typed.py", False), ("unused.py", False)],
)
def test_the_digest_follows_imports(tmp_path, edited, counts):
    entry = (
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.typed\ndef f():\n    from app import late"
    )
    files = dict.fromkeys(["__init__.py", "sub/__init__.py", "sub/far.py", "page.html", "typed.py", "unused.py"], "")
    write(tmp_path / "app", files | {"entry.py": entry, "late.py": "from .sub.far import x\nfrom app.entry import f"})
    before = Code([tmp_path], ["app"]).digest([tmp_path / "app/entry.py"])
    with (tmp_path / "app" / edited).open("a") as file:
        file.write("\n# edited")
    assert (Code([tmp_path], ["app"]).digest([tmp_path / "app/entry.py"]) != before) == counts


def test_stages_rest_on_their_own_code_alone():
    assert {"study/data.py", "recordings/sample.py"} <= reach("read")[0]
    assert not any(name.startswith(("methods/", "report/", "kernel/")) for name in reach("read")[0])
    assert not any(name.startswith(("report/", "cli/", "pipeline/")) for name in reach("kernel")[0] | reach("fit")[0])
    assert reach("read")[1].isdisjoint({"av", "numba"})
    assert not any(name.startswith("recordings/readers/") for name in reach("track")[0])


@pytest.mark.parametrize("stage", STAGES)
def test_every_library_that_a_stage_imports_has_a_version(stage):
    for library in reach(stage)[1]:
        assert all(versions_of(library).values()), library


def test_an_upgraded_library_reruns_what_uses_it(tmp_path, rows, monkeypatch):
    study = write_study(tmp_path, rows)
    before, real = digests(study), metadata.version
    monkeypatch.setattr(code, "versions_of", versions_of.__wrapped__)
    for library, reruns, stays in [("numba", "kernel", "read"), ("matplotlib", "report", "predict")]:
        monkeypatch.setattr(metadata, "version", lambda name, library=library: "99" if name == library else real(name))
        changed = {stage for stage, _ in digests(study) - before}
        assert {reruns, "report"} <= changed and stays not in changed


@pytest.mark.parametrize(
    "edited", ["study/mine.py", "study/helpers/deep/tool.py", "study/helpers/weights.txt", "lib/far.py"]
)
def test_an_own_method_is_refitted_when_any_of_its_code_changes(tmp_path, edited, monkeypatch):
    rows = sheet_rows(tmp_path / "study", simulate_cohort(subjects=3, sequences=2, frames=12))
    files = {
        "study/mine.py": "import numpy\nfrom helpers.deep import tool",
        "study/helpers/deep/tool.py": "import far",
        "study/helpers/weights.txt": "1",
    }
    write(
        tmp_path,
        files | dict.fromkeys(["study/helpers/__init__.py", "study/helpers/deep/__init__.py", "lib/far.py"], ""),
    )
    monkeypatch.syspath_prepend(tmp_path / "lib")
    study = write_study(tmp_path / "study", rows, methods="mine:Method")
    before = digests(study)
    write(tmp_path, {edited: files.get(edited, "") + "\n# edited"})
    changed = {stage for stage, _ in digests(study) - before}
    assert {"fit", "predict", "report"} <= changed and "trajectories" not in changed


def test_the_first_and_last_jobs_start_without_numpy():
    imports = "import sys, paintrace.pipeline.starting, paintrace.pipeline.job; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", imports], text=True) == "False\n"
