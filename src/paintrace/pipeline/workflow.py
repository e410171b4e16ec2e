"""The plan as the rules ask for it: input functions, params and resources, by stage."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paintrace.errors import InputError
from paintrace.pipeline import store
from paintrace.pipeline.demo import demo_file, demo_study
from paintrace.pipeline.hooks import Hooks, errors_as_messages
from paintrace.pipeline.plan import Files, Job, Plan
from paintrace.pipeline.stages import STAGES
from paintrace.study.loading import load_study
from paintrace.study.settings import Study

RESULTS = "<results>"  # a Snakemake path variable, which an importing workflow can move
SLOWER_MACHINE = 6  # times the estimate that a cluster job may take


def _study(workflow: Any, config: dict, results: Path) -> Study:
    """From the files themselves: Snakemake's merged config has lost their folders, and read `007` as 7."""
    if not workflow.modifier.is_main_snakefile():
        settings = {key: value for key, value in config.items() if key not in ("study", "pathvars")}
        return load_study([config["study"]] if "study" in config else [], settings)
    files, overrides = list(workflow.config_settings.configfiles), dict(workflow.config_settings.config)
    is_demo = all(Path(file).resolve() == demo_file().resolve() for file in files)
    if is_demo and "path" not in overrides.get("dataset", {}):
        return demo_study(results, overrides)
    return load_study(files, overrides)


def _saved_plan(results: Path, name: str) -> Plan:
    if plan := store.load_plan(store.plan_path(results, name)):
        return plan
    raise InputError(f"Cannot read {store.plan_path(results, name)}. Work in a folder that every node can see.")


class Flow:
    def __init__(self, workflow: Any, config: dict) -> None:
        """Only the main process lists the data. Cluster jobs load the plan that it saved."""
        self.results = Path(workflow.modifier.path_modifier.modify(workflow.pathvars.apply(RESULTS), "output"))
        with errors_as_messages():
            study = _study(workflow, config, self.results)
            main = workflow.is_main_process
            self.plan = store.plan_study(study, self.results) if main else _saved_plan(self.results, study.name)
        Hooks(workflow, self.plan, self.results).install(private_report=study.show_faces)

    @property
    def targets(self) -> list[str]:
        return [f"{RESULTS}/{path}" for path in self.plan.targets]

    def finish(self) -> None:
        if (report := self.results / self.plan.name / "report.html").exists():
            print(f"\nThe report is {report}", file=sys.stderr)

    def _job(self, stage: str, wildcards: Any) -> Job:
        return self.plan.jobs[stage][wildcards.get("key", "")]

    def inputs(self, stage: str) -> Callable:
        return lambda wildcards: _placed(self._job(stage, wildcards).inputs)

    def outputs(self, stage: str) -> Files:
        """The wildcard `key` takes only this plan's keys, so that shared files of other studies match no rule.

        `wildcard_constraints` would add the long list to the log too, and Snakemake scans it for every job.
        """
        jobs = self.plan.jobs.get(stage, {})
        if "" in jobs:
            return _placed(jobs[""].outputs)
        key = "{key," + ("|".join(map(re.escape, jobs)) or "(?!)") + "}"
        patterns = STAGES[stage].outputs
        return _placed({name: pattern.format(name=self.plan.name, key=key) for name, pattern in patterns.items()})

    def log(self, stage: str) -> str:
        return f"{RESULTS}/{store.log_path(stage, self.plan.name)}"

    def param(self, stage: str) -> Callable:
        return lambda wildcards: self._job(stage, wildcards).param

    def threads(self, stage: str) -> Callable:
        return lambda wildcards: self._job(stage, wildcards).needs.threads

    def resources(self, stage: str) -> dict[str, Callable]:
        """Memory and run time follow the job's size, and double with each retry."""

        def mem_mb(wildcards: Any, input: Any, attempt: int) -> int:
            needs = self._job(stage, wildcards).needs
            inputs = needs.per_input_megabyte * input.size_mb if needs.per_input_megabyte else 0
            return math.ceil((1.25 * needs.megabytes + inputs) * 2 ** (attempt - 1))

        def runtime(wildcards: Any, threads: int, attempt: int) -> int:
            return math.ceil(
                (5 + SLOWER_MACHINE * self._job(stage, wildcards).needs.seconds / threads / 60) * 2 ** (attempt - 1)
            )

        def gpu(wildcards: Any) -> int | None:
            return self._job(stage, wildcards).needs.gpus or None

        return {"mem_mb": mem_mb, "runtime": runtime, "gpu": gpu}


def _placed(files: Any) -> Any:
    if isinstance(files, dict):
        return {name: _placed(value) for name, value in files.items()}
    return f"{RESULTS}/{files}" if isinstance(files, str) else list(map(_placed, files))
