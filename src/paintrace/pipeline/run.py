"""One run of a study: its plan, set against what the results folder already holds. Nothing is changed here."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from paintrace.pipeline.build import build_plan
from paintrace.pipeline.ledger import is_inside
from paintrace.pipeline.ownership import require_owner
from paintrace.pipeline.plan import Files, Job, Plan, flat, job_key, plan_path, saved_plans
from paintrace.pipeline.planner import Planner
from paintrace.pipeline.previous import Previous
from paintrace.pipeline.stages import STAGES
from paintrace.pipeline.starting import Start, started_mark
from paintrace.pipeline.tidying import ledger_of, unused_files
from paintrace.study.settings import Study


@dataclass(frozen=True)
class Run:
    planner: Planner
    start: Start
    is_due: bool  # whether a whole run has anything to make, put aside or delete


def plan_run(study: Study, results: Path, study_file: Path | None = None, environment: str = "") -> Run:
    """It reuses whatever this or another study has left under `results`."""
    require_owner(results / study.name, study_file)
    earlier = sorted(saved_plans(results), key=lambda plan: plan.name != study.name)  # its own first
    saved = next((plan for plan in earlier if plan.name == study.name), None)
    planner = build_plan(study, [group for plan in earlier for group in plan.groups], environment)
    plan, token = planner.plan, secrets.token_hex(10)

    inherited = [] if saved else _outputs_of_unreadable_plan(results, study.name)
    outdated = _outdated_results(results, plan, saved, inherited)
    unfinished = {job.digest for job in plan.all_jobs() if not _is_finished(job, results, outdated)}
    _set_waits(plan, earlier, unfinished, started_mark(token), results)
    is_due = (
        bool(outdated or Previous(results, plan.name) or unused_files(results, earlier))
        or saved is None
        or [job.digest for job in saved.all_jobs()] != [job.digest for job in plan.all_jobs()]
        or not all((results / path).exists() for path in plan.targets)
    )
    written = sorted(saved.files()) if saved else inherited
    owner = str(study_file) if study_file else None
    return Run(planner, Start(token, plan, owner, sorted(outdated), written), is_due)


def _outdated_results(results: Path, plan: Plan, saved: Plan | None, inherited: list[str]) -> set[str]:
    """Without a saved plan nothing vouches for any result."""
    planned = plan.results()
    if saved:
        known = saved.results()
        candidates = {path for path in known.keys() | planned.keys() if known.get(path) != planned.get(path)}
        if previous := Previous(results, plan.name):
            candidates |= previous.put_back(saved)
    else:
        single = [stage for stage in STAGES.values() if not stage.wildcards]
        possible = {pattern.format(study=plan.name) for stage in single for pattern in stage.outputs.values()}
        written = ledger_of(results, plan.name).paths.union(inherited)
        candidates = planned.keys() | possible | {path for path in written if _is_result(path, plan.name)}
    return {path for path in candidates if (results / path).is_file()}


def _is_result(path: str, study: str) -> bool:
    return path.startswith(f"{study}/") and not path.startswith((f"{study}/work/", f"{study}/logs/"))


def _is_finished(job: Job, results: Path, outdated: set[str]) -> bool:
    return all(path not in outdated and (results / path).exists() for path in job.written)


def _set_waits(plan: Plan, earlier: list[Plan], unfinished: set[str], started: str, results: Path) -> None:
    """Unfinished jobs wait for this run's start. As that mark is new, Snakemake runs them even if outputs exist.

    A finished job keeps the marks that it last waited for, since Snakemake reruns a job whose list of inputs changed.
    """
    for job in plan.all_jobs():
        if job.digest in unfinished:
            job.after = [*job.after, started]
            continue
        twins = (other.jobs.get(job.stage, {}).get(job_key(job.stage, job.wildcards)) for other in earlier)
        waited_for = next((twin.after for twin in twins if twin and twin.digest == job.digest), [])
        job.after = [path for path in waited_for if (results / path).exists()]


class _Outputs(Struct):
    outputs: Files


class _PlanOfOutputs(Struct):
    jobs: dict[str, dict[str, _Outputs]]


def _outputs_of_unreadable_plan(results: Path, study: str) -> list[str]:
    """Another version's plan may have other fields, but the faces in its files must not stay for ever."""
    with suppress(OSError, msgspec.DecodeError):
        plan = msgspec.json.decode(plan_path(results, study).read_bytes(), type=_PlanOfOutputs)
        paths = [path for jobs in plan.jobs.values() for job in jobs.values() for path in flat(job.outputs)]
        return list(filter(is_inside, paths))
    return []
