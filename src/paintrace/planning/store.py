"""Saved plans: what cluster jobs load, what keeps groups stable, and what says which files are still in use."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from paintrace.planning.build import build_plan
from paintrace.planning.plan import Plan, flat
from paintrace.stages import SHARED
from paintrace.storage import write_text
from paintrace.study import Study


def plan_path(results: Path, name: str) -> Path:
    return results / name / "work" / "plan.json"


def load_plan(path: Path) -> Plan | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Plan)
    except (OSError, msgspec.DecodeError):  # a plan only saves work, so one that is lost is made anew
        return None


def saved_plans(results: Path) -> Iterator[Plan]:
    return filter(None, map(load_plan, sorted(results.glob(str(plan_path(Path(), "*"))))))


def plan_study(study: Study, results: Path) -> Plan:
    """A plan that reuses whatever this or another study has left under `results`."""
    earlier = sorted(saved_plans(results), key=lambda plan: plan.name != study.name)
    plan = build_plan(study, [group for each in earlier for group in each.groups])
    # Snakemake reruns a job whose list of inputs changed. So a finished job keeps the check it waited for.
    for each in reversed(earlier):
        for stage, jobs in each.jobs.items():
            for key in jobs.keys() & plan.jobs.get(stage, {}).keys() - {""}:
                old, new = jobs[key], plan.jobs[stage][key]
                if "checked" in old.inputs and all(
                    (results / p).exists() for p in [old.inputs["checked"], *flat(new.outputs)]
                ):  # type: ignore[operator]
                    new.inputs = new.inputs | {"checked": old.inputs["checked"]}
    return plan


def save_plan(plan: Plan, results: Path) -> None:
    """Also removes the results that the study no longer gives, so that none is taken for current."""
    path = plan_path(results, plan.name)
    old = load_plan(path)
    if old != plan:
        for stale in old.files() - plan.files() if old else ():
            if stale.startswith(f"{plan.name}/") and not stale.startswith(f"{plan.name}/work/") and ".." not in stale:
                (results / stale).unlink(missing_ok=True)
        write_text(path, msgspec.json.encode(plan).decode(), private=True)


def remove_unused(plan: Plan, results: Path) -> None:
    """Delete what no study uses any more, so that a removed recording leaves no copy of a face behind."""
    used = plan.files().union(*(each.files() for each in saved_plans(results)))
    for path in [*(results / SHARED).glob("*/*"), *(results / plan.name / "work").glob("*/*")]:
        if path.name.startswith(".partial-"):  # of a job that was killed, unless another study is writing it
            if all(
                (path.parent / part.name).exists() or _unused(path.parent / part.name, results, used)
                for part in path.iterdir()
            ):
                shutil.rmtree(path, ignore_errors=True)
        elif path.is_file() and _unused(path, results, used):
            path.unlink()


def _unused(path: Path, results: Path, used: set[str]) -> bool:
    return path.relative_to(results).as_posix() not in used
