"""Prediction intervals from the errors on subjects that the model has not seen."""

import numpy as np

from paintrace.evaluation.cohort import TOP, to_study_scale


def half_width(predictions: np.ndarray, labels: np.ndarray, coverage: float) -> float:
    """The ⌈(n + 1) · coverage⌉-th smallest absolute error; the whole scale if there are too few."""
    errors = np.sort(np.abs(np.clip(predictions, 0, TOP) - labels))
    rank = int(np.ceil((len(errors) + 1) * coverage - 1e-9))
    return float(errors[rank - 1]) if rank <= len(errors) else TOP


def bounds(predictions: np.ndarray | float, width: float, scale: tuple[float, float]) -> list[np.ndarray]:
    """The lower and upper ends on the study's scale, for unclipped predictions and their `half_width`."""
    return [to_study_scale(np.clip(predictions, 0, TOP) + side * width, scale) for side in (-1, 1)]
