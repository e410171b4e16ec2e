"""Calibration to the person: measure each recording from that person's own baseline. No label is read."""

from collections.abc import Collection

import numpy as np

from paintrace.study.data import Calibration
from paintrace.trajectories.subject import SubjectFaces

STILL = 1e-6  # keeps the logarithm of a motionless coordinate finite


def log_movement(summary: np.ndarray) -> np.ndarray:
    """Spread and speed as logarithms, so that subtracting a baseline compares them by ratio."""
    return np.concatenate([summary[:1], np.log(summary[1:] + STILL)])


def baseline(summaries: dict[str, np.ndarray], calibration: Calibration, references: Collection[str]) -> np.ndarray:
    """The mean summary of all of one person's recordings, or of their references; without calibration, zero."""
    chosen = [value for name, value in summaries.items() if calibration == "subject" or name in references]
    if calibration == "none" or not chosen:
        return np.zeros_like(next(iter(summaries.values())))
    return np.mean(chosen, axis=0)


def calibrated_summaries(
    person: SubjectFaces, calibration: Calibration, references: Collection[str], logarithms: bool
) -> dict[str, np.ndarray]:
    summaries = {name: log_movement(value) if logarithms else value for name, value in person.summaries.items()}
    zero = baseline(summaries, calibration, references)
    return {name: value - zero for name, value in summaries.items()}


def mean_and_spread(summaries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Over training rows. What varies by rounding alone gets an infinite spread, and so drops out."""
    spread = summaries.std(axis=0)
    return summaries.mean(axis=0), np.where(spread > 1e-7, spread, np.inf)
