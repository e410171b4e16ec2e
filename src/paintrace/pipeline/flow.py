"""The study that a Snakefile runs: its plan, as the rules ask for it."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from paintrace.errors import InputError
from paintrace.pipeline.adapter import RESULTS, Host, ancient, announce
from paintrace.pipeline.choosing import choose_study
from paintrace.pipeline.job import MESSAGE_START
from paintrace.pipeline.ownership import record_owner
from paintrace.pipeline.plan import Job, Needs, Plan, as_list, load_plan, plan_path
from paintrace.pipeline.rule_jobs import RuleJobs
from paintrace.pipeline.run import Run, plan_run
from paintrace.pipeline.tidying import tidy
from paintrace.recordings.stored import load_outcomes
from paintrace.shipped import shipped

_LONG_AGO = 1e9  # seconds since 1970


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"{MESSAGE_START}{error}")


class Flow:
    """`flow["kernel"]` has the jobs of the rule `kernel`."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        """Only the main process lists the data. Cluster jobs load the plan that it saved."""
        self.host = host = Host(workflow)
        self._run: Run | None = None
        self._lengths: dict[str, int] = {}
        with _errors_as_messages():
            self.study, study_file = choose_study(host, config)
            if host.is_main_process:
                environment = shipped("envs/paintrace.yaml").read_text(encoding="utf-8") if host.uses_conda else ""
                self._run = plan_run(self.study, host.results, study_file, environment)
                if not self._run.is_due and not host.is_dry_run:  # no job will note that the study has moved
                    record_owner(host.results / self.study.name, study_file)
            self.plan = self._run.start.plan if self._run else _saved_plan(host.results, self.study.name)
        self.token = self._run.start.token if self._run else "none"
        self._scratch = tempfile.TemporaryDirectory(prefix="paintrace-")
        self.overdue_file = Path(self._scratch.name, "overdue")
        self._rule_jobs = cache(lambda stage: RuleJobs(self, stage))
        host.quote_python()
        host.limit_resource("turns", 1)
        host.limit_resource("gpu", 1)

    def __getitem__(self, stage: str) -> RuleJobs:
        return self._rule_jobs(stage)

    @property
    def targets(self) -> list[str]:
        return [f"{RESULTS}/{path}" for path in self.plan.targets]

    @property
    def is_due(self) -> bool:
        """Whether a whole run has anything to do."""
        return self._run is not None and self._run.is_due

    def start_file(self, wildcards: Any) -> Any:
        """The first job's input. Being newer than `overdue_file`, it makes that job run, unless it is ancient."""
        assert self._run is not None
        path = Path(self._scratch.name, "start.json")
        if not path.exists():
            path.write_bytes(msgspec.json.encode(self._run.start))
            self.overdue_file.touch()
            os.utime(self.overdue_file, (_LONG_AGO, _LONG_AGO))
        return str(path) if self._run.is_due else ancient(str(path))

    # These params hold paths. Naming `input` keeps Snakemake from recording them, and from rerunning jobs after a move.

    def results(self, wildcards: Any, input: Any) -> str:
        return str(self.host.results)

    def python_path(self, wildcards: Any, input: Any) -> list[str]:
        return self.study.python_path

    def needs_of(self, job: Job) -> Needs:
        """By the recordings' real lengths, once they have passed the check."""
        if self._run is None:
            return job.needs
        (check,) = self.plan.jobs["check"].values()
        if not self._lengths and (self.host.results / check.output).exists():
            files = [self.host.results / path for path in as_list(check.inputs["recordings"])]
            for outcomes in load_outcomes([file for file in files if file.exists()]).values():
                self._lengths |= {outcome.sequence: outcome.frames for outcome in outcomes if outcome.frames}
        return self._run.planner.needs_of(job, self._lengths) if self._lengths else job.needs

    def finish(self) -> None:
        """After any run that succeeds, also one that was asked for a single file."""
        if not self.host.is_main_process:
            return
        with _errors_as_messages():
            tidy(self.host.results, self.plan.name)
        report = self.host.results / self.plan.name / "report.html"
        if report.exists():
            announce(f"{MESSAGE_START}The report is {report}")


def _saved_plan(results: Path, name: str) -> Plan:
    if plan := load_plan(plan_path(results, name)):
        return plan
    raise InputError(f"Cannot read {plan_path(results, name)}. Work in a folder that every node can see.")
