"""What happens around Snakemake's own steps: the plan is saved, and stale files are forced or removed."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from paintrace.errors import InputError
from paintrace.pipeline import store
from paintrace.pipeline.plan import Plan


@contextmanager
def errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"paintrace: {error}")


class Hooks:
    def __init__(self, workflow: Any, plan: Plan, results: Path) -> None:
        self.workflow, self.plan, self.results = workflow, plan, results

    def install(self, private_report: bool) -> None:
        workflow = self.workflow
        workflow.execute = partial(self._execute, workflow.execute)
        if workflow.is_main_process:
            workflow._build_dag = partial(self._build_dag, workflow._build_dag)
        if private_report:
            workflow.create_report = partial(_report_privately, workflow.create_report)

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
        gpus = max(job.needs.gpus for job in self.plan.all_jobs())
        if gpus and executor.local_exec and "gpu" not in workflow.global_resources:
            workflow.register_resource("gpu", gpus)  # one such job at a time
        if workflow.execution_settings.no_hooks:
            self._save_plan()
        else:  # once Snakemake holds its lock, so that a second run cannot replace the plan of the first
            workflow._onstart = partial(self._start, workflow._onstart)
        execute(executor_plugin=executor_plugin, **settings)
        with errors_as_messages():
            store.remove_partial(_outputs(workflow.dag.finished_jobs))  # of attempts that the cluster killed
            store.remove_unused(self.plan, self.results)

    def _start(self, onstart: Callable, log: Any) -> None:
        store.remove_partial(_outputs(self.workflow.dag.needrun_jobs()))
        self._save_plan()
        onstart(log)

    def _save_plan(self) -> None:
        with errors_as_messages():
            store.save_plan(self.plan, self.results)


def _outputs(jobs: Iterable[Any]) -> list[Path]:
    return [Path(path) for job in jobs for path in job.output]


def _report_privately(create: Callable, report_settings: Any, **settings: Any) -> None:
    """`snakemake --report` copies the figures, faces and all."""
    if (path := getattr(report_settings, "path", None)) and path.is_file():
        path.chmod(0o600)  # an earlier report is overwritten, and would keep its mode
    umask = os.umask(0o077)
    try:
        create(report_settings=report_settings, **settings)
    finally:
        os.umask(umask)


class _QuotedPath(str):
    """Snakemake puts sys.executable into a shell command unquoted, which breaks on a space."""

    def __format__(self, spec: str) -> str:
        return shlex.quote(str.__str__(self))


def _quote_python(submits: bool) -> None:
    """A process that submits jobs joins the path to their commands unformatted, so there it must hold the quotes."""
    if shlex.quote(sys.executable) != sys.executable and Path(sys.executable).exists():
        sys.executable = shlex.quote(sys.executable) if submits else _QuotedPath(sys.executable)
