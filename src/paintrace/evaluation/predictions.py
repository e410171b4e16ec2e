"""The selection stage: each method settles its choices on validation outputs, and predicts the test folds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from paintrace.cohort import TOP, Roll, load_roll, to_model_scale, to_study_scale
from paintrace.csv_files import write_marked
from paintrace.evaluation.folds import Placed, SavedFits
from paintrace.evaluation.outside import OUTSIDE, outside_name, outside_predictions
from paintrace.evaluation.runner import Experiment
from paintrace.evaluation.splits import Protocol
from paintrace.methods.base import Method, Packed, Variant, unpack
from paintrace.methods.columns import faceless_inputs, fit_linear
from paintrace.progress import progress
from paintrace.recommended.conformal import bounds
from paintrace.storage import PathLike

KEY = ("method", "variant", "protocol", "fold")
COLUMNS = {
    "predictions": (*KEY, "sequence", "subject", "label", "prediction"),
    "variants": ("method", "variant", "features", "role", "kind", "rows", "calibration"),
    "choices": (*KEY, "choice", "value"),
    "validation": (*KEY, "lambda", "sigma", "sampling", "subject", "recordings", "absolute_error"),
    "intervals": (*KEY, "sequence", "subject", "label", "lower", "upper"),
    "traces": (*KEY, "sequence", "time", "score"),
}
WITH_COVARIATES = "_with_covariates"
Row = dict[str, Any]


class PredictionJob(Struct, frozen=True):
    methods: list[Packed]
    protocols: list[Protocol]
    order: list[str]  # of the methods' names
    outside: dict[str, str] = {}  # files of outside predictions, and their digests


def write_predictions(job: PredictionJob, cohort: PathLike, fits: Sequence[PathLike], **outputs: PathLike) -> None:
    """`outputs` has a path for each table of COLUMNS."""
    roll = load_roll(cohort)
    saved, tables = SavedFits(roll, fits), defaultdict(list)
    methods: list[Method] = [unpack(packed) for packed in job.methods]
    described: dict[tuple[str, str], Row] = {}
    for protocol in job.protocols:
        for method in progress(methods, f"choosing settings, {protocol.name}"):
            experiment, folds = saved.folds(method, protocol)
            for placed in folds:
                for name, variant in _variants(method, experiment, placed, roll).items():
                    key: Row = dict(
                        zip(
                            KEY,
                            (method.name, name + method.suffix, protocol.name, placed.number),
                            strict=True,
                        )
                    )
                    described.setdefault((method.name, key["variant"]), key | _description(method, name, variant))
                    for table, row in _rows(variant, experiment, placed, roll):
                        if table != "traces" or placed.number == 1 or protocol.repeats == 1:
                            tables[table].append(key | row)
    tables["variants"] = list(described.values())
    for path in job.outside:
        tables["predictions"] += outside_predictions(path, roll, job.protocols)
        about: Row = {"role": "main", "kind": "estimate", "rows": "all", "calibration": "unknown"}
        tables["variants"].append({"method": outside_name(path), "variant": OUTSIDE} | about)
    for table in ("predictions", "variants"):  # the first method is the main one
        tables[table].sort(
            key=lambda row: job.order.index(row["method"]) if row["method"] in job.order else len(job.order)
        )
    for table, columns in COLUMNS.items():
        write_marked(outputs[table], columns, tables[table], roll.simulated)


def _variants(method: Method, experiment: Experiment, placed: Placed, roll: Roll) -> dict[str, Variant]:
    variants = method.combine(placed.fold)
    if roll.covariates and not method.is_control and not method.suffix:
        variants[method.main_variant + WITH_COVARIATES] = _with_covariates(
            variants[method.main_variant], experiment, placed, roll
        )
    return {name: variant for name, variant in variants.items() if name in method.only or not method.only}


def _with_covariates(face: Variant, experiment: Experiment, placed: Placed, roll: Roll) -> Variant:
    """A line on the covariates, the clip's length and the face's held-out prediction, to see what the last adds."""
    known = ~np.isnan(face.validation)
    seen, labels = placed.validation_rows[known], placed.fold.labels[known]
    if not len(seen):
        seen, labels, known = placed.validation_rows, placed.fold.labels, ~known
    outputs = np.zeros(len(experiment.cohort))
    outputs[placed.test_rows], outputs[seen] = face.test, np.nan_to_num(face.validation[known])
    inputs = np.column_stack([faceless_inputs(experiment.cohort, roll.covariates, seen, with_length=True), outputs])
    fitted = fit_linear(inputs, seen, labels)
    # Held-out predictions fall as their own subject's labels rise. A negative slope would feed on that.
    if fitted[seen] @ (outputs - fit_linear(inputs[:, :-1], seen, outputs[seen]))[seen] <= 0:
        fitted = fit_linear(inputs[:, :-1], seen, labels)
    return Variant(fitted[placed.validation_rows], fitted[placed.test_rows])


def _description(method: Method, name: str, variant: Variant) -> Row:
    is_main = name == method.main_variant and not method.suffix
    return {
        "features": method.features,
        "role": "control" if method.is_control else "main" if is_main else "other",
        "kind": "score" if variant.is_score else "estimate",
        "rows": "extremes" if method.extremes else "all",
        "calibration": method.calibrated,
    }


def _rows(variant: Variant, experiment: Experiment, placed: Placed, roll: Roll) -> Iterator[tuple[str, Row]]:
    cohort, fold, unit = experiment.cohort, placed.fold, (roll.scale[1] - roll.scale[0]) / TOP
    rows = placed.test_rows
    columns = (
        cohort.sequences[rows].tolist(),
        cohort.subjects[rows].tolist(),
        experiment.labels[rows].tolist(),
    )
    tested = [dict(zip(("sequence", "subject", "label"), values, strict=True)) for values in zip(*columns, strict=True)]
    predictions = variant.test if variant.is_score else to_study_scale(variant.test, roll.scale)
    yield from (("predictions", row | {"prediction": p}) for row, p in zip(tested, predictions.tolist(), strict=True))
    choices = dict(variant.choices)
    if variant.is_score:
        choices["threshold"] = _threshold(
            variant.validation, fold.labels > to_model_scale(roll.significant_above, roll.scale)
        )
    if variant.half_width is not None:
        choices["half_width"] = variant.half_width * unit
        ends = [end.tolist() for end in bounds(variant.test, variant.half_width, roll.scale)]
        yield from (("intervals", row | {"lower": a, "upper": b}) for row, a, b in zip(tested, *ends, strict=True))
    yield from (("choices", {"choice": name, "value": value}) for name, value in choices.items())
    subjects, positions, counts = np.unique(fold.subjects, return_inverse=True, return_counts=True)
    for setting, values in variant.grid:
        errors = np.bincount(positions, np.abs(np.clip(values, 0, TOP) - fold.labels)) * unit
        for subject, count, error in zip(subjects.tolist(), counts.tolist(), errors.tolist(), strict=True):
            yield "validation", setting | {"subject": subject, "recordings": count, "absolute_error": error}
    for row, (times, scores) in zip(tested, [] if variant.traces is None else variant.traces, strict=False):
        scores = scores if variant.is_score else roll.scale[0] + scores * unit
        for time, score in dict(zip(times[times == times].round(3).tolist(), scores.tolist(), strict=False)).items():
            yield "traces", row | {"time": time, "score": score}


def _threshold(scores: np.ndarray, significant: np.ndarray) -> float:
    """Where sensitivity + specificity is greatest on validation subjects; without both classes, the SVM's own 0."""
    scores, significant = scores[~np.isnan(scores)], significant[~np.isnan(scores)]
    values, positions = np.unique(scores, return_inverse=True)
    if len(set(significant)) < 2 or len(values) < 2:
        return 0.0
    gains = np.where(significant, -1 / significant.sum(), 1 / (~significant).sum())
    best = int(np.argmax(np.cumsum(np.bincount(positions, gains))[:-1]))
    return float(values[best : best + 2].mean())
