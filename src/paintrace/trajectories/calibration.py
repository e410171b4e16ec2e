"""Calibration to the person: measure each recording from that person's own baseline. No label is read."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from paintrace.study.data import Calibration


def baseline_names(names: Iterable[str], calibration: Calibration, references: Collection[str]) -> list[str]:
    """Which of one person's recordings make their baseline: all, their references, or none."""
    if calibration == "none":
        return []
    return [name for name in names if calibration == "subject" or name in references]


def baseline(values: Mapping[str, np.ndarray], calibration: Calibration, references: Collection[str]) -> np.ndarray:
    """The mean of those recordings' values; zero if there are none."""
    chosen = [values[name] for name in baseline_names(values, calibration, references)]
    return np.mean(chosen, axis=0) if chosen else np.zeros_like(next(iter(values.values())))


def calibrated(
    values: Mapping[str, np.ndarray], calibration: Calibration, references: Collection[str]
) -> dict[str, np.ndarray]:
    """One person's values by recording, each less the baseline."""
    zero = baseline(values, calibration, references)
    return {name: value - zero for name, value in values.items()}
