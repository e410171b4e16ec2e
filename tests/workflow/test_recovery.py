"""Runs that are killed, run out of disk or share a folder lose nothing and leave nothing behind."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest
from cluster.driving import PREDICTIONS, command, in_own_mounts, run, stamps, tiny_study, with_cost
from running import run_study

BLOCKS = "results/_shared/kernels/*/[!.]*"
# Kills the whole run when a file has been written and not yet named, in the first such folder that has a whole one.
SABOTEUR = """
import glob, os, sys

def kill(event, arguments):
    if event == "os.rename" and ".partial-" in str(arguments[0]):
        folder = "results/_shared" + os.environ["KILL_IN"]
        if folder in str(arguments[0]) and glob.glob(f"{folder}/**/*.npz", recursive=True):
            os.truncate(arguments[0], 10)
            os.killpg(0, 9)

sys.addaudithook(kill)
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return tiny_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def expected(study):
    return (run_study(study, study.parent / "results", until="predict") / "predictions.csv").read_text()


def test_a_run_killed_in_the_middle_of_writing_resumes(study, expected, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SABOTEUR)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    arguments = command(study, "--cores", 1)
    for folder in ("/recordings", "/kernels"):
        variables = os.environ | {"PYTHONPATH": path, "KILL_IN": folder}
        killed = subprocess.run(arguments, cwd=tmp_path, env=variables, start_new_session=True, capture_output=True)
        assert killed.returncode == -signal.SIGKILL, killed.stderr.decode()
        (partial,) = tmp_path.glob("results/**/.partial-*")
        assert folder in str(partial) and partial.stat().st_mode & 0o077 == 0
        run([*arguments, "--unlock"], tmp_path)
    finished = stamps(tmp_path, BLOCKS)

    run(command(study, "--cores", 2), tmp_path)
    assert (tmp_path / PREDICTIONS).read_text() == expected
    assert finished and finished.items() <= stamps(tmp_path, BLOCKS).items()
    assert not list(tmp_path.glob("results/**/.partial-*"))
    assert (tmp_path / "results/_shared").stat().st_mode & 0o077 == 0
    assert list(tmp_path.glob("results/_shared/logs/kernel-*.log"))


def mark_as_cut_short(folder, path):
    """Snakemake's mark on the output of a job whose end it did not see."""
    (folder / ".snakemake/incomplete").mkdir(parents=True, exist_ok=True)
    name = urlsafe_b64encode(str(path.relative_to(folder)).encode()).decode()
    (folder / ".snakemake/incomplete" / name).write_text('{"external_jobid": null}')


def planned_rules(study, folder, *flags, target="all"):
    output = run(command(study, "--dry-run", *flags, target=target), folder)
    return set(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))


@pytest.mark.parametrize(
    ("last_stage", "cut_short", "rule"),
    [("read", "recordings/*", "read"), ("kernel", "kernels/*/*", "kernel"), ("predict", "recordings/*", "read")],
)
def test_a_run_stopped_just_after_a_job_wrote_its_file_goes_on_to_the_end(study, tmp_path, last_stage, cut_short, rule):
    run_study(study, tmp_path / "results", until=last_stage)
    rest = planned_rules(study, tmp_path)
    mark_as_cut_short(tmp_path, min(tmp_path.glob(f"results/_shared/{cut_short}")))
    assert {"metrics", "report", "finish"} <= rest
    assert planned_rules(study, tmp_path) == rest | {rule}


def test_after_a_whole_run_a_forced_job_hides_no_other(study, tmp_path):
    run_study(study, tmp_path / "results")
    assert planned_rules(study, tmp_path) == set()
    forced = planned_rules(study, tmp_path, "--forcerun", "predict")
    assert {"predict", "metrics", "report"} <= forced and not {"read", "kernel", "fit"} & forced

    for block in tmp_path.glob(BLOCKS):
        mark_as_cut_short(tmp_path, block)
    matrix = "results/tiny/kernels/mouth/lambda100_sigma0.7_sampling0.5.npz"
    assert planned_rules(study, tmp_path, target=matrix) == {"start", "kernel", "kernel_matrix"}


