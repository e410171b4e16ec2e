"""The `predict` stage: each method settles its choices on validation outputs, and predicts the test folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from paintrace.evaluation.cohort import Roster, load_roster
from paintrace.evaluation.fold_rows import fold_rows
from paintrace.evaluation.folds import Placed, SavedFits
from paintrace.evaluation.keys import KEY, WITH_COVARIATES, Row
from paintrace.evaluation.outside import OUTSIDE, outside_name, outside_predictions
from paintrace.evaluation.runner import Experiment
from paintrace.evaluation.splits import Protocol
from paintrace.files.csv_files import write_marked
from paintrace.files.progress import progress
from paintrace.files.storage import PathLike
from paintrace.methods.base import Encoded, Method, Variant, decode_in_job
from paintrace.methods.columns import faceless_inputs, fit_linear

COLUMNS = {
    "predictions": (*KEY, "fold", "sequence", "subject", "label", "prediction", "threshold"),
    "variants": ("method", "variant", "features", "role", "kind", "rows", "calibration", "uses_face"),
    "choices": (*KEY, "fold", "choice", "value"),
    "validation": (*KEY, "fold", "lambda", "sigma", "sampling", "subject", "recordings", "absolute_error"),
    "intervals": (*KEY, "fold", "sequence", "subject", "label", "lower", "upper"),
    "traces": (*KEY, "fold", "sequence", "time", "score"),
}


class PredictionJob(Struct, frozen=True):
    methods: list[Encoded]
    protocols: list[Protocol]
    order: list[str]  # of the methods' names
    outside: dict[str, str] = {}  # files of outside predictions, and their digests


def write_predictions(job: PredictionJob, cohort: PathLike, fits: Sequence[PathLike], **outputs: PathLike) -> None:
    """`outputs` has a path for each table of COLUMNS."""
    roster = load_roster(cohort)
    saved = SavedFits(roster, fits)
    tables: dict[str, list[Iterable[Row]]] = defaultdict(list)
    methods: list[Method] = [decode_in_job(encoded) for encoded in job.methods]
    described: dict[tuple[str, str], Row] = {}
    for protocol in job.protocols:
        for method in progress(methods, f"choosing settings, {protocol.name}"):
            experiment, folds = saved.folds(method, protocol)
            for placed in folds:
                for name, variant in _variants(method, experiment, placed, roster).items():
                    names = method.name, name + method.suffix, protocol.name
                    key: Row = dict(zip(KEY, names, strict=True), fold=placed.number)
                    described.setdefault(names[:2], key | _description(method, name, variant))
                    for table, rows in fold_rows(key, variant, experiment, placed, roster):
                        if table != "traces" or placed.number == 1 or protocol.repeats == 1:
                            tables[table].append(rows)
    tables["variants"] = [described.values()]
    for path in job.outside:
        tables["predictions"].append(outside_predictions(path, roster, job.protocols))
        about = {"role": "main", "kind": "estimate", "rows": "all", "calibration": "unknown", "uses_face": True}
        tables["variants"].append([{"method": outside_name(path), "variant": OUTSIDE} | about])
    places = {name: place for place, name in enumerate(job.order)}
    for table, columns in COLUMNS.items():
        rows = chain.from_iterable(tables[table])
        if table in ("predictions", "variants"):  # the first method is the main one
            rows = sorted(rows, key=lambda row: places.get(row["method"], len(places)))
        write_marked(outputs[table], columns, rows, roster.simulated)


def _variants(method: Method, experiment: Experiment, placed: Placed, roster: Roster) -> dict[str, Variant]:
    variants = method.combine(placed.fold)
    if roster.covariates and not method.is_control and not method.suffix:
        variants[method.main_variant + WITH_COVARIATES] = _with_covariates(
            variants[method.main_variant], experiment, placed, roster
        )
    return {name: variant for name, variant in variants.items() if name in method.only or not method.only}


def _with_covariates(face: Variant, experiment: Experiment, placed: Placed, roster: Roster) -> Variant:
    """A line on the covariates, the clip's length and the face's held-out prediction, to see what the last adds."""
    known = ~np.isnan(face.validation)
    if not known.any():  # a classifier whose inner fits all had one class: the line then rests on the covariates
        known[:] = True
    seen, labels = placed.validation_rows[known], placed.fold.labels[known]
    outputs = np.zeros(len(experiment.cohort))
    outputs[placed.test_rows], outputs[seen] = face.test, np.nan_to_num(face.validation[known])
    faceless = faceless_inputs(experiment.cohort, roster.covariates, seen, with_length=True)
    fitted = fit_linear(np.column_stack([faceless, outputs]), seen, labels)
    # Held-out predictions fall as their own subject's labels rise. A negative slope would feed on that.
    beyond_faceless = outputs - fit_linear(faceless, seen, outputs[seen])
    if fitted[seen] @ beyond_faceless[seen] <= 0:
        fitted = fit_linear(faceless, seen, labels)
    return Variant(fitted[placed.validation_rows], fitted[placed.test_rows])


def _description(method: Method, name: str, variant: Variant) -> Row:
    return {
        "features": method.features,
        "role": _role(method, name),
        "kind": "score" if variant.is_score else "estimate",
        "rows": "extremes" if method.extremes else "all",
        "calibration": method.calibration,
        "uses_face": not method.is_control or any(learner.uses for learner in method.learners()),
    }


def _role(method: Method, name: str) -> str:
    if method.is_control:
        return "control"
    return "main" if name == method.main_variant and not method.suffix else "other"
