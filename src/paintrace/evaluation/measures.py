"""Errors, correlations and AUC, each in every draw of a `Resampling`.

`rows` are predictions: a DataFrame with the columns fold, sequence, subject, label and prediction. Every measure
gives an array of shape (1 + DRAWS,), whose first value is the estimate.
"""

import numpy as np
import pandas as pd

from paintrace.evaluation.resampling import Resampling, ratio


def labels_and_predictions(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows["label"].to_numpy(float), rows["prediction"].to_numpy(float)


def errors_of(rows: pd.DataFrame) -> np.ndarray:
    """Above 0 where the prediction is too high."""
    labels, predictions = labels_and_predictions(rows)
    return predictions - labels


def mae(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """The mean absolute error, in which every recording counts alike."""
    return resampling.means(rows, np.abs(errors_of(rows)))[0]


def mae_by_subject(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """The mean of the subjects' own MAEs, in which every subject counts alike."""
    counts, errors = resampling.by_subject(rows, np.ones(len(rows)), np.abs(errors_of(rows)))
    return resampling.draws @ (errors / counts) / len(counts)


def rmse(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """The root of the mean squared error."""
    return np.sqrt(resampling.means(rows, errors_of(rows) ** 2)[0])


def icc(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """ICC(3,1), which for two raters is 2 cov(y, p) / (var y + var p)."""
    y, p = labels_and_predictions(rows)
    mean_y, mean_p, product, squares = resampling.means(rows, y, p, y * p, y**2 + p**2)
    return ratio(2 * (product - mean_y * mean_p), squares - mean_y**2 - mean_p**2)


def centred_within_subjects(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Labels and predictions, less their means over the subject's rows of the same fold."""
    values = rows[["label", "prediction"]]
    return labels_and_predictions(values - values.groupby([rows["fold"], rows["subject"]]).transform("mean"))


def within_subject_correlation(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """Pearson's r of labels and predictions about each subject's own means."""
    y, p = centred_within_subjects(rows)
    return _correlation(*resampling.sums(rows, y * p, y**2, p**2))


def between_subject_correlation(rows: pd.DataFrame, resampling: Resampling) -> np.ndarray:
    """Pearson's r of the subjects' mean labels and mean predictions."""
    counts, *sums = resampling.by_subject(rows, np.ones(len(rows)), *labels_and_predictions(rows))
    y, p = (total / counts - np.mean(total / counts) for total in sums)
    mean_y, mean_p, product, square_y, square_p = np.array([y, p, y * p, y**2, p**2]) @ resampling.draws.T / len(y)
    return _correlation(product - mean_y * mean_p, square_y - mean_y**2, square_p - mean_p**2)


def _correlation(covariance: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """NaN where either variance is rounding alone."""
    return ratio(covariance, np.sqrt(np.where(np.minimum(first, second) > 1e-12, first * second, 0)))


def auc(rows: pd.DataFrame, resampling: Resampling, positive: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The share of (positive, negative) pairs of one stratum that are ranked rightly; ties count half.

    Parameters
    ----------
    positive : ndarray of bool, shape (n_rows,)
    strata : ndarray, shape (n_rows,)
        Only rows with the same value make a pair.
    """
    codes, scores = resampling.codes(rows), rows["prediction"].to_numpy(float)
    right, pairs = np.zeros((2, len(resampling.draws)))
    for stratum in np.intersect1d(strata[positive], strata[~positive]):
        inside = strata == stratum
        subjects, local = np.unique(codes[inside], return_inverse=True)
        good, values = positive[inside], scores[inside]
        wins = _wins(values[good], local[good], values[~good], local[~good], len(subjects))
        positives, negatives = (np.bincount(local[side], minlength=len(subjects)) for side in (good, ~good))
        draws = resampling.draws[:, subjects]
        # A subject who is drawn twice has their own pairs twice, not four times.
        surplus = draws**2 - draws
        right += np.sum(draws @ wins * draws, axis=1) - surplus @ wins.diagonal()
        pairs += (draws @ positives) * (draws @ negatives) - surplus @ (positives * negatives)
    return ratio(right, pairs)


def _wins(
    positives: np.ndarray, of_positives: np.ndarray, negatives: np.ndarray, of_negatives: np.ndarray, subjects: int
) -> np.ndarray:
    """(subjects, subjects): how often a positive of the one scores above a negative of the other."""
    wins = np.zeros((subjects, subjects))
    for subject in np.unique(of_negatives):
        own = np.sort(negatives[of_negatives == subject])
        below = (np.searchsorted(own, positives, "left") + np.searchsorted(own, positives, "right")) / 2
        wins[:, subject] = np.bincount(of_positives, below, subjects)
    return wins
