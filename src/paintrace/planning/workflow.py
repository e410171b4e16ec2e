"""The plan as the rules ask for it: input functions, params and resources, by stage."""

import math
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paintrace.errors import InputError
from paintrace.planning.demo import demo_file, demo_study
from paintrace.planning.plan import Files, Job, Plan
from paintrace.planning.store import load_plan, plan_path, plan_study, remove_unused, save_plan
from paintrace.stages import SHARED, STAGES
from paintrace.study import Study, load_study

RESULTS = "<results>"  # a Snakemake path variable, which an importing workflow can move
SLOWER_MACHINE = 6  # times the estimate that a cluster job may take


class _QuotedPath(str):
    """Snakemake puts sys.executable into a shell command unquoted, which breaks on a space."""

    def __format__(self, spec: str) -> str:
        return shlex.quote(str.__str__(self))


def _study(workflow: Any, config: dict, results: Path) -> Study:
    """From the files themselves: Snakemake's merged config has lost their folders, and read `007` as 7."""
    if not workflow.modifier.is_main_snakefile():
        settings = {key: value for key, value in config.items() if key not in ("study", "pathvars")}
        return load_study([config["study"]] if "study" in config else [], settings)
    files, overrides = list(workflow.config_settings.configfiles), dict(workflow.config_settings.config)
    if [Path(file).resolve() for file in files] in (
        [],
        [demo_file().resolve()],
    ) and "path" not in overrides.get("dataset", {}):
        return demo_study(results, overrides)
    return load_study(files, overrides)


class Flow:
    def __init__(self, workflow: Any, config: dict) -> None:
        """Only the main process lists the data. Cluster jobs load the plan that it saved."""
        self.results = Path(workflow.modifier.path_modifier.modify(workflow.pathvars.apply(RESULTS), "output"))
        if shlex.quote(sys.executable) != sys.executable:
            sys.executable = _QuotedPath(sys.executable)
        try:
            study = _study(workflow, config, self.results)
            saved = None if workflow.is_main_process else load_plan(plan_path(self.results, study.name))
            self.plan: Plan = saved or plan_study(study, self.results)
            if workflow.is_main_process and not workflow.output_settings.dryrun:
                save_plan(self.plan, self.results)
                (self.results / SHARED).mkdir(0o700, exist_ok=True)
        except (InputError, OSError) as error:
            sys.exit(f"paintrace: {error}")

    @property
    def targets(self) -> list[str]:
        return [f"{RESULTS}/{path}" for path in self.plan.targets]

    def finish(self) -> None:
        remove_unused(self.plan, self.results)
        print(f"\nThe report is {self.results / self.plan.name / 'report.html'}", file=sys.stderr)

    def _job(self, stage: str, wildcards: Any) -> Job:
        return self.plan.jobs[stage][wildcards.get("key", "")]

    def has(self, stage: str) -> bool:
        return stage in self.plan.jobs

    def keys(self, stage: str) -> str:
        """A pattern for the wildcard `key`. Shared files of other studies match no rule of this one."""
        return "|".join(map(re.escape, self.plan.jobs.get(stage, {}))) or "(?!)"

    def inputs(self, stage: str) -> Callable:
        return lambda wildcards: _placed(self._job(stage, wildcards).inputs)

    def outputs(self, stage: str) -> Files:
        if "" in self.plan.jobs.get(stage, {}):
            return _placed(self.plan.jobs[stage][""].outputs)
        return _placed({name: path.replace("{name}", self.plan.name) for name, path in STAGES[stage].outputs.items()})

    def log(self, stage: str) -> str:
        """Beside the outputs: a log that depended on the study would differ between studies that share a job."""
        pattern = next(iter(STAGES[stage].outputs.values()), "")
        folder = SHARED if pattern.startswith(SHARED) else self.plan.name
        return f"{RESULTS}/{folder}/logs/{stage}{'-{key}' if '{key}' in pattern else ''}.log"

    def param(self, stage: str) -> Callable:
        return lambda wildcards: self._job(stage, wildcards).param

    def threads(self, stage: str) -> Callable:
        return lambda wildcards: self._job(stage, wildcards).cost.threads

    def resources(self, stage: str) -> dict[str, Callable]:
        """Memory and run time follow the job's size, and double with each retry."""

        def mem_mb(wildcards: Any, input: Any, attempt: int) -> int:
            cost = self._job(stage, wildcards).cost
            inputs = cost.per_input_megabyte * input.size_mb if cost.per_input_megabyte else 0
            return math.ceil((1.25 * cost.megabytes + inputs) * 2 ** (attempt - 1))

        def runtime(wildcards: Any, threads: int, attempt: int) -> int:
            return math.ceil(
                (5 + SLOWER_MACHINE * self._job(stage, wildcards).cost.seconds / threads / 60) * 2 ** (attempt - 1)
            )

        return {"mem_mb": mem_mb, "runtime": runtime}


def _placed(files: Any) -> Any:
    if isinstance(files, dict):
        return {name: _placed(value) for name, value in files.items()}
    return f"{RESULTS}/{files}" if isinstance(files, str) else list(map(_placed, files))
