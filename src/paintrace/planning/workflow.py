"""The plan as the rules ask for it: input functions, params and resources, by stage."""

import math
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from paintrace.errors import InputError
from paintrace.planning import store
from paintrace.planning.demo import demo_file, demo_study
from paintrace.planning.plan import Files, Job, Plan
from paintrace.stages import STAGES
from paintrace.study import Study, load_study

RESULTS = "<results>"  # a Snakemake path variable, which an importing workflow can move
SLOWER_MACHINE = 6  # times the estimate that a cluster job may take


class _QuotedPath(str):
    """Snakemake puts sys.executable into a shell command unquoted, which breaks on a space."""

    def __format__(self, spec: str) -> str:
        return shlex.quote(str.__str__(self))


def _quote_python(submits: bool) -> None:
    """A process that submits jobs joins the path to their commands unformatted, so there it must hold the quotes."""
    if shlex.quote(sys.executable) != sys.executable and Path(sys.executable).exists():
        sys.executable = shlex.quote(sys.executable) if submits else _QuotedPath(sys.executable)


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"paintrace: {error}")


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
        self.workflow = workflow
        self.results = Path(workflow.modifier.path_modifier.modify(workflow.pathvars.apply(RESULTS), "output"))
        with _errors_as_messages():
            study = _study(workflow, config, self.results)
            main = workflow.is_main_process
            self.plan = store.plan_study(study, self.results) if main else _saved_plan(self.results, study.name)
        if main:
            workflow._build_dag = partial(self._build_dag, workflow._build_dag)
        workflow.execute = partial(self._execute, workflow.execute)

    def _build_dag(self, build: Callable) -> None:
        """Snakemake alone takes old results for current once its own records in .snakemake are gone."""
        self.workflow.dag.forcefiles.update(map(str, store.outdated_results(self.plan, self.results)))
        build()

    def _execute(self, execute: Callable, executor_plugin: Any, **settings: Any) -> None:
        """Around Snakemake's run, because it ignores a module's `onstart` and `onsuccess`.

        Commands that run no job (--unlock, --dag, --report, ...) never get here, and so change nothing of ours.
        """
        workflow, executor = self.workflow, executor_plugin.common_settings
        _quote_python(submits=executor.non_local_exec)
        if executor.dryrun_exec or executor.touch_exec or not workflow.is_main_process:
            execute(executor_plugin=executor_plugin, **settings)
            return
        gpus = max(job.cost.gpus for job in self.plan.all_jobs())
        if gpus and executor.local_exec and "gpu" not in workflow.global_resources:
            workflow.register_resource("gpu", gpus)  # one such job at a time
        if workflow.execution_settings.no_hooks:
            self._save_plan()
        else:  # once Snakemake holds its lock, so that a second run cannot replace the plan of the first
            workflow._onstart = partial(self._start, workflow._onstart)
        execute(executor_plugin=executor_plugin, **settings)
        with _errors_as_messages():
            store.remove_partial(_outputs(workflow.dag.finished_jobs))  # of attempts that the cluster killed
            store.remove_unused(self.plan, self.results)

    def _start(self, onstart: Callable, log: Any) -> None:
        store.remove_partial(_outputs(self.workflow.dag.needrun_jobs()))
        self._save_plan()
        onstart(log)

    def _save_plan(self) -> None:
        with _errors_as_messages():
            store.save_plan(self.plan, self.results)

    @property
    def targets(self) -> list[str]:
        return [f"{RESULTS}/{path}" for path in self.plan.targets]

    def finish(self) -> None:
        if (report := self.results / self.plan.name / "report.html").exists():
            print(f"\nThe report is {report}", file=sys.stderr)

    def _job(self, stage: str, wildcards: Any) -> Job:
        return self.plan.jobs[stage][wildcards.get("key", "")]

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
        return f"{RESULTS}/{store.log_path(stage, self.plan.name)}"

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

        def gpu(wildcards: Any) -> int | None:
            return self._job(stage, wildcards).cost.gpus or None

        return {"mem_mb": mem_mb, "runtime": runtime, "gpu": gpu}


def _outputs(jobs: Iterable[Any]) -> list[Path]:
    return [Path(path) for job in jobs for path in job.output]


def _placed(files: Any) -> Any:
    if isinstance(files, dict):
        return {name: _placed(value) for name, value in files.items()}
    return f"{RESULTS}/{files}" if isinstance(files, str) else list(map(_placed, files))
