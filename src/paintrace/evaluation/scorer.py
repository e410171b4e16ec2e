"""Measures for any rows of one study's predictions."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from paintrace.evaluation import measures
from paintrace.evaluation.agreement import AGREEMENT, agreement
from paintrace.evaluation.cohort import Roster
from paintrace.evaluation.keys import KEY, Key, Row, estimate
from paintrace.evaluation.resampling import Interval, Resampling, wilson
from paintrace.evaluation.threshold import margins, threshold_of

MEASURES = ("mae", "rmse", "icc", "auc", "auc_pooled", "within_r", *AGREEMENT, "sensitivity", "specificity")
_PLAIN = {
    "mae": measures.mae,
    "rmse": measures.rmse,
    "icc": measures.icc,
    "within_r": measures.within_subject_correlation,
}
_POSSIBLE = {
    **dict.fromkeys(["mae", "rmse", "mae_by_subject"], (0, np.inf)),
    **dict.fromkeys(["icc", "within_r"], (-1, 1)),
    **dict.fromkeys(["auc", "auc_pooled"], (0, 1)),
}


class Scorer:
    """A study's predictions, grouped by method, variant and protocol.

    Parameters
    ----------
    roster : Roster
    predictions, variants : pandas.DataFrame
        As predictions.csv and variants.csv hold them.
    seed : int
        Of the resampling.
    """

    def __init__(self, roster: Roster, predictions: pd.DataFrame, variants: pd.DataFrame, seed: int) -> None:
        self.roster, self.seed = roster, seed
        self.variants = {(row["method"], row["variant"]): row for row in variants.to_dict("records")}
        self.groups: dict[Any, pd.DataFrame] = dict(list(predictions.groupby(KEY, sort=False)))
        self.threshold, self.two_valued = threshold_of(roster)
        self.like_trained = cache(self._like_trained)

    def about(self, key: Key) -> Row:
        """The key's row of variants.csv."""
        return self.variants[key[:2]]

    def resampling(self, rows: pd.DataFrame) -> Resampling:
        return Resampling.of(rows["subject"], self.seed)

    def _like_trained(self, key: Key) -> pd.Series:
        """For each row, the share of positives among the recordings that its fold was trained on.

        Holding out a subject with many positives lowers every score of that fold. Ranking only rows of
        like-trained folds against each other removes that bias, so that a constant gets exactly 0.5.
        Where a share cannot tell that folds are alike, each row gets its fold's number instead.
        """
        rows, about = self.groups[key], self.about(key)
        # A constant follows the training labels themselves, which can differ where the shares are equal.
        is_constant = about["role"] == "control" and rows.groupby("fold")["prediction"].nunique().max() == 1
        if is_constant or rows["sequence"].duplicated().any():  # repeated splits test a recording more than once
            return rows["fold"]
        own = np.array([member.label for member in self.roster.members if not member.external])
        if about["rows"] == "extremes":
            own = own[np.isin(own, self.roster.scale)]
        tested = (rows["label"] > self.threshold).groupby(rows["fold"])
        positives = np.sum(own > self.threshold) - tested.transform("sum")
        return (positives / np.maximum(len(own) - tested.transform("size"), 1)).round(12)

    def draws(self, measure: str, key: Key, rows: pd.DataFrame | None = None) -> np.ndarray:
        """An error, correlation or AUC in every resampling of `rows`, which are some or all of the key's."""
        rows = self.groups[key] if rows is None else rows
        resampling = self.resampling(rows)
        if measure in _PLAIN:
            return _PLAIN[measure](rows, resampling)
        return measures.auc(rows, resampling, *self._classes_and_strata(measure, key, rows))

    def _classes_and_strata(self, measure: str, key: Key, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        strata = self.like_trained(key)[rows.index].to_numpy() if measure == "auc" else np.zeros(len(rows))
        return rows["label"].to_numpy() > self.threshold, strata

    def ranked(self, measure: str, key: Key, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows that an AUC rests on: those with one of the other class in their stratum."""
        positive, strata = self._classes_and_strata(measure, key, rows)
        return rows[np.isin(strata, np.intersect1d(strata[positive], strata[~positive]))]

    def _auc(self, measure: str, key: Key, rows: pd.DataFrame) -> Interval:
        """Draws hardly vary where few pairs are all ranked alike, so Wilson's interval is included."""
        found = self.resampling(rows).interval(self.draws(measure, key, rows), at_least_t=True)
        if np.isnan(found.value) or found == (0.5, 0.5, 0.5):  # a constant's AUC is certain
            return found
        positive = self.ranked(measure, key, rows).drop_duplicates("sequence")["label"] > self.threshold
        m, n = positive.sum(), (~positive).sum()
        # By chance, the AUC of m positives and n negatives varies as a share of this many cases does.
        return found.including(*wilson(found.value, 3 * m * n / (m + n + 1)))

    def row(self, key: Key, rows: pd.DataFrame) -> Row:
        """What metrics.csv says of these rows."""
        row = self.about(key) | dict(zip(KEY, key, strict=True)) | {"simulated": self.roster.simulated}
        row |= {"recordings": rows["sequence"].nunique(), "subjects": rows["subject"].nunique()}
        for measure, interval in self._intervals(key, rows).items():
            least, most = _POSSIBLE.get(measure, (-np.inf, np.inf))
            row |= estimate(measure, np.clip(interval, least, most).tolist())
        return row

    def _intervals(self, key: Key, rows: pd.DataFrame) -> dict[str, Interval]:
        resampling = self.resampling(rows)
        positive, called = rows["label"].to_numpy() > self.threshold, margins(rows, self.threshold) > 0
        found = {
            "sensitivity": resampling.share(rows, called, among=positive),
            "specificity": resampling.share(rows, ~called, among=~positive),
            "within_r": resampling.interval(self.draws("within_r", key, rows)),
        }
        for measure in ("auc", "auc_pooled"):
            found[measure] = self._auc(measure, key, rows)
        if self.about(key)["kind"] == "estimate":
            for measure in ("mae", "rmse", "icc"):
                found[measure] = resampling.interval(self.draws(measure, key, rows))
            found |= agreement(rows, resampling, self.roster.scale)
        return found
