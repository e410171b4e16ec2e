"""How predictions agree with labels: bias, limits of agreement, and the line of labels on predictions."""

import numpy as np
import pandas as pd
from scipy.special import chdtri

from paintrace.evaluation.measures import errors_of, labels_and_predictions, mae_by_subject
from paintrace.evaluation.resampling import Interval, Resampling, Z, ratio

AGREEMENT = (
    "bias", "loa_lower", "loa_upper", "within_1", "within_2", "mae_by_subject",
    "calibration_slope", "calibration_intercept",
)  # fmt: skip


def agreement(rows: pd.DataFrame, resampling: Resampling, scale: tuple[float, float]) -> dict[str, Interval]:
    """Each measure of AGREEMENT, with its interval.

    Parameters
    ----------
    rows : pandas.DataFrame
        Predictions, with the columns sequence, subject, label and prediction.
    resampling : Resampling
        Of the subjects of `rows`.
    scale : (float, float)
        The least and greatest possible label. `within_1` and `within_2` count in tenths of it.

    Examples
    --------
    >>> rows = pd.DataFrame({"sequence": range(4), "subject": list("aabb"), "label": [0, 4, 2, 8]})
    >>> rows["prediction"] = [1, 4, 5, 8]
    >>> found = agreement(rows, Resampling.of(rows["subject"], seed=0), (0, 10))
    >>> found["bias"].value, found["within_1"].value
    (1.0, 0.75)
    """
    errors = errors_of(rows)
    tenths = np.abs(errors) * 10 / (scale[1] - scale[0])
    lower, upper = limits_of_agreement(rows, resampling)
    slope, intercept = calibration_line(rows, resampling)
    return {
        "bias": resampling.interval(resampling.means(rows, errors)[0], at_least_t=True),
        "loa_lower": lower,
        "loa_upper": upper,
        "within_1": resampling.share(rows, tenths <= 1 + 1e-9),
        "within_2": resampling.share(rows, tenths <= 2 + 1e-9),
        "mae_by_subject": resampling.interval(mae_by_subject(rows, resampling), at_least_t=True),
        "calibration_slope": resampling.interval(slope, at_least_t=True),
        "calibration_intercept": resampling.interval(intercept, at_least_t=True),
    }


def calibration_line(rows: pd.DataFrame, resampling: Resampling) -> tuple[np.ndarray, np.ndarray]:
    """The slope and intercept, in each draw, of the least-squares line of labels on predictions."""
    labels, predictions = labels_and_predictions(rows)
    centre = predictions.mean()  # taken out first, so that a constant's variance is exactly 0
    centred = predictions - centre
    mean_label, mean, product, square = resampling.means(rows, labels, centred, labels * centred, centred**2)
    slope = ratio(product - mean_label * mean, square - mean**2)
    return slope, mean_label - slope * (mean + centre)


def limits_of_agreement(rows: pd.DataFrame, resampling: Resampling) -> tuple[Interval, Interval]:
    """The bias ∓ 1.96 standard deviations of one error, for subjects with several recordings.

    The variance is the sum of its parts between and within subjects, from a one-way analysis of variance (Bland and
    Altman, 2007, for a true value that varies).
    """
    bias, between, within = _error_variances(rows, resampling)
    spread = np.sqrt(between + within)
    lower, upper = (resampling.interval(bias + side * Z * spread) for side in (-1, 1))
    subjects = len(resampling.subjects)
    if subjects < 2 or not spread[0] > 0:
        return lower, upper
    # Draws understate how far a spread may lie above that of few subjects. So the margins that normal errors
    # would give the bias and the spread are added in squares, and that interval is included.
    least, most = _spread_interval(between[0], within[0], subjects, rows["sequence"].nunique())
    bias_margin = resampling.reach * bias[1:].std()
    inward, outward = np.hypot(bias_margin, Z * (spread[0] - least)), np.hypot(bias_margin, Z * (most - spread[0]))
    return (
        lower.including(lower.value - outward, lower.value + inward),
        upper.including(upper.value - inward, upper.value + outward),
    )


def _error_variances(rows: pd.DataFrame, resampling: Resampling) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In each draw: the mean error, and its variances between and within subjects."""
    errors, subjects = errors_of(rows), len(resampling.subjects)
    counts, sums, squares = resampling.by_subject(rows, np.ones(len(rows)), errors, errors**2)
    parts = np.array([counts, counts**2, sums, squares, sums**2 / counts])
    count, squared_counts, total, square, explained = parts @ resampling.draws.T
    within = np.maximum(square - explained, 0) / np.maximum(count - subjects, 1)
    if subjects < 2:
        return total / count, np.full_like(within, np.nan), within
    between_squares = (explained - total**2 / count) / (subjects - 1)
    typical_count = (count - squared_counts / count) / (subjects - 1)
    return total / count, np.maximum(between_squares - within, 0) / typical_count, within


def _spread_interval(between: float, within: float, subjects: int, recordings: int) -> tuple[float, float]:
    """The 95% interval of √(between + within), as the sum of two independent χ² estimates."""
    of_means = between + within * subjects / recordings  # the variance of the subjects' mean errors
    parts = np.array([of_means, between + within - of_means])
    freedom = np.array([subjects - 1, max(recordings - subjects, 1)])
    below, above = (np.linalg.norm(parts * (freedom / chdtri(freedom, tail) - 1)) for tail in (0.025, 0.975))
    return np.sqrt(parts.sum() - below), np.sqrt(parts.sum() + above)
