"""Intervals from resampling subjects. A draw is a count for each subject, so resampling is a matrix product."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from paintrace.evaluation.keys import DRAWS, LEAST_SUBJECTS

Z = 1.96  # 95% of a normal distribution lies within this many standard deviations of its mean


class Interval(NamedTuple):
    """An estimate and the ends of its 95% interval, which are NaN where there is none."""

    value: float
    low: float
    high: float

    def including(self, low: float, high: float) -> "Interval":
        """Widened to hold another interval, if it has ends at all."""
        return Interval(self.value, float(np.minimum(self.low, low)), float(np.maximum(self.high, high)))


class Resampling(NamedTuple):
    """Subjects, and how often each is drawn.

    Attributes
    ----------
    subjects : pandas.Index, shape (n_subjects,)
    draws : ndarray, shape (1 + DRAWS, n_subjects)
        The first draw takes everyone once, and gives the estimate itself.

    Examples
    --------
    >>> rows = pd.DataFrame({"subject": ["a", "a", "b"], "error": [1.0, 2.0, 6.0]})
    >>> resampling = Resampling.of(rows["subject"], seed=0)
    >>> resampling.interval(resampling.means(rows, rows["error"])[0]).value
    3.0
    """

    subjects: pd.Index
    draws: np.ndarray

    @staticmethod
    def of(subjects: pd.Series, seed: int) -> "Resampling":
        """The same for the same subjects, which is what pairs two methods' intervals."""
        return _resampling(frozenset(subjects.unique()), seed)

    def codes(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's subject, as a position in `subjects`."""
        return self.subjects.get_indexer(rows["subject"])

    def by_subject(self, rows: pd.DataFrame, *columns: np.ndarray) -> np.ndarray:
        """Each column's sum over each subject's rows, shaped (columns, subjects)."""
        codes = self.codes(rows)
        return np.array([np.bincount(codes, column, len(self.subjects)) for column in columns])

    def sums(self, rows: pd.DataFrame, *columns: np.ndarray) -> np.ndarray:
        """Each column's sum in each draw, shaped (columns, draws)."""
        return self.by_subject(rows, *columns) @ self.draws.T

    def means(self, rows: pd.DataFrame, *columns: np.ndarray) -> np.ndarray:
        """Each column's mean in each draw, shaped (columns, draws)."""
        count, *sums = self.sums(rows, np.ones(len(rows)), *columns)
        return ratio(np.array(sums), count)

    @property
    def reach(self) -> float:
        """How many standard deviations of the draws a 95% interval spans to each side, by Student's t."""
        n = len(self.subjects)
        return float(np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.975))

    def interval(self, values: np.ndarray, at_least_t: bool = False) -> Interval:
        """The 95% interval of a measure, from its value in each draw.

        Plain percentiles are too narrow for few subjects, so these are widened as Student's t would widen
        them (Hesterberg's expanded percentile interval).

        Parameters
        ----------
        values : ndarray, shape (1 + DRAWS,)
            NaN in the draws where the measure is not defined.
        at_least_t : bool
            Whether to include the symmetric t interval. That is always done for very few subjects, whose whole
            range is too narrow.
        """
        value, drawn = float(values[0]), values[1:][~np.isnan(values[1:])]
        if len(self.subjects) < 2 or np.isnan(value) or not len(drawn):
            return Interval(value, np.nan, np.nan)
        tail = ndtr(-self.reach)
        found = Interval(value, *np.quantile(drawn, [tail, 1 - tail]).tolist())
        if at_least_t or len(self.subjects) < LEAST_SUBJECTS:
            margin = self.reach * drawn.std()
            return found.including(value - margin, value + margin)
        return found

    def share(self, rows: pd.DataFrame, holds: np.ndarray, among: np.ndarray | None = None) -> Interval:
        """The share of the rows, or of those marked in `among`, for which something holds.

        Draws hardly vary where it holds for nearly all rows or none, so Wilson's interval is included.
        """
        among = np.ones(len(rows), bool) if among is None else among
        found = self.interval(ratio(*self.sums(rows, holds & among, among)), at_least_t=True)
        if not among.any():
            return found
        value, low, high = found.including(*wilson(found.value, rows["sequence"][among].nunique()))
        return Interval(value, *np.clip([low, high], 0, 1).tolist())


def wilson(share: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval of a share among `count` independent cases."""
    middle = share + Z**2 / (2 * count)
    margin = Z * np.sqrt(max(share * (1 - share), 0) / count + Z**2 / (4 * count**2))
    shrink = 1 + Z**2 / count
    return (middle - margin) / shrink, (middle + margin) / shrink


@lru_cache(16)
def _resampling(subjects: frozenset[str], seed: int) -> Resampling:
    n = len(subjects)
    counts = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), DRAWS)
    return Resampling(pd.Index(sorted(subjects)), np.vstack([np.ones(n), counts]))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where the bottom, which is never negative, is zero but for rounding."""
    return top / np.where(bottom > 1e-12, bottom, np.nan)
