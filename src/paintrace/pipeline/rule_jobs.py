"""One stage's jobs, as the functions of wildcards that its rule asks for."""

import math
import os
import sys
from collections.abc import Callable
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from paintrace.pipeline.adapter import RESULTS, ancient
from paintrace.pipeline.job import MESSAGE_START
from paintrace.pipeline.plan import Job, as_list, job_key
from paintrace.pipeline.starting import started_mark

if TYPE_CHECKING:
    from paintrace.pipeline.flow import Flow

SLOWER_MACHINE = 6  # times the estimate that a cluster job may take
_SPARE_MINUTES, _SPARE_MEGABYTES = 5, 300
_MOST_LISTED = 4


def placed(paths: str | list[str]) -> str | list[str]:
    return f"{RESULTS}/{paths}" if isinstance(paths, str) else [f"{RESULTS}/{path}" for path in paths]


class RuleJobs:
    def __init__(self, flow: "Flow", stage: str) -> None:
        self._flow, self._stage = flow, stage
        self._jobs = flow.plan.jobs.get(stage, {})

    def input(self, name: str) -> Callable[[Any], Any]:
        """The job's inputs of this name in the plan."""
        return lambda wildcards: self._as_input(placed(self._job(wildcards).inputs.get(name, [])), wildcards)

    def file(self, path: str) -> Callable[[Any], Any]:
        """An input whose path the rule can spell out."""
        return lambda wildcards: self._as_input(path, wildcards)

    def after(self, wildcards: Any) -> Any:
        """What the job only waits for: the start of the run, and the check."""
        paths = placed(self._job(wildcards).after)
        return ancient(paths) if self._is_finished(wildcards) else paths

    def _as_input(self, paths: str | list[str], wildcards: Any) -> Any:
        """A finished job's inputs are `ancient`: digests say what is outdated, and a copied folder may have any times.

        When Snakemake forces a job, as after Ctrl-C or for `--forcerun`, it looks no further than an ancient input.
        """
        return ancient(paths) if self._is_finished(wildcards) and not self._flow.host.forces_rules else paths

    def _is_finished(self, wildcards: Any) -> bool:
        return started_mark(self._flow.token) not in self._job(wildcards).after

    def outputs(self, name: str) -> list[str]:
        """Of a rule whose one job makes a list of files."""
        return [f"{RESULTS}/{path}" for job in self._jobs.values() for path in as_list(job.outputs[name])]

    def digests(self) -> str:
        """A wildcard constraint. Marks of earlier runs then count as plain files, which no rule makes."""
        return "|".join(self._jobs) or "(?!)"

    def settings(self, wildcards: Any, input: Any) -> str:
        """Naming `input` keeps Snakemake from recording this param, which may hold paths and labels."""
        return self._job(wildcards).settings

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).needs.threads

    def priority(self, wildcards: Any) -> int:
        return self._job(wildcards).priority

    @property
    def resources(self) -> dict[str, Callable]:
        """Memory and run time follow the job's size, and double with each retry."""
        return {"mem_mb": self._mem_mb, "runtime": self._runtime, "gpu": self._gpu, "turns": self._turns}

    def _mem_mb(self, wildcards: Any, input: Any, attempt: int) -> int:
        needs = self._flow.needs_of(self._job(wildcards))
        sized = filter(os.path.isfile, input) if needs.per_input_megabyte else ()  # all exist once the job is due
        for_inputs = needs.per_input_megabyte * sum(map(os.path.getsize, sized)) / 1e6
        return math.ceil((_SPARE_MEGABYTES + 1.25 * needs.megabytes + for_inputs) * 2 ** (attempt - 1))

    def _runtime(self, wildcards: Any, threads: int, attempt: int) -> int:
        minutes = self._flow.needs_of(self._job(wildcards)).seconds / threads / 60
        return math.ceil((_SPARE_MINUTES + SLOWER_MACHINE * minutes) * 2 ** (attempt - 1))

    def _gpu(self, wildcards: Any) -> int | None:
        return self._job(wildcards).needs.gpus or None

    def _turns(self, wildcards: Any) -> int | None:
        """The jobs of a cluster's group run in turn. With one turn to share, Snakemake adds up their times."""
        return 1 if self._flow.host.submits_jobs else None

    def _job(self, wildcards: Any) -> Job:
        key = job_key(self._stage, dict(wildcards.items()))
        if key not in self._jobs:
            sys.exit(MESSAGE_START + self._not_planned(key))
        return self._jobs[key]

    def _not_planned(self, key: str) -> str:
        message = f"The settings of {self._flow.plan.name} give no such file (rule `{self._stage}`). Change them"
        nearest = get_close_matches(key, self._jobs, _MOST_LISTED, cutoff=0)
        if not nearest:
            return f"{message}."
        files = [str(self._flow.host.results / self._jobs[each].written[0]) for each in nearest]
        return "\n  ".join([f"{message}, or ask for one such as:", *files])
