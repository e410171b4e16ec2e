"""Saved plans: what cluster jobs load, what keeps groups stable, and what says which files are still in use."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from paintrace.files.storage import destination, write_text
from paintrace.pipeline.build import build_plan
from paintrace.pipeline.plan import Plan, flat
from paintrace.pipeline.stages import SHARED, STAGES
from paintrace.study.settings import Study


def plan_path(results: Path, name: str) -> Path:
    return results / name / "work" / "plan.json"


def log_path(stage: str, name: str, key: str = "{key}") -> str:
    """Beside the outputs: a log that depended on the study would differ between studies that share a job."""
    pattern = next(iter(STAGES[stage].outputs.values()), "")
    return f"{SHARED if pattern.startswith(SHARED) else name}/logs/{stage}{f'-{key}' * ('{key}' in pattern)}.log"


def load_plan(path: Path) -> Plan | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Plan)
    except (OSError, msgspec.DecodeError):  # a plan only saves work, so one that is lost is made anew
        return None


def saved_plans(results: Path) -> Iterator[Plan]:
    """In the order in which their runs began."""
    paths = sorted(results.glob(str(plan_path(Path(), "*"))), key=lambda path: path.stat().st_mtime_ns)
    return filter(None, map(load_plan, paths))


def plan_study(study: Study, results: Path) -> Plan:
    """A plan that reuses whatever this or another study has left under `results`."""
    earlier = list(saved_plans(results))
    own_first = sorted(earlier, key=lambda plan: (plan.name != study.name, plan.name))
    plan = build_plan(study, [group for each in own_first for group in each.groups])
    # Snakemake reruns a job whose list of inputs changed. So a finished job keeps the check it last waited for.
    for each in earlier:
        for stage, jobs in each.jobs.items():
            for key in jobs.keys() & plan.jobs.get(stage, {}).keys() - {""}:
                checked, new = jobs[key].inputs.get("checked"), plan.jobs[stage][key]
                if isinstance(checked, str) and all((results / p).exists() for p in [checked, *flat(new.outputs)]):
                    new.inputs = new.inputs | {"checked": checked}
    return plan


def outdated_results(plan: Plan, results: Path) -> set[Path]:
    """The study's results that this plan would make differently from the saved one, or no longer makes."""
    old = load_plan(plan_path(results, plan.name)) or plan
    outdated: set[str] = set()
    for stage in STAGES:
        for key, job in old.jobs.get(stage, {}).items():
            new = plan.jobs.get(stage, {}).get(key)
            if new is None or new.param != job.param or not outdated.isdisjoint(flat(new.inputs)):
                outdated.update(path for path in flat(job.outputs) if _is_result(path, plan.name))
    return {results / path for path in outdated}


def _is_result(path: str, name: str) -> bool:
    """As opposed to the files between the stages, which a digest names."""
    return path.startswith(f"{name}/") and not path.startswith(f"{name}/work/") and ".." not in Path(path).parts


def save_plan(plan: Plan, results: Path) -> None:
    """Also removes outdated results, so that none is taken for current after a failed or partial run."""
    path, outdated = plan_path(results, plan.name), outdated_results(plan, results)
    for result in outdated:
        result.unlink(missing_ok=True)
    remove_partial([path, *outdated])
    write_text(path, msgspec.json.encode(plan).decode(), private=True)
    (results / SHARED).mkdir(0o700, exist_ok=True)


def remove_partial(files: Iterable[Path]) -> None:
    """Delete what killed jobs left of these files, which no job may be writing now."""
    own = set(files)
    for folder in {path.parent for path in own}:
        for path in folder.glob(".*"):
            if path not in own and destination(path) in own:
                path.unlink(missing_ok=True)


def remove_unused(plan: Plan, results: Path) -> None:
    """Delete what no study uses any more, so that a removed recording leaves no copy of a face behind."""
    # Files first and plans second, since a study that starts meanwhile saves its plan before it writes a file.
    patterns = (f"{SHARED}/*/*", f"{plan.name}/work/*/*", f"{plan.name}/logs/*.log")
    present = [path for pattern in patterns for path in results.glob(pattern) if path.is_file()]
    used: set[str] = set()
    for each in [plan, *saved_plans(results)]:
        used |= each.files() | {log_path(stage, each.name, key) for stage, jobs in each.jobs.items() for key in jobs}
    for path in present:
        if destination(path).relative_to(results).as_posix() not in used:
            path.unlink(missing_ok=True)
