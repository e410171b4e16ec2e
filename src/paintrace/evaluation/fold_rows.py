"""What one variant in one test fold adds to each table of the `predict` stage."""

from collections.abc import Iterable, Iterator

import numpy as np

from paintrace.evaluation.cohort import TOP, Roster, to_model_scale, to_study_scale
from paintrace.evaluation.conformal import bounds
from paintrace.evaluation.folds import Placed
from paintrace.evaluation.keys import Row
from paintrace.evaluation.runner import Experiment
from paintrace.methods.base import Variant


def fold_rows(
    key: Row, variant: Variant, experiment: Experiment, placed: Placed, roster: Roster
) -> Iterator[tuple[str, Iterable[Row]]]:
    """Tables' names, each with some of its rows."""
    cohort, fold, rows = experiment.cohort, placed.fold, placed.test_rows
    unit = (roster.scale[1] - roster.scale[0]) / TOP
    tested = {"sequence": cohort.sequences[rows], "subject": cohort.subjects[rows], "label": experiment.labels[rows]}
    choices = dict(variant.choices)
    if variant.is_score:
        significant = fold.labels > to_model_scale(roster.significant_above, roster.scale)
        choices["threshold"] = _threshold(variant.validation, significant)
        yield "predictions", _rows(key | {"threshold": choices["threshold"]}, **tested, prediction=variant.test)
    else:
        yield "predictions", _rows(key, **tested, prediction=to_study_scale(variant.test, roster.scale))

    if variant.half_width is not None:
        choices["half_width"] = variant.half_width * unit
        lower, upper = bounds(variant.test, variant.half_width, roster.scale)
        yield "intervals", _rows(key, **tested, lower=lower, upper=upper)
    yield "choices", [key | {"choice": name, "value": value} for name, value in choices.items()]

    if variant.grid:
        subjects, positions, counts = np.unique(fold.subjects, return_inverse=True, return_counts=True)
        for setting, values in variant.grid:
            errors = np.bincount(positions, np.abs(np.clip(values, 0, TOP) - fold.labels)) * unit
            yield "validation", _rows(key | setting, subject=subjects, recordings=counts, absolute_error=errors)

    if variant.traces is not None:
        for sequence, (times, scores) in zip(tested["sequence"].tolist(), variant.traces, strict=True):
            scores = scores if variant.is_score else roster.scale[0] + scores * unit
            by_time = dict(zip(times[~np.isnan(times)].round(3).tolist(), scores.tolist(), strict=False))
            times, scores = np.array(list(by_time)), np.array(list(by_time.values()))
            yield "traces", _rows(key | {"sequence": sequence}, time=times, score=scores)


def _rows(shared: Row, **columns: np.ndarray) -> Iterator[Row]:
    """Made only as they are written: the validation table grows as folds × settings × subjects."""
    for cells in zip(*(column.tolist() for column in columns.values()), strict=True):
        yield shared | dict(zip(columns, cells, strict=True))


def _threshold(scores: np.ndarray, significant: np.ndarray) -> float:
    """Where sensitivity + specificity is greatest on validation subjects; without both classes, the SVM's own 0."""
    scores, significant = scores[~np.isnan(scores)], significant[~np.isnan(scores)]
    values, positions = np.unique(scores, return_inverse=True)
    if len(set(significant)) < 2 or len(values) < 2:
        return 0.0
    gains = np.where(significant, -1 / significant.sum(), 1 / (~significant).sum())
    best = int(np.argmax(np.cumsum(np.bincount(positions, gains))[:-1]))
    return float(values[best : best + 2].mean())
