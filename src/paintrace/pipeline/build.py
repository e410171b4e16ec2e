"""The whole plan of a study."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from paintrace.evaluation.intake import intake_of
from paintrace.evaluation.outside import outside_name
from paintrace.evaluation.predictions import PredictionJob
from paintrace.methods.base import Method, encode_for_job
from paintrace.methods.catalogue import BUILT_IN
from paintrace.methods.lineup import lineup_of
from paintrace.pipeline.data_jobs import DataJobs
from paintrace.pipeline.named_jobs import add_named_files
from paintrace.pipeline.plan import Files, Needs, Plan, as_list, flat
from paintrace.pipeline.planner import Lengths, Planner
from paintrace.pipeline.reading_jobs import add_reading
from paintrace.pipeline.report_jobs import add_first_answer, add_reporting, checksums_of_files
from paintrace.pipeline.study_jobs import StudyJobs, modules_of
from paintrace.study.checks import is_outside_predictions
from paintrace.study.settings import Study

TYPICAL_FRAMES = {"unbc": 242, "biovid": 138, "lee": 450, "sheet": 300}  # before any recording is read
_RANK = 10**6  # of priority, and more seconds than any chain of jobs takes


def build_plan(study: Study, earlier_groups: Iterable[list[str]] = (), environment: str = "") -> Planner:
    intake = intake_of(study)
    methods = lineup_of(study, intake.roster)
    sequences = [sample.sequence for subject in intake.subjects for sample in subject.samples]
    plan = Plan(study.name)
    planner = Planner(plan, dict.fromkeys(sequences, TYPICAL_FRAMES[study.dataset.kind]), environment)

    read = add_reading(planner, study, intake, [learner for method in methods for learner in method.learners()])
    roster = replace(intake.roster, checksums=read.checksums)
    cohort = planner.add("cohort", roster, {"recordings": read.recordings})
    data = DataJobs(planner, study, read, earlier_groups)
    jobs = StudyJobs(planner, study, intake, data, cohort.output)
    jobs.results.update(planner.add("quality", roster, {"recordings": read.recordings}).outputs)
    jobs.results.update(planner.add("folds", intake.protocols, {"cohort": jobs.cohort}).outputs)

    _add_scoring(jobs, methods)
    for method in methods:
        entry = BUILT_IN.get(method.name)
        if entry and entry.add_jobs and not method.suffix:
            entry.add_jobs(jobs, method)
    first_answer = add_first_answer(jobs, methods)
    plan.targets = add_reporting(jobs) + flat(jobs.results) + first_answer
    add_named_files(jobs, read.subjects)
    _set_priorities(plan, first_answer + as_list(jobs.results.get("model", [])))
    planner.code.save()
    return planner


def estimate_study(study: Study, lengths: Lengths) -> list[Needs]:
    """For each job of a whole run, given the frames of each sequence whose length is known."""
    planner = build_plan(study)
    return [planner.needs_of(job, lengths) for job in planner.plan.jobs_for(planner.plan.targets)]


def _add_scoring(jobs: StudyJobs, methods: list[Method]) -> None:
    planner, study, protocols = jobs.planner, jobs.study, jobs.intake.protocols
    recordings = len(jobs.intake.roster.members)
    outside = checksums_of_files([path for path in study.methods if is_outside_predictions(path)])
    order = [outside_name(name) if name in outside else name for name in study.methods]
    settings = PredictionJob(list(map(encode_for_job, methods)), protocols, order, outside)
    fits = jobs.add_fits(methods, protocols)
    fitting_seconds = sum(job.needs.seconds for job in planner.plan.jobs["fit"].values())
    predict = planner.add(
        "predict",
        settings,
        {"cohort": jobs.cohort, "fits": fits},
        Needs(2 + fitting_seconds / 50, 500 + recordings / 10, 4),
        identity=replace(settings, outside={Path(path).name: checksum for path, checksum in outside.items()}),
        modules=modules_of(methods),
    )
    scored: Files = {"cohort": jobs.cohort} | {name: predict.outputs[name] for name in ("predictions", "variants")}
    metrics = planner.add("metrics", study.seed, scored, Needs(2 + recordings / 500, 400, 10))
    jobs.results.update(predict.outputs | metrics.outputs)


def _set_priorities(plan: Plan, main_results: list[str]) -> None:
    """Snakemake starts the jobs of highest priority first: within each rank, those with the most work after them."""
    seconds_to_come: dict[str, float] = {}  # by file: the longest chain of jobs that starts by reading it
    for job in reversed(plan.jobs_for(plan.targets)):
        chain = job.needs.seconds + max(seconds_to_come.get(path, 0) for path in flat(job.outputs))
        for path in flat(job.inputs) + job.after:
            seconds_to_come[path] = max(seconds_to_come.get(path, 0), chain)
        job.priority = min(round(chain), _RANK - 1)
        if job.stage in ("cohort", "quality", "folds"):  # they are quick, and may show a leak before the heavy work
            job.priority += 2 * _RANK
    for job in plan.jobs_for(main_results):
        job.priority += _RANK
