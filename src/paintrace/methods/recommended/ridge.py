"""One block's ridge regression, with its outputs on subjects that it has not seen."""

from typing import NamedTuple

import numpy as np

from paintrace.methods.recommended.inputs import StatisticBlock

FOLDS = 10
LEAST_SPREAD = 1e-7  # a column that varies less does so by rounding alone
SHARED_ERROR = 0.04  # the variance of a person's own offset, relative to that of one recording's error
FREE = 1e-9  # the intercept's penalty, which only keeps a fit without any rows solvable


class Grouping:
    """Whose each training row is. A lone subject's recordings count as different people's."""

    def __init__(self, subjects: np.ndarray) -> None:
        numbers = np.unique(subjects, return_inverse=True)[1]
        self.numbers = numbers if numbers.any() else np.arange(len(numbers))
        self.counts = np.bincount(self.numbers)
        self.folds = [np.flatnonzero(self.numbers % FOLDS == fold) for fold in range(min(FOLDS, len(self.counts)))]
        # Kish's design effect: many recordings of each person say less than as many of different people.
        self.redundancy = 1 + SHARED_ERROR * (float(self.counts.mean()) - 1)

    def decorrelated(self, values: np.ndarray) -> np.ndarray:
        """(rows, columns) less a share of each subject's mean, so that least squares allows for their own offset."""
        starts = np.cumsum(self.counts) - self.counts
        means = np.add.reduceat(values[np.argsort(self.numbers, kind="stable")], starts) / self.counts[:, None]
        shares = 1 - 1 / np.sqrt(1 + SHARED_ERROR * self.counts)
        return values - (shares[:, None] * means)[self.numbers]


class Ridge(NamedTuple):
    coefficients: np.ndarray  # on all columns of the table, and 0 outside the block
    held_out: np.ndarray  # (rows,): each row's prediction, from a fit without its fold


def fit_ridge(table: np.ndarray, block: StatisticBlock, labels: np.ndarray, grouping: Grouping) -> Ridge:
    """Generalised least squares with a random offset for each subject, and a penalty on the standardised inputs.

    The penalty grows with the number of inputs, so that every block starts with the same belief in its effect.
    """
    mixing = np.eye(len(block.columns)) if block.summed_by is None else block.summed_by[:, None]
    inputs = table[:, block.columns] @ mixing
    spreads = np.maximum(inputs.std(axis=0), LEAST_SPREAD)
    inputs = np.column_stack([inputs / spreads, np.ones(len(inputs))])
    penalties = np.append(np.full(len(spreads), grouping.redundancy * len(spreads)), FREE)
    x, y = grouping.decorrelated(inputs), grouping.decorrelated(labels[:, None])[:, 0]
    products, moments = x.T @ x + np.diag(penalties), x.T @ y
    held_out = np.empty(len(labels))
    for rows in grouping.folds:  # taking a fold's terms out of the normal equations is cheaper than forming them again
        own = x[rows]
        held_out[rows] = inputs[rows] @ np.linalg.solve(products - own.T @ own, moments - own.T @ y[rows])
    coefficients = np.zeros(table.shape[1])
    coefficients[block.columns] = mixing @ (np.linalg.solve(products, moments)[:-1] / spreads)
    return Ridge(coefficients, held_out)
