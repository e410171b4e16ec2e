"""Whether a recording is like those in training. Only medians are used, so poor training clips change nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paintrace.methods.recommended.ridge import Grouping
from paintrace.trajectories.description import Description

DEVIATION_TO_SPREAD = 1.4826  # from a median absolute deviation to a standard deviation
LEAST_SPREAD = 0.1  # of a statistic: one that hardly varied in training must not make everyone new look strange
LEAST_JITTER = 0.25  # millimetres that any tracker may shake by
LEAST_DISTANCE = 0.5  # so that training recordings that are all alike still give a limit
LEAST_RATIO, SPREADS = 2.0, 3.5  # a limit is at least this many times the median, and this many spreads above it


@dataclass(frozen=True, eq=False)
class Familiarity:
    """A recording is unfamiliar if its statistics lie far from the usual ones, or if it shakes far more than usual."""

    centres: np.ndarray  # of each entry of `Description.likeness`
    spreads: np.ndarray
    farthest: float
    most_jitter: float

    def doubts(self, description: Description) -> tuple[str, ...]:
        """Why the recording is unfamiliar, if it is. A statistic that is no number is within no limit."""
        if not description.jitter + LEAST_JITTER <= self.most_jitter:
            return ("Its points shake far more than in training.",)
        if not _distances(description.likeness[None], self.centres, self.spreads).item() <= self.farthest:
            return ("The face's shape or movement is far from those in training.",)
        return ()


def fit_familiarity(descriptions: Sequence[Description], subjects: np.ndarray) -> Familiarity:
    """The limit comes from subjects held out in turn, since a new person lies further out than a known one."""
    statistics = np.array([each.likeness for each in descriptions])
    distances = np.empty(len(statistics))
    for rows in Grouping(subjects).folds:
        distances[rows] = _distances(statistics[rows], *_usual(np.delete(statistics, rows, axis=0)))
    jitters = np.array([each.jitter for each in descriptions])
    return Familiarity(*_usual(statistics), _limit(distances), _limit(jitters + LEAST_JITTER))


def _usual(statistics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centres, spreads = _median_and_spread(statistics)
    return centres, np.maximum(spreads, LEAST_SPREAD)


def _distances(statistics: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """The root mean square of each row's standardised statistics."""
    return np.maximum(np.sqrt(np.mean(((statistics - centres) / spreads) ** 2, axis=1)), LEAST_DISTANCE)


def _limit(sizes: np.ndarray) -> float:
    centre, spread = _median_and_spread(np.log(sizes))
    return float(np.exp(centre + max(np.log(LEAST_RATIO), SPREADS * spread)))


def _median_and_spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    median = np.median(values, axis=0)
    return median, DEVIATION_TO_SPREAD * np.median(np.abs(values - median), axis=0)
