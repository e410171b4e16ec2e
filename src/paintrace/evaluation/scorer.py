"""Measures for any rows of one study's predictions."""

from typing import Any

import numpy as np
import pandas as pd

from paintrace.cohort import Roll
from paintrace.evaluation import measures
from paintrace.evaluation.measures import Resampling

KEY = ["method", "variant", "protocol"]
ERRORS = {"mae": measures.mae, "rmse": measures.rmse, "icc": measures.icc}
Row = dict[str, Any]


class Scorer:
    def __init__(self, roll: Roll, predictions: pd.DataFrame, variants: pd.DataFrame, seed: int) -> None:
        self.roll, self.seed = roll, seed
        self.variants = {(row["method"], row["variant"]): row for row in variants.to_dict("records")}
        self.groups: dict[Any, pd.DataFrame] = dict(list(predictions.groupby(KEY, sort=False)))
        labels = np.unique([member.label for member in roll.members])
        self.two_valued = len(labels) == 2
        self.boundary = labels.mean() if self.two_valued else roll.significant_above
        self.wants_auc = self.two_valued or (variants["kind"] == "score").any()
        self._resamplings: dict[frozenset, Resampling] = {}

    def resampling(self, rows: pd.DataFrame) -> Resampling:
        """The same for the same subjects, which is what pairs two methods' intervals."""
        subjects = frozenset(rows["subject"].unique())
        if subjects not in self._resamplings:
            self._resamplings[subjects] = Resampling.of(rows["subject"], self.seed)
        return self._resamplings[subjects]

    def like_trained(self, key: tuple[str, str, str]) -> pd.Series:
        """For each row, the share of positives among the recordings that its fold was trained on.

        Holding out a subject with many positives lowers every score of that fold. Ranking only rows of
        like-trained folds against each other removes that bias, so that a constant gets exactly 0.5.
        """
        rows, extremes = self.groups[key], self.variants[key[:2]]["rows"] == "extremes"
        own = [m.label for m in self.roll.members if not m.external and (not extremes or m.label in self.roll.scale)]
        tested = (rows["label"] > self.boundary).groupby(rows["fold"])
        positives = np.sum(np.array(own) > self.boundary) - tested.transform("sum")
        shares = (positives / np.maximum(len(own) - tested.transform("size"), 1)).round(12)
        # Repeated splits test a recording more than once, and a constant may differ between folds.
        per_fold = (
            rows.groupby("fold")["prediction"].transform("nunique").max() == 1
            and self.variants[key[:2]]["role"] == "control"
        )
        return rows["fold"] if per_fold or rows["sequence"].duplicated().any() else shares

    def draws(self, measure: str, key: tuple[str, str, str], rows: pd.DataFrame | None = None) -> np.ndarray:
        """A measure in every resampling of `rows`, which are some or all of the key's predictions."""
        rows = self.groups[key] if rows is None else rows
        resampling = self.resampling(rows)
        if measure in ERRORS:
            return ERRORS[measure](rows, resampling)
        if measure == "within_r":
            return measures.within_subject_correlation(rows, resampling)
        strata = self.like_trained(key)[rows.index].to_numpy() if measure == "auc" else np.zeros(len(rows))
        return measures.auc(rows, resampling, rows["label"].to_numpy() > self.boundary, strata)

    def row(self, key: tuple[str, str, str], rows: pd.DataFrame) -> Row:
        about = self.variants[key[:2]]
        row = about | dict(zip(KEY, key, strict=True)) | {"simulated": self.roll.simulated}
        row |= {"recordings": rows["sequence"].nunique(), "subjects": rows["subject"].nunique()}
        wanted = [*(ERRORS if about["kind"] == "estimate" else []), "within_r"]
        for measure in wanted + ["auc", "auc_pooled"] * bool(self.wants_auc or about["rows"] == "extremes"):
            possible = (-1 if measure in ("icc", "within_r") else 0, np.inf if measure in ("mae", "rmse") else 1)
            values = np.clip(self.resampling(rows).interval(self.draws(measure, key, rows)), *possible).tolist()
            row |= zip((measure, f"{measure}_low", f"{measure}_high"), values, strict=True)
        return row
