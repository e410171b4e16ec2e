"""Sheet columns as numbers, and the linear model that the controls fit on them."""

from collections.abc import Sequence

import numpy as np

from paintrace.evaluation.cohort import Cohort
from paintrace.files.table_cells import as_number
from paintrace.study.data import LEVELS_OF_A_CODE

MOST_LEVELS = 50


def as_numbers(cells: np.ndarray) -> np.ndarray:
    """NaN where a cell is empty or no number."""
    texts, positions = np.unique(cells, return_inverse=True)
    return np.array([as_number(text) for text in texts.tolist()], float)[positions]


def are_amounts(cells: np.ndarray) -> bool:
    """Whether a column holds numbers to compute with, as opposed to categories or codes."""
    levels = np.unique(np.char.lower(cells))
    return len(levels) > LEVELS_OF_A_CODE and not np.isnan(as_numbers(levels[levels != ""])).any()


def numeric_columns(cohort: Cohort, names: Sequence[str], seen: np.ndarray) -> np.ndarray:
    """(rows, columns): numbers as they are, and a 0 or 1 for each category. Only `seen` rows decide which is which.

    A missing number becomes the mean of the `seen` rows, and a column of its own marks where that was done.
    """
    columns = [np.zeros(len(cohort))]
    for name in names:
        cells = np.char.lower(cohort.columns[name])
        if are_amounts(cells[seen]):
            numbers, given = as_numbers(cells), seen[cells[seen] != ""]
            columns += [np.where(np.isnan(numbers), numbers[given].mean(), numbers), np.isnan(numbers)]
        else:
            levels, counts = np.unique(cells[seen], return_counts=True)
            columns += [cells == level for level in levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]]
    return np.column_stack(columns).astype(float)


def faceless_inputs(cohort: Cohort, names: Sequence[str], seen: np.ndarray, with_length: bool) -> np.ndarray:
    inputs = numeric_columns(cohort, names, seen)
    return np.column_stack([inputs, np.log(cohort.lengths)]) if with_length else inputs


def fit_linear(inputs: np.ndarray, seen: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Least squares with an intercept on the `seen` rows, evaluated on all rows."""
    centred = inputs - inputs[seen].mean(axis=0)
    centred[:, np.ptp(inputs[seen], axis=0) == 0] = 0
    return centred @ np.linalg.lstsq(centred[seen], labels - labels.mean(), rcond=1e-9)[0] + labels.mean()
