"""A study's jobs. Each has a digest of all that its outputs depend on: settings, inputs, code and libraries.

Files between the stages have that digest in their names. So they cannot go stale, studies share them, and a change
reruns just what follows from it.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paintrace.pipeline.stages import SHARED, STAGES

Files = dict[str, str | list[str]]  # by the name that the rule gives them; relative to the results folder


class Needs(Struct, frozen=True):
    """An estimate, for batching, for the time left and for a cluster's limits."""

    seconds: float = 0.5  # on one core
    megabytes: float = 200.0
    per_input_megabyte: float = 0.0  # further memory
    threads: int = 1
    gpus: int = 0


class Job(Struct, kw_only=True, omit_defaults=True):
    stage: str
    digest: str
    wildcards: dict[str, str]
    settings: str  # as JSON
    inputs: Files
    outputs: Files
    log: str
    needs: Needs
    after: list[str] = []  # files that it only waits for
    side_outputs: list[str] = []  # hidden from Snakemake, which would delete them when the job is cut short
    priority: int = 0

    @property
    def output(self) -> str:
        """Of a job that has only one."""
        (path,) = flat(self.outputs)
        return path

    @property
    def written(self) -> list[str]:
        return [*flat(self.outputs), *self.side_outputs]


class Plan(Struct):
    name: str
    jobs: dict[str, dict[str, Job]] = {}  # by stage and `job_key`
    groups: list[list[str]] = []  # of subjects, each named by a digest of their raw files
    targets: list[str] = []  # what a run makes unless it is told otherwise

    def all_jobs(self) -> list[Job]:
        """In an order in which they can run."""
        return [job for stage in STAGES for job in self.jobs.get(stage, {}).values()]

    def jobs_for(self, targets: Iterable[str]) -> list[Job]:
        """All that these files rest on, in an order in which they can run."""
        wanted, found = set(targets), []
        for job in reversed(self.all_jobs()):
            if not wanted.isdisjoint(flat(job.outputs)):
                wanted.update(flat(job.inputs), job.after)
                found.append(job)
        return found[::-1]

    def files(self) -> set[str]:
        """All that it writes or waits for."""
        return {path for job in self.all_jobs() for path in [*job.written, job.log, *job.after]}

    def results(self) -> dict[str, str]:
        """The digest of each file with a plain name."""
        jobs = [job for job in self.all_jobs() if STAGES[job.stage].makes_results]
        return {path: job.digest for job in jobs for path in flat(job.outputs)}


def flat(files: Files) -> list[str]:
    return [path for value in files.values() for path in as_list(value)]


def as_list(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def digest(*values: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:20]


def job_key(stage: str, wildcards: Mapping[str, str]) -> str:
    """What tells a stage's jobs apart."""
    if "digest" in wildcards:
        return wildcards["digest"]
    return "/".join(wildcards[name] for name in STAGES[stage].wildcards)


def log_path(stage: str, study: str, wildcards: Mapping[str, str]) -> str:
    """Beside the outputs: a log that depended on the study would differ between studies that share a job."""
    folder = SHARED if STAGES[stage].is_shared else study
    return f"{folder}/logs/{'-'.join([stage, *(wildcards[name] for name in STAGES[stage].wildcards)])}.log"


def plan_path(results: Path, name: str) -> Path:
    """The plan of the study's latest run. Cluster jobs load it, and it says which files are in use."""
    return results / name / "work" / "plan.json"


def load_plan(path: Path) -> Plan | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Plan)
    except (OSError, msgspec.DecodeError):  # without its plan, a study's results count as outdated
        return None


def saved_plans(results: Path) -> list[Plan]:
    """Of all the studies in a results folder, in order of name."""
    plans = map(load_plan, sorted(results.glob(str(plan_path(Path(), "*")))))
    return [plan for plan in plans if plan]
