"""Outdated results wait in results/NAME/previous/ until a run has replaced them all."""

from contextlib import suppress
from pathlib import Path

from paintrace.pipeline.ledger import Ledger
from paintrace.pipeline.plan import Plan, flat

# What a run made before it failed must not displace the last whole set of results.
_UNFINISHED = "unfinished"


class Previous:
    def __init__(self, results: Path, study: str) -> None:
        self._study_folder = results / study
        self.folder = self._study_folder / "previous"
        self._ledger = Ledger(self.folder / ".written.json", self.folder)

    def __bool__(self) -> bool:
        return bool(self._ledger.paths)

    def put_back(self, plan: Plan) -> set[str]:
        """Results that somebody has moved or copied back from here. They lack the log of a job that made them anew."""
        results = self._study_folder.parent
        unmade = [path for job in plan.all_jobs() if not (results / job.log).exists() for path in flat(job.outputs)]
        return {path for path in unmade if path.removeprefix(f"{plan.name}/") in self._ledger.paths}

    def take_in(self, outdated: list[Path]) -> None:
        places = {}
        for file in outdated:
            name = file.relative_to(self._study_folder).as_posix()
            places[file] = f"{_UNFINISHED}/{name}" if (self.folder / name).exists() else name
        self._ledger.add(places.values())
        for file, place in places.items():
            (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
            file.replace(self.folder / place)

    def is_replaced(self, plan: Plan) -> bool:
        """Whether all that a whole run would replace has been made anew."""
        kept = {f"{plan.name}/{path.removeprefix(f'{_UNFINISHED}/')}" for path in self._ledger.paths}
        # What the study no longer makes has no replacement, and so waits for the whole run.
        awaited = kept if kept <= set(plan.targets) else plan.targets
        return all((self._study_folder.parent / path).exists() for path in awaited)

    def remove(self) -> None:
        self._ledger.delete(self._ledger.paths)
        with suppress(OSError):  # it may hold a user's own file
            self.folder.rmdir()