def test_a_run_that_fills_the_disk_says_so_and_resumes(study, expected, tmp_path):
    snakemake = shlex.join(command(study, "--cores", 2))
    script = f"""
        mkdir disk; mount -t tmpfs -o size=300k tmpfs disk; cd disk
        if {snakemake} > ../full 2>&1; then exit 1; fi
        mount -t tmpfs -o remount,size=50m tmpfs .
        {snakemake} --unlock; {snakemake}; cp -r results ..
    """
    run(in_own_mounts(script), tmp_path)
    assert "paintrace: [Errno 28] No space left on device: 'results/" in (tmp_path / "full").read_text()
    assert (tmp_path / PREDICTIONS).read_text() == expected
    assert not list(tmp_path.glob("results/**/.partial-*"))


@pytest.mark.parametrize("flag", ["--dry-run", "--unlock", "--summary", "--cores=1"])
def test_commands_that_run_no_job_change_no_result(study, expected, tmp_path, flag):
    """The last is refused, since another run holds the lock."""
    shutil.copytree(study.parent / "results", tmp_path / "results")
    (tmp_path / ".snakemake/locks").mkdir(parents=True)
    (tmp_path / ".snakemake/locks/0.output.lock").write_text(PREDICTIONS + "\n")
    before = stamps(tmp_path / "results")
    arguments = command(study, flag, "--config", "methods=[misvm]")
    assert ("LockException" in run(arguments, tmp_path, succeeds=flag != "--cores=1")) == (flag == "--cores=1")
    assert stamps(tmp_path / "results") == before


@pytest.mark.parametrize("lost", ["nothing", "work"])
def test_changed_settings_leave_no_old_result_even_without_snakemakes_records(study, expected, tmp_path, lost):
    shutil.copytree(study.parent / "results", tmp_path / "results", ignore=shutil.ignore_patterns(lost))
    for name in ("metrics.csv", "notes.txt"):
        (tmp_path / "results/tiny" / name).write_text("old")
    run(command(study, "--cores", 2, "--config", "methods=[]"), tmp_path)
    assert "gram_gak" in expected and "gram_gak" not in (tmp_path / PREDICTIONS).read_text()
    assert not (tmp_path / "results/tiny/metrics.csv").exists()
    assert (tmp_path / "results/tiny/previous/metrics.csv").read_text() == "old"
    assert (tmp_path / "results/tiny/notes.txt").exists()


def test_jobs_that_need_the_gpu_take_turns(study, tmp_path):
    (tmp_path / "Snakefile").write_text(with_cost("read", gpus=1))
    output = run(command(study, "--cores", 2, "--until", "read", snakefile="Snakefile"), tmp_path)
    assert re.findall(r"^(localrule|Finished)", output, re.MULTILINE) == ["localrule", "Finished"] * 5


def test_a_bad_recording_gives_a_message_and_no_traceback(tmp_path):
    study = tiny_study(tmp_path)
    broken = min(tmp_path.glob("data/**/*_aam.txt")).parent
    for frame in broken.iterdir():
        frame.write_text("not a face\n")
    output = run(command(study, "--cores", 2), tmp_path, succeeds=False)
    assert output.count("paintrace: ") == 2
    assert broken.name in output
    assert "Traceback" not in output


def test_python_may_lie_in_a_path_with_a_space(study, tmp_path):
    (tmp_path / "my venv").symlink_to(sys.prefix)
    python = tmp_path / "my venv" / Path(sys.executable).relative_to(sys.prefix)
    run([python, *command(study, "--cores", 2, target="results/tiny/quality.csv")[1:]], tmp_path)
    assert "my venv" in (tmp_path / "results/tiny/logs/quality.log").read_text()
