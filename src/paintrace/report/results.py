"""A study's result files, each read when it is first asked for."""

from collections.abc import Sequence
from functools import cache, cached_property
from math import log10, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from paintrace.evaluation.cohort import load_roster
from paintrace.evaluation.keys import KEY, Key, Row, key_of
from paintrace.files.csv_files import read_csv
from paintrace.files.storage import PathLike
from paintrace.report.contents import ReportJob
from paintrace.study.checks import is_outside_predictions

if TYPE_CHECKING:
    from paintrace.evaluation.measures import Resampling


def is_missing(value: Any) -> bool:
    return value is None or value != value or value == ""


def estimate(name: str, values: Sequence[float]) -> Row:
    """A value and its interval, under the names that metrics.csv would give them."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


class Results:
    def __init__(
        self, job: ReportJob, cohort: PathLike, files: Sequence[PathLike], trajectories: Sequence[PathLike] = ()
    ) -> None:
        self.study, self.roster, self.trajectories = job.study, load_roster(cohort), trajectories
        self.protocols = [protocol.name for protocol in job.protocols]
        paths = {Path(path).stem: path for path in files}
        self.read = cache(lambda name: read_csv(paths[name]))
        self._groups = cache(lambda name: self.read(name).groupby(KEY, sort=False).indices)
        # Decimals that show an error to a thousandth of the scale.
        self.digits = max(3 - round(log10(self.roster.scale[1] - self.roster.scale[0])), 0)

    def rows(self, name: str, key: Key) -> pd.DataFrame:
        return self.read(name).iloc[self._groups(name).get(key, [])]

    def choices(self, key: Key) -> pd.DataFrame:
        """A row for each fold, and a column for each choice."""
        rows = self.rows("choices", key)
        return rows.pivot(index="fold", columns="choice", values="value")[rows["choice"].unique()]

    def resampling(self, rows: pd.DataFrame) -> "Resampling":
        from paintrace.evaluation.measures import Resampling

        return Resampling.of(rows["subject"], self.study.seed)

    def mean(self, rows: pd.DataFrame, values: Any) -> tuple[float, float, float]:
        """Over the rows, with an interval over their subjects, unless those are too few or too alike to give one."""
        from paintrace.evaluation.measures import LEAST_SUBJECTS

        resampling = self.resampling(rows)
        mean, low, high = resampling.interval(resampling.means(rows, values)[0])
        return (mean, low, high) if len(resampling.subjects) >= LEAST_SUBJECTS and low < high else (mean, nan, nan)

    @cached_property
    def members(self) -> pd.DataFrame:
        columns = ["sequence", "subject", "label", "frames", "external"]
        return pd.DataFrame([[getattr(m, name) for name in columns] for m in self.roster.members], columns=columns)

    @property
    def own_members(self) -> pd.DataFrame:
        """Without those of `test_dataset`."""
        return self.members[~self.members["external"]]

    @cached_property
    def metrics(self) -> dict[Key, Row]:
        return {key_of(row): row for row in self.read("metrics").to_dict("records")}

    def mains(self, protocol: str) -> list[Row]:
        return [row for row in self.metrics.values() if row["protocol"] == protocol and row["role"] == "main"]

    def controls(self, protocol: str, extremes: bool = False) -> list[Row]:
        rows = (row for row in self.metrics.values() if row["protocol"] == protocol and row["role"] == "control")
        return [row for row in rows if row["variant"].endswith("_extremes") == extremes]

    def compared(self, question: str, key: Key) -> Row | None:
        rows = self.rows("comparisons", key).to_dict("records")
        return next((row for row in rows if row["question"] == question), None)

    @property
    def declared(self) -> Key | None:
        """The first of `methods` under the first protocol: the comparison that the study declares in advance."""
        if not self.study.methods:
            return None
        first, mains = self.study.methods[0], self.mains(self.protocols[0])
        if is_outside_predictions(first):
            mains = [row for row in mains if row["method"] == Path(first).name]
        return key_of(mains[0]) if mains else None

    @property
    def fixed(self) -> str:
        """What ends the names of the Gram variants that stand beside the paper's."""
        return "_fixed" if self.study.gram_gak.paper_setting else ""

    def preferring(self, protocol: str) -> str:
        return protocol if protocol in self.protocols else self.protocols[0]

    def suffix_of(self, features: str) -> str:
        return "" if features == self.study.features[0] else f"@{features}"
