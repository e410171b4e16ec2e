"""Which actions were strongest in a recording, when, and how that compares with training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.trajectories.description import Description
from paintrace.trajectories.measures import MEASURES

MOST_REASONS = 3
LEAST_RISE = 0.15  # of a strong action; less than that is hardly seen
QUANTILES = (np.arange(100) + 0.5) / 100


class Reason(NamedTuple):
    action: str
    rise: float
    time: float  # of its peak
    percentile: int  # of training recordings in which it rose less

    def __str__(self) -> str:
        title = MEASURES[self.action].title
        return f"{title} {self.rise:.2f} at {self.time:.1f} s, above {self.percentile}% of training."


def usual_rises(descriptions: Sequence[Description]) -> np.ndarray:
    """(QUANTILES, MEASURES). An action that the tracker cannot show counts as still."""
    return np.quantile(np.nan_to_num([each.rises[: len(MEASURES)] for each in descriptions]), QUANTILES, axis=0)


def reasons_for(description: Description, usual: np.ndarray) -> list[Reason]:
    """The strongest first."""
    rises = description.rises[: len(MEASURES)]
    percentiles = (usual < rises).sum(axis=0)
    reasons = map(Reason, MEASURES, rises.tolist(), description.peak_times.tolist(), percentiles.tolist())
    marked = [reason for reason in reasons if reason.rise >= LEAST_RISE]
    return sorted(marked, key=lambda reason: -reason.rise)[:MOST_REASONS]
