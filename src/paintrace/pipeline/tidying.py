"""The end of a run: delete what no study uses, so that a removed recording leaves no copy of a face behind."""

from collections.abc import Collection, Iterator
from pathlib import Path

from paintrace.files.storage import destination
from paintrace.pipeline.ledger import Ledger
from paintrace.pipeline.plan import Plan, saved_plans
from paintrace.pipeline.previous import Previous
from paintrace.pipeline.stages import SHARED


def ledger_of(results: Path, study: str) -> Ledger:
    """The study's results, and what it has asked for between the stages. It outlives the study's own folder."""
    return Ledger(results / SHARED / "written" / f"{study}.json", results)


def unused_files(results: Path, plans: Collection[Plan]) -> set[str]:
    return set().union(*(ledger.paths for ledger in _ledgers(results))) - _used(plans)


def tidy(results: Path, study: str) -> None:
    # Ledgers first and plans second, since a study that starts meanwhile saves its plan before its ledger.
    ledgers = _ledgers(results)
    plans = {plan.name: plan for plan in saved_plans(results)}
    if study not in plans:
        return
    previous = Previous(results, study)
    if previous.is_replaced(plans[study]):
        previous.remove()
    used = _used(plans.values())
    for ledger in ledgers:
        owner = ledger.file.stem
        unused = ledger.paths - used
        if owner != study:  # its own folder is for its own runs to tidy
            unused = {path for path in unused if path.startswith(f"{SHARED}/") or not (results / owner).exists()}
        for partial, name in partial_files(results, ledger.paths):
            if name in unused or (owner == study and (results / name).exists()):
                partial.unlink(missing_ok=True)
        ledger.delete(unused)


def partial_files(results: Path, files: Collection[str]) -> Iterator[tuple[Path, str]]:
    """What killed or running jobs have written of these files, each with the name that it was to get."""
    for folder in {name.rpartition("/")[0] for name in files}:
        for path in (results / folder).glob(".*"):
            name = f"{folder}/{destination(path).name}"
            if name in files and destination(path) != path:
                yield path, name


def _ledgers(results: Path) -> list[Ledger]:
    return [Ledger(file, results) for file in sorted(ledger_of(results, "").file.parent.glob("[!.]*.json"))]


def _used(plans: Collection[Plan]) -> set[str]:
    return set().union(*(plan.files() for plan in plans))
