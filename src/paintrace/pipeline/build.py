"""The whole plan of a study."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from paintrace.errors import InputError
from paintrace.evaluation.intake import intake_of
from paintrace.evaluation.outside import outside_name
from paintrace.evaluation.predictions import PredictionJob
from paintrace.methods.base import encode_part
from paintrace.methods.catalogue import BUILT_IN
from paintrace.methods.lineup import lineup_of
from paintrace.pipeline.data_jobs import DataJobs, demands_of
from paintrace.pipeline.fit_jobs import add_fits
from paintrace.pipeline.plan import Files, Needs, Plan, flat
from paintrace.pipeline.planner import Planner
from paintrace.pipeline.report_jobs import add_reporting
from paintrace.study.checks import is_outside_predictions
from paintrace.study.settings import Study

TYPICAL_FRAMES = {"unbc": 242, "biovid": 138, "lee": 450, "sheet": 300}  # before any recording is read


def build_plan(study: Study, earlier_groups: Sequence[list[str]] = (), frames: float | None = None) -> Plan:
    intake = intake_of(study)
    methods, plan = lineup_of(study, intake.roster), Plan(study.name)
    outside = {path: _file_digest(path) for path in study.methods if is_outside_predictions(path)}
    demands = demands_of(study, [learner for method in methods for learner in method.learners()])
    data = DataJobs(plan, study, intake, demands, list(earlier_groups), frames or TYPICAL_FRAMES[study.dataset.kind])
    read: Files = {"recordings": data.all_recordings, "checked": data.checked}
    cohort = plan.add("cohort", intake.roster, read)
    results: Files = {"quality": plan.add("quality", intake.roster, read)}
    results["folds"] = plan.add("folds", intake.protocols, {"cohort": cohort})

    fits = add_fits([(method, protocol) for protocol in intake.protocols for method in methods], intake, data, cohort)
    order = [outside_name(name) if name in outside else name for name in study.methods]
    job = PredictionJob(list(map(encode_part, methods)), intake.protocols, order, outside)
    needs = Needs(
        5 + sum(job.needs.seconds for job in plan.jobs["fit"].values()) / 50,
        1000 + len(intake.roster.members) / 10,
        4,
    )
    results |= plan.add("predict", job, {"cohort": cohort, "fits": fits}, needs)
    scored: Files = {"cohort": cohort, "predictions": results["predictions"], "variants": results["variants"]}
    results |= plan.add("metrics", study.seed, scored, Needs(5 + len(intake.roster.members) / 500, 600, 10))
    for method in methods:
        if not method.suffix and (entry := BUILT_IN.get(method.name)) and entry.add_jobs:
            entry.add_jobs(Planner(intake, data, cohort, results), method)
    plan.targets = add_reporting(study, intake, data, results | {"cohort": cohort}, outside) + flat(results)
    return plan


def _file_digest(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read the outside predictions {path}: {error.strerror}. Correct `methods`.") from None
