"""The one fit behind the workflow's method, the saved model and the estimator.

Each block has a ridge regression, and their outputs on held-out subjects are fused by non-negative weights. All of it
is linear, so the result is one coefficient for each column.
"""

from dataclasses import dataclass

import numpy as np

from paintrace.evaluation.conformal import half_width
from paintrace.methods.recommended.inputs import blocks_of
from paintrace.methods.recommended.ridge import LEAST_SPREAD, Grouping, Ridge, fit_ridge
from paintrace.trajectories.description import UNITS, Statistic

PULL = 10  # towards equal weights, worth this many independent recordings: a few cannot tell the blocks apart
TAIL = 0.02  # the share of training rows at each end of a column that may be faulty
LEEWAY = 0.25  # how far past the rest of them a value still counts, as a share of their range


@dataclass(frozen=True, eq=False)
class Fit:
    """It has one *line*, or two: with action units, and without them for recordings that lack any."""

    low: np.ndarray  # (columns,): values are clipped to these bounds
    high: np.ndarray
    means: np.ndarray
    intercept: float
    coefficients: np.ndarray  # (lines, columns)
    half_widths: np.ndarray  # (lines,), of conformal intervals

    def lines_for(self, table: np.ndarray) -> np.ndarray:
        """(rows,): which line scores each row."""
        lacks_units = np.isnan(table[:, self.coefficients[0] != 0]).any(axis=1)
        return np.where(lacks_units, len(self.coefficients) - 1, 0)

    def terms(self, table: np.ndarray) -> np.ndarray:
        """(rows, columns), which add up to the prediction less the intercept."""
        departures = np.nan_to_num(np.clip(table, self.low, self.high) - self.means)
        return departures * self.coefficients[self.lines_for(table)]


def fit_table(
    table: np.ndarray, columns: list[Statistic], labels: np.ndarray, subjects: np.ndarray, coverage: float
) -> Fit:
    """From the training rows alone, with labels from 0 to 10. A column with a NaN, or without a part, is not used."""
    known = ~np.isnan(table).any(axis=0) & [column.part is not None for column in columns]
    table = np.where(known, table, 0)
    low, high = _bounds(table)
    table = np.clip(table, low, high)
    means, intercept = table.mean(axis=0), float(labels.mean())
    table -= means
    grouping = Grouping(subjects)
    blocks = blocks_of(columns, usable=table.std(axis=0) > LEAST_SPREAD)
    ridges = {block.name: fit_ridge(table, block, labels, grouping) for block in blocks}
    choices = [list(ridges.values())]
    if UNITS in ridges:
        choices.append([ridge for name, ridge in ridges.items() if name != UNITS])
    constant = Ridge(np.zeros(len(columns)), _means_without(labels, grouping.folds))
    lines = [_fused(chosen, constant, labels, grouping) for chosen in choices]
    widths = [half_width(line.held_out, labels, coverage) for line in lines]
    return Fit(low, high, means, intercept, np.array([line.coefficients for line in lines]), np.array(widths))


def _means_without(labels: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """For each row, the mean label outside its fold."""
    means = np.empty(len(labels))
    for rows in folds:
        means[rows] = np.delete(labels, rows).mean() if len(folds) > 1 else labels.mean()
    return means


def _bounds(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Limits to each column, so that a badly tracked recording neither bends the fit nor gets a wild score."""
    skipped = min(int(np.ceil(TAIL * len(table))), (len(table) - 1) // 4)
    least, greatest = np.sort(table, axis=0)[[skipped, -1 - skipped]]
    return least - LEEWAY * (greatest - least), greatest + LEEWAY * (greatest - least)


def _fused(ridges: list[Ridge], constant: Ridge, labels: np.ndarray, grouping: Grouping) -> Ridge:
    """The constant, plus a weighted sum of the ridges' departures from it.

    A row's held-out prediction uses weights that its fold had no part in, since intervals are sized by it.
    """
    if not ridges or not np.ptp(labels):
        return constant
    outputs = np.column_stack([ridge.held_out - constant.held_out for ridge in ridges])
    targets, held_out = labels - constant.held_out, constant.held_out.copy()
    pull = np.sqrt(PULL * grouping.redundancy * targets.var())
    for rows in grouping.folds:
        held_out[rows] += outputs[rows] @ _weights(np.delete(outputs, rows, axis=0), np.delete(targets, rows), pull)
    return Ridge(_weights(outputs, targets, pull) @ [ridge.coefficients for ridge in ridges], held_out)


def _weights(outputs: np.ndarray, targets: np.ndarray, pull: float) -> np.ndarray:
    from scipy.optimize import nnls

    count = outputs.shape[1]
    return nnls(np.vstack([outputs, pull * np.eye(count)]), np.append(targets, np.full(count, pull / count)))[0]


def parts_of(columns: list[Statistic], regions: list[str], fit: Fit) -> list[str]:
    """What a score is split into: every region, and then the other parts that the fit could use."""
    others = [column.part for column, varies in zip(columns, fit.high > fit.low, strict=True) if varies and column.part]
    return list(dict.fromkeys([*regions, *others]))


def by_part(terms: np.ndarray, columns: list[Statistic], parts: list[str]) -> np.ndarray:
    """(rows, parts): the sum of each part's terms."""
    owners = np.array([column.part for column in columns])
    return np.column_stack([terms[:, owners == part].sum(axis=1) for part in parts])
