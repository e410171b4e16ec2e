"""A study on a real SLURM, started for this test in namespaces of its own."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from cluster.driving import PREDICTIONS, command, run, tiny_study, wait_for, with_cost

from paintrace.shipped import shipped

FLAGS = ["--profile", shipped("profiles/slurm"), "--slurm-status-command", "squeue", "--slurm-no-account"]
FLAGS += ["--slurm-init-seconds-before-status-checks", 1, "--seconds-between-status-checks", 1]
FLAGS += ["--set-resources", "fit:mem_mb=700", "--resources", "licences=1"]  # each replaces a profile's whole list
THREADS = os.cpu_count() + 1

NO_LISTING_ON_NODES = """
import paintrace.pipeline.build

if not workflow.is_main_process:
    del paintrace.pipeline.build.intake_of
"""


@pytest.fixture(scope="module")
def inside(tmp_path_factory):
    """Puts a command on the cluster's login node."""
    unshare = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
    arguments = [*unshare, Path(__file__).with_name("slurm.sh"), tmp_path_factory.mktemp("slurm")]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as slurm:
        assert slurm.stdout.readline() == "ready\n"
        enter = f"nsenter -t {slurm.pid} --net --uts --mount --pid=/proc/{slurm.pid}/ns/pid_for_children --wd=."
        yield lambda arguments: [*enter.split(), *arguments]


def jobs(inside):
    fields = {"id": "JobID", "rule": "Comment", "state": "State", "memory": "MinMemory", "limit": "TimeLimit"}
    fields |= {"cpus": "cpus-per-task", "gpus": "tres-per-job"}
    listing = run(inside(["squeue", "-h", "-t", "all", "-S", "i", "-O", ":|,".join(fields.values()) + ":|"]), "/")
    return [SimpleNamespace(**dict(zip(fields, line.split("|"), strict=False))) for line in listing.splitlines()]


def kernel_jobs(inside):
    return [job for job in jobs(inside) if job.rule.startswith("rule_kernel")]


@pytest.fixture(scope="module")
def folder(inside, tmp_path_factory):
    """Of a run whose kernel job was cancelled while it ran. A local run is in `local`."""
    folder = tmp_path_factory.mktemp("on the cluster")
    (folder / "local").mkdir()
    (folder / "Snakefile").write_text(NO_LISTING_ON_NODES + with_cost("kernel", threads=THREADS, gpus=1))
    arguments = inside(command(tiny_study(folder), *FLAGS, snakefile="Snakefile"))
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(arguments, cwd=folder, stdout=output, stderr=output, start_new_session=True)
    try:
        wait_for(lambda: list(folder.glob("results/_shared/logs/kernel-*")), process)
        running = next(job for job in kernel_jobs(inside) if job.state == "RUNNING")
        run(inside(["scancel", running.id]), folder)
        run(command(folder / "study.yaml", "--cores", 2), folder / "local")
        assert process.wait(600) == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        print((folder / "output").read_text())
    return folder


def test_predictions_are_those_of_a_local_run(folder):
    assert (folder / PREDICTIONS).read_text() == (folder / "local" / PREDICTIONS).read_text()
    assert not list(folder.glob("results/**/.partial-*"))


def test_a_cancelled_job_is_retried_with_more_memory_and_time(folder, inside):
    (first,) = (job for job in kernel_jobs(inside) if job.state != "COMPLETED")
    (second,) = (job for job in kernel_jobs(inside) if job.rule == first.rule and job.id != first.id)
    assert first.state == "CANCELLED"
    assert int(second.memory.rstrip("M")) == pytest.approx(2 * int(first.memory.rstrip("M")), abs=2)
    assert int(second.limit.split(":")[0]) > int(first.limit.split(":")[0])


def test_a_job_gets_its_threads_and_gpus(folder, inside):
    assert {job.cpus for job in kernel_jobs(inside)} == {str(THREADS)}
    assert [job.id for job in jobs(inside) if "gpu:1" in job.gpus] == [job.id for job in kernel_jobs(inside)]


def test_small_jobs_are_grouped_or_local(folder, inside):
    submitted = [(job.rule.split("_")[1], job.cpus) for job in jobs(inside) if job not in kernel_jobs(inside)]
    assert [job for job in submitted if job[0] != "fit"] == [("read", "1"), ("trajectories", "1"), ("predict", "1")]


def test_a_group_gets_the_time_of_all_its_jobs_whatever_the_flags(folder, inside):
    (reading,) = (job for job in jobs(inside) if job.rule.split("_")[1] == "read")
    assert int(reading.limit.split(":")[0]) == 4 * 6  # four subjects, and minutes for each
    assert {job.memory for job in jobs(inside) if job.rule.startswith("rule_fit")} == {"700M"}


def test_bad_input_is_not_retried(inside, tmp_path):
    study = tiny_study(tmp_path, gram_gak={"sampling": 0.02})
    run(command(study, "--cores", 2, "--until", "read"), tmp_path)  # saves waiting for the queue
    output = run(inside(command(study, *FLAGS)), tmp_path, succeeds=False)
    assert output.count("too short") == 2
    assert "Trying to restart" not in output
    assert "Traceback" not in output
