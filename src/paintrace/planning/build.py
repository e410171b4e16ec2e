"""The whole plan of a study."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from paintrace.errors import InputError
from paintrace.evaluation.final_model import ModelJob
from paintrace.evaluation.outside import outside_name
from paintrace.evaluation.predictions import PredictionJob
from paintrace.evaluation.splits import FINAL, Protocol
from paintrace.methods.base import Method, pack
from paintrace.methods.catalogue import methods_of
from paintrace.methods.gram import GramGAK
from paintrace.methods.recommended import Recommended
from paintrace.planning.data_jobs import DataJobs, demands_of
from paintrace.planning.fit_jobs import add_fits, inputs_of
from paintrace.planning.plan import Cost, Files, Plan, flat
from paintrace.planning.report_jobs import add_reporting
from paintrace.planning.roster import Roster, roster_of
from paintrace.study import Study
from paintrace.study.checks import is_outside_predictions

TYPICAL_FRAMES = {"unbc": 242, "biovid": 138, "lee": 450, "sheet": 300}  # before any recording is read


def build_plan(study: Study, earlier_groups: Sequence[list[str]] = (), frames: float | None = None) -> Plan:
    roster = roster_of(study)
    methods, plan = methods_of(study, roster.roll), Plan(study.name)
    outside = {path: _file_digest(path) for path in study.methods if is_outside_predictions(path)}
    demands = demands_of(study, [learner for method in methods for learner in method.learners()])
    data = DataJobs(plan, study, roster, demands, list(earlier_groups), frames or TYPICAL_FRAMES[study.dataset.kind])
    read: Files = {"recordings": data.all_recordings, "checked": data.checked}
    cohort = plan.add("cohort", roster.roll, read)
    results: Files = {"quality": plan.add("quality", roster.roll, read)}
    results["folds"] = plan.add("folds", roster.protocols, {"cohort": cohort})

    fits = add_fits([(method, protocol) for protocol in roster.protocols for method in methods], roster, data, cohort)
    order = [outside_name(name) if name in outside else name for name in study.methods]
    job = PredictionJob(list(map(pack, methods)), roster.protocols, order, outside)
    cost = Cost(
        5 + sum(job.cost.seconds for job in plan.jobs["fit"].values()) / 50,
        1000 + len(roster.roll.members) / 10,
        4,
    )
    results |= plan.add("predict", job, {"cohort": cohort, "fits": fits}, cost)
    scored: Files = {"cohort": cohort, "predictions": results["predictions"], "variants": results["variants"]}
    results |= plan.add("metrics", study.seed, scored, Cost(5 + len(roster.roll.members) / 500, 600, 10))
    results |= _add_extras(study, methods, roster, data, cohort)
    plan.targets = add_reporting(study, roster, data, results | {"cohort": cohort}, outside) + flat(results)
    return plan


def _add_extras(study: Study, methods: list[Method], roster: Roster, data: DataJobs, cohort: str) -> Files:
    """What only some methods give: the Gram kernels' health, and the saved model."""
    extras: Files = {}
    for method in (method for method in methods if not method.suffix):
        if isinstance(method, GramGAK):
            blocks = [
                path for spec in dict.fromkeys(one.spec for one in method.grid) for path in data.blocks(spec, None)
            ]
            extras["health"] = data.plan.add(
                "health", list(map(pack, method.grid)), {"cohort": cohort, "blocks": blocks}, Cost(10, 1000)
            )
        if isinstance(method, Recommended):
            fits = add_fits([(method, Protocol(FINAL))], roster, data, cohort)
            inputs: Files = {**inputs_of(method.learners(), data), "cohort": cohort, "fits": fits}
            job = ModelJob(pack(method), study.regions, study.dataset.reading)
            cost = Cost(5, 600 + method.ridges.megabytes(len(roster.roll.members), data.typical_frames))
            extras["model"] = data.plan.add("model", job, inputs, cost)
    return extras


def _file_digest(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read the outside predictions {path}: {error.strerror}. Correct `methods`.") from None
