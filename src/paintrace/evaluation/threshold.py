"""The line between labels that count as positive and the rest, for AUC, sensitivity and specificity."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paintrace.evaluation.cohort import Roster

if TYPE_CHECKING:
    import pandas as pd


class Threshold(NamedTuple):
    """Labels above `value` are positive. If the labels take only two values, it lies midway between them."""

    value: float
    two_valued: bool


def threshold_of(roster: Roster) -> Threshold:
    """The study's `significant_above`, unless its labels leave no choice."""
    labels = {member.label for member in roster.members if member.label is not None}
    if len(labels) == 2:
        return Threshold(sum(labels) / 2, two_valued=True)
    return Threshold(roster.significant_above, two_valued=False)


def margins(rows: "pd.DataFrame", threshold: float) -> np.ndarray:
    """Above 0 for the rows of predictions.csv that call their recording positive.

    An estimate is held against the labels' threshold, and a classifier's score against its fold's own.
    """
    return (rows["prediction"] - rows["threshold"].astype(float).fillna(threshold)).to_numpy()
