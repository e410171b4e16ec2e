"""A study's result files, each read when it is first asked for."""

from collections.abc import Sequence
from functools import cache, cached_property
from math import log10, nan
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from paintrace.evaluation.cohort import load_roster
from paintrace.evaluation.keys import KEY, LEAST_SUBJECTS, Key, Row, key_of, with_interval
from paintrace.evaluation.threshold import threshold_of
from paintrace.files.csv_files import read_csv
from paintrace.files.storage import PathLike
from paintrace.methods.controls.report import CONTROLS
from paintrace.report.contents import ReportJob
from paintrace.report.phrases import listed, number
from paintrace.study.checks import is_outside_predictions

if TYPE_CHECKING:
    from paintrace.evaluation.resampling import Resampling


def is_missing(value: object) -> bool:
    return value == "" or bool(pd.isna(value))


def quoted(row: Row, name: str, style: str) -> str:
    """A value and its interval, for a sentence."""
    value, low, high = (number(row[column], style) for column in with_interval(name))
    return value if is_missing(row[f"{name}_low"]) else f"{value} (95% interval {low} to {high})"


class Results:
    """What every table, figure and sentence of the report is made from.

    Parameters
    ----------
    job : ReportJob
    cohort : path
        The roster of scored recordings.
    files : sequence of path
        Result files, each known by its stem.
    trajectories : sequence of path
        The subjects' faces, for the figures that draw one.
    """

    def __init__(
        self, job: ReportJob, cohort: PathLike, files: Sequence[PathLike], trajectories: Sequence[PathLike] = ()
    ) -> None:
        self.study, self.roster, self.trajectories = job.study, load_roster(cohort), trajectories
        self.protocols = [protocol.name for protocol in job.protocols]
        self.paths = {Path(path).stem: path for path in files}
        self.read = cache(lambda name: read_csv(self.paths[name]))
        self._groups = cache(lambda name: self.read(name).groupby(KEY, sort=False).indices)
        self.threshold, self.two_valued = threshold_of(self.roster)
        low, high = self.roster.scale
        self.label = self.roster.label_name
        self.scale = f"{number(low, 'g')} to {number(high, 'g')}"
        self.unit = f"points of {self.scale}"
        decimals = max(3 - round(log10(high - low)), 0)  # that show an error to a thousandth of the scale
        self.style = f".{decimals}f"
        self.gain_style = f".{max(decimals, 2)}f"  # for a column that may mix gains in MAE and in AUC

    def rows(self, name: str, key: Key) -> pd.DataFrame:
        """The rows of one method, variant and protocol in a result file."""
        return self.read(name).iloc[self._groups(name).get(key, [])]

    def predictions(self, row: Row) -> pd.DataFrame:
        """Those behind a row of metrics.csv, with each one's absolute `error`."""
        rows = self.rows("predictions", key_of(row))
        return rows.assign(error=(rows["prediction"] - rows["label"]).abs())

    def choices(self, key: Key) -> pd.DataFrame:
        """A row for each fold, and a column for each choice."""
        rows = self.rows("choices", key)
        return rows.pivot(index="fold", columns="choice", values="value")[rows["choice"].unique()]

    def resampling(self, rows: pd.DataFrame) -> "Resampling":
        from paintrace.evaluation.resampling import Resampling

        return Resampling.of(rows["subject"], self.study.seed)

    def mean(self, rows: pd.DataFrame, values: pd.Series | np.ndarray) -> tuple[float, float, float]:
        """Over the rows, with an interval over their subjects, unless those are too few or too alike to give one."""
        resampling = self.resampling(rows)
        mean, low, high = resampling.interval(resampling.means(rows, values)[0])
        return (mean, low, high) if len(resampling.subjects) >= LEAST_SUBJECTS and low < high else (mean, nan, nan)

    @cached_property
    def members(self) -> pd.DataFrame:
        """A row for each scored recording."""
        columns = ["sequence", "subject", "label", "frames", "external"]
        return pd.DataFrame([[getattr(m, name) for name in columns] for m in self.roster.members], columns=columns)

    @property
    def own_members(self) -> pd.DataFrame:
        """Without those of `test_dataset`."""
        return self.members[~self.members["external"]]

    @property
    def classes(self) -> tuple[str, str]:
        """What the labels up to the threshold, and those above it, are called."""
        if self.two_valued:
            labels = self.members["label"]
            return f"{self.label} = {number(labels.min(), 'g')}", f"{self.label} = {number(labels.max(), 'g')}"
        threshold = number(self.threshold, "g")
        return f"{self.label} up to {threshold}", f"{self.label} above {threshold}"

    @cached_property
    def metrics(self) -> dict[Key, Row]:
        return {key_of(row): row for row in self.read("metrics").to_dict("records")}

    def mains(self, protocol: str) -> list[Row]:
        """Each method's main variant, in the study's order."""
        return [row for row in self.metrics.values() if row["protocol"] == protocol and row["role"] == "main"]

    def controls(self, protocol: str, extremes: bool = False) -> list[Row]:
        """Those without the face come first."""
        rows = (row for row in self.metrics.values() if row["protocol"] == protocol and row["role"] == "control")
        wanted = [row for row in rows if row["variant"].endswith("_extremes") == extremes]
        return sorted(wanted, key=lambda row: row["uses_face"])

    def best_control(self, protocol: str, uses_face: bool) -> Row:
        """The one with the least MAE, of those with the face or those without."""
        return min((row for row in self.controls(protocol) if row["uses_face"] == uses_face), key=lambda r: r["mae"])

    def estimates(self, protocol: str) -> list[Row]:
        """The methods that estimate the label; if none does, the best simple use of the face."""
        rows = [row for row in self.mains(protocol) if not is_missing(row["mae"])]
        return rows or [self.best_control(protocol, uses_face=True)]

    def uses(self, control: Row) -> str:
        """What a control does, as the predicate of a sentence."""
        covariates = listed(f"“{name}”" for name in self.roster.covariates or [""])
        return CONTROLS[control["method"]].uses.format(covariates=covariates)

    @cached_property
    def comparisons(self) -> dict[tuple[str, Key], Row]:
        """By question and key."""
        return {(row["question"], key_of(row)): row for row in self.read("comparisons").to_dict("records")}

    def rival(self, comparison: Row) -> Row:
        """The row of metrics.csv that a comparison is against."""
        return self.metrics[comparison["against_method"], comparison["against_variant"], comparison["protocol"]]

    def style_of(self, measure: str) -> str:
        return self.style if measure == "mae" else ".3f"

    @property
    def primary(self) -> Key | None:
        """The first of `methods` under the first protocol, if it has predictions there."""
        if not self.study.methods:
            return None
        first, mains = self.study.methods[0], self.mains(self.protocols[0])
        if is_outside_predictions(first):
            mains = [row for row in mains if row["method"] == Path(first).name]
        return key_of(mains[0]) if mains else None

    def preferring(self, protocol: str) -> str:
        return protocol if protocol in self.protocols else self.protocols[0]

    def suffix_of(self, features: str) -> str:
        """What ends the names of the variants that use these features."""
        return "" if features == self.study.features[0] else f"@{features}"
