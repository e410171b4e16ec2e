"""The start of a run: put outdated results aside and save the plan, before any other job."""

from pathlib import Path

import msgspec
from msgspec import Struct

from paintrace.files.storage import write_text
from paintrace.pipeline.ownership import record_owner
from paintrace.pipeline.plan import Plan, flat, plan_path, saved_plans
from paintrace.pipeline.previous import Previous
from paintrace.pipeline.stages import SHARED
from paintrace.pipeline.tidying import ledger_of, partial_files


class Start(Struct, frozen=True):
    """What the first job is told."""

    token: str  # names the marks that this run's first and last jobs leave
    plan: Plan
    study_file: str | None
    outdated: list[str]  # results that are present, and that this plan makes differently or not at all
    inherited: list[str]  # what the study's last plan wrote


def started_mark(token: str) -> str:
    return f"{SHARED}/started/{token}"


def load_start(path: str | Path) -> Start:
    return msgspec.json.decode(Path(path).read_bytes(), type=Start)


def start_run(start: Start, results: Path) -> str:
    """Gives what the user should be told, if anything. It may be repeated after a kill."""
    plan, ledger = start.plan, ledger_of(results, start.plan.name)
    if not ledger.file.parent.exists():
        (results / SHARED).mkdir(parents=True, exist_ok=True)
        (results / SHARED).chmod(0o700)
    record_owner(results / plan.name, Path(start.study_file) if start.study_file else None)
    _remove_partial_files(results, plan, ledger.paths)
    ledger.add(start.inherited)

    previous = Previous(results, plan.name)
    outdated = [results / path for path in start.outdated if (results / path).is_file()]
    previous.take_in(outdated)
    for job in plan.all_jobs():
        if not set(start.outdated).isdisjoint(flat(job.outputs)):
            (results / job.log).unlink(missing_ok=True)
    write_text(plan_path(results, plan.name), msgspec.json.encode(plan).decode(), private=True)
    ledger.add([*plan.files(), started_mark(start.token)])
    if not outdated:
        return ""
    return f"Moved the outdated results to {previous.folder}, where they stay until a run has replaced them all."


def _remove_partial_files(results: Path, plan: Plan, written: set[str]) -> None:
    """Now rather than at the end, as they may be what fills the disk. Another study may be writing its own."""
    own = written | {plan_path(Path(), plan.name).as_posix()}
    own -= set().union(*(other.files() for other in saved_plans(results) if other.name != plan.name))
    for partial, _ in partial_files(results, own):
        partial.unlink(missing_ok=True)
