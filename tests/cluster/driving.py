"""Drive a tiny study through Snakemake itself."""

import shutil
import subprocess
import sys
import time

import pytest
import yaml

from paintrace.shipped import shipped
from paintrace.simulate import simulate

PREDICTIONS = "results/tiny/predictions.csv"
SNAKEFILE = shipped("Snakefile")


def tiny_study(folder, subjects=4, **keys):
    simulate("unbc", folder / "data", subjects=subjects, sequences=3, frames=40)
    study = yaml.safe_load((folder / "data/study.yaml").read_text())
    grid = {"lambda": 100, "sigma": 0.7, "sampling": 0.5}
    dataset = study["dataset"] | {"path": str(folder / "data" / study["dataset"]["path"])}
    study = {"name": "tiny", "dataset": dataset, "methods": ["gram_gak"], "protocols": ["loso"], "gram_gak": grid}
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    return folder / "study.yaml"


def with_cost(stage, **cost):
    """A Snakefile that gives a stage's tiny jobs the cost of large ones."""
    return f"""
import msgspec

include: {str(SNAKEFILE)!r}

if workflow.is_main_process:
    for job in flow.plan.jobs[{stage!r}].values():
        job.needs = msgspec.structs.replace(job.needs, **{cost!r})
"""


def command(study, *flags, target=PREDICTIONS, snakefile=SNAKEFILE):
    config = ["--configfile", study] if study else []
    return list(map(str, [sys.executable, "-m", "snakemake", target, "-s", snakefile, *flags, *config]))


def run(arguments, folder, succeeds=True, **options):
    """What the command printed."""
    done = subprocess.run(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900, **options
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def wait_for(condition, process, seconds=600):
    """The condition's first true value, while the process lives."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert process.poll() is None and time.monotonic() < deadline, "the awaited moment never came"
        time.sleep(0.02)
    return found


def stamps(folder, pattern="**/*"):
    return {path: path.stat().st_mtime_ns for path in folder.glob(pattern) if path.is_file()}


def in_own_mounts(script, *arguments):
    """A command that runs the shell script where its mounts touch nobody else."""
    unshare = ["unshare", "--mount", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("mount namespaces are not available")
    return [*unshare, "sh", "-ec", script, "sh", *map(str, arguments)]


def on_small_disk(arguments, folder, size):
    return in_own_mounts(f'mount -t tmpfs -o size={size} tmpfs "$1"; cd "$1"; shift; exec "$@"', folder, *arguments)
