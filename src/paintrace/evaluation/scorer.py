"""Measures for any rows of one study's predictions."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from paintrace.evaluation import measures
from paintrace.evaluation.cohort import Roster
from paintrace.evaluation.keys import KEY, Key, Row
from paintrace.evaluation.measures import Resampling

ERRORS = {"mae": measures.mae, "rmse": measures.rmse, "icc": measures.icc}


class Scorer:
    def __init__(self, roster: Roster, predictions: pd.DataFrame, variants: pd.DataFrame, seed: int) -> None:
        self.roster, self.seed = roster, seed
        self.variants = {(row["method"], row["variant"]): row for row in variants.to_dict("records")}
        self.groups: dict[Any, pd.DataFrame] = dict(list(predictions.groupby(KEY, sort=False)))
        labels = np.unique([member.label for member in roster.members])
        self.two_valued = len(labels) == 2
        self.boundary = labels.mean() if self.two_valued else roster.significant_above
        self.wants_auc = self.two_valued or (variants["kind"] == "score").any()
        self.like_trained = cache(self._like_trained)

    def resampling(self, rows: pd.DataFrame) -> Resampling:
        return Resampling.of(rows["subject"], self.seed)

    def _like_trained(self, key: Key) -> pd.Series:
        """For each row, the share of positives among the recordings that its fold was trained on.

        Holding out a subject with many positives lowers every score of that fold. Ranking only rows of
        like-trained folds against each other removes that bias, so that a constant gets exactly 0.5.
        Where a share cannot tell that folds are alike, each row gets its fold's number instead.
        """
        rows, about = self.groups[key], self.variants[key[:2]]
        # A constant follows the training labels themselves, which can differ where the shares are equal.
        is_constant = about["role"] == "control" and rows.groupby("fold")["prediction"].nunique().max() == 1
        if is_constant or rows["sequence"].duplicated().any():  # repeated splits test a recording more than once
            return rows["fold"]
        extremes = about["rows"] == "extremes"
        own = [
            m.label for m in self.roster.members if not m.external and (not extremes or m.label in self.roster.scale)
        ]
        tested = (rows["label"] > self.boundary).groupby(rows["fold"])
        positives = np.sum(np.array(own) > self.boundary) - tested.transform("sum")
        return (positives / np.maximum(len(own) - tested.transform("size"), 1)).round(12)

    def draws(self, measure: str, key: Key, rows: pd.DataFrame | None = None) -> np.ndarray:
        """A measure in every resampling of `rows`, which are some or all of the key's predictions."""
        rows = self.groups[key] if rows is None else rows
        resampling = self.resampling(rows)
        if measure in ERRORS:
            return ERRORS[measure](rows, resampling)
        if measure == "within_r":
            return measures.within_subject_correlation(rows, resampling)
        strata = self.like_trained(key)[rows.index].to_numpy() if measure == "auc" else np.zeros(len(rows))
        return measures.auc(rows, resampling, rows["label"].to_numpy() > self.boundary, strata)

    def row(self, key: Key, rows: pd.DataFrame) -> Row:
        about = self.variants[key[:2]]
        row = about | dict(zip(KEY, key, strict=True)) | {"simulated": self.roster.simulated}
        row |= {"recordings": rows["sequence"].nunique(), "subjects": rows["subject"].nunique()}
        wanted = [*(ERRORS if about["kind"] == "estimate" else []), "within_r"]
        for measure in wanted + ["auc", "auc_pooled"] * bool(self.wants_auc or about["rows"] == "extremes"):
            possible = (-1 if measure in ("icc", "within_r") else 0, np.inf if measure in ("mae", "rmse") else 1)
            values = np.clip(self.resampling(rows).interval(self.draws(measure, key, rows)), *possible).tolist()
            row |= zip((measure, f"{measure}_low", f"{measure}_high"), values, strict=True)
        return row
