"""Each measure as a function of how often every subject is drawn, so that resampling is a matrix product.

Predictions are a DataFrame with the columns fold, subject, label and prediction. `draws` is (draws, subjects).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

DRAWS = 2000
LEAST_SUBJECTS = 5  # with fewer, all could favour one side by chance more often than 1 time in 32


class Resampling(NamedTuple):
    """The first draw takes everyone once, and gives the estimate itself."""

    subjects: pd.Index
    draws: np.ndarray

    @staticmethod
    def of(subjects: pd.Series, seed: int) -> "Resampling":
        """The same for the same subjects, which is what pairs two methods' intervals."""
        return _resampling(frozenset(subjects.unique()), seed)

    def codes(self, rows: pd.DataFrame) -> np.ndarray:
        return self.subjects.get_indexer(rows["subject"])

    def sums(self, rows: pd.DataFrame, *columns: np.ndarray) -> np.ndarray:
        """(columns, draws)."""
        codes = self.codes(rows)
        return np.array([np.bincount(codes, column, len(self.subjects)) for column in columns]) @ self.draws.T

    def means(self, rows: pd.DataFrame, *columns: np.ndarray) -> np.ndarray:
        count, *sums = self.sums(rows, np.ones(len(rows)), *columns)
        return ratio(np.array(sums), count)

    def interval(self, values: np.ndarray) -> tuple[float, float, float]:
        """The estimate and its 95% interval. Plain percentiles are too narrow for few subjects, so these
        are widened as Student's t would widen them (Hesterberg's expanded percentile interval)."""
        n, drawn = len(self.subjects), values[1:][~np.isnan(values[1:])]
        if n < 2 or np.isnan(values[0]) or not len(drawn):
            return float(values[0]), np.nan, np.nan
        tail = ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.025))
        low, high = np.quantile(drawn, [tail, 1 - tail])
        if n < LEAST_SUBJECTS:  # even the range of so few subjects is too narrow
            margin = np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.975) * drawn.std()
            low, high = min(low, values[0] - margin), max(high, values[0] + margin)
        return float(values[0]), float(low), float(high)


@lru_cache(16)
def _resampling(subjects: frozenset[str], seed: int) -> Resampling:
    n = len(subjects)
    counts = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), DRAWS)
    return Resampling(pd.Index(sorted(subjects)), np.vstack([np.ones(n), counts]))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 1e-12, bottom, np.nan)


def _pair(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows["label"].to_numpy(float), rows["prediction"].to_numpy(float)


def mae(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    return resampling.means(rows, np.abs(np.subtract(*_pair(rows))))[0]


def rmse(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    return np.sqrt(resampling.means(rows, np.subtract(*_pair(rows)) ** 2)[0])


def icc(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """ICC(3,1), which for two raters is 2 cov(y, p) / (var y + var p)."""
    y, p = _pair(rows)
    mean_y, mean_p, product, squares = resampling.means(rows, y, p, y * p, y**2 + p**2)
    return ratio(2 * (product - mean_y * mean_p), squares - mean_y**2 - mean_p**2)


def centred_within_subjects(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    values = rows[["label", "prediction"]]
    return _pair(values - values.groupby([rows["fold"], rows["subject"]]).transform("mean"))


def within_subject_correlation(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    y, p = centred_within_subjects(rows)
    product, labels, predictions = resampling.sums(rows, y * p, y**2, p**2)
    return ratio(product, np.sqrt(labels * np.where(predictions > 1e-12, predictions, 0)))


def auc(rows: pd.DataFrame, resampling: Resampling, positive: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The share of (positive, negative) pairs of one stratum that are ranked rightly; ties count half."""
    codes, scores = resampling.codes(rows), rows["prediction"].to_numpy(float)
    right, pairs = np.zeros((2, len(resampling.draws)))
    for stratum in np.unique(strata):
        inside = strata == stratum
        subjects, local = np.unique(codes[inside], return_inverse=True)
        good, values = positive[inside], scores[inside]
        wins = np.zeros((len(subjects), len(subjects)))
        for subject in range(len(subjects)):
            negatives = np.sort(values[~good & (local == subject)])
            below = sum(np.searchsorted(negatives, values[good], side) for side in ("left", "right")) / 2
            wins[:, subject] = np.bincount(local[good], below, len(subjects))
        counts = np.outer(*(np.bincount(local[side], minlength=len(subjects)) for side in (good, ~good)))
        draws = resampling.draws[:, subjects]
        for total, matrix in ((right, wins), (pairs, counts)):
            # A subject who is drawn twice has their own pairs twice, not four times.
            total += np.sum(draws @ matrix * draws, axis=1) - (draws**2 - draws) @ matrix.diagonal()
    return ratio(right, pairs)
