"""What each part of the face counts for in a method that weighs them."""

from typing import NamedTuple

import pandas as pd

from paintrace.evaluation.keys import Key, Row, estimate
from paintrace.report.contents import reporting_of
from paintrace.report.items import function_named
from paintrace.report.results import Results


class Weighting(NamedTuple):
    """One method's weights under one protocol.

    Attributes
    ----------
    key : (method, variant, protocol)
    shares : pandas.DataFrame, shape (n_folds, n_parts)
        Each fold's shares add to 1, or to 0 where it gave no part any weight.
    rows : list of dict
        Its rows of the table `region_weights`.
    notes : list of str
        Under that table.
    """

    key: Key
    shares: pd.DataFrame
    rows: list[Row]
    notes: list[str]


def weightings(results: Results, protocol: str) -> list[Weighting]:
    """Of each of the study's methods that has one."""
    paths = [reporting.weighting for reporting in reporting_of(results.study).values() if reporting.weighting]
    return [function_named(path)(results, protocol) for path in paths]


def chosen_parts(results: Results, key: Key, prefix: str) -> pd.DataFrame:
    """The choices named PREFIX_PART, with a row for each fold and a column for each part; 0 where a fold lacks one."""
    chosen = results.choices(key).filter(regex=f"^{prefix}_").astype(float).fillna(0)
    return chosen.rename(columns=lambda name: name.removeprefix(f"{prefix}_"))


def over_folds(name: str, values: pd.Series) -> Row:
    """The mean, with the least and the greatest where an interval would stand."""
    return estimate(name, (float(values.mean()), float(values.min()), float(values.max())))
