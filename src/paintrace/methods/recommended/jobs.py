"""The stage that only the recommended model has: training the saved model."""

from statistics import fmean
from typing import TYPE_CHECKING

from paintrace.methods.base import encode_for_job
from paintrace.methods.recommended.method import Recommended
from paintrace.pipeline.plan import Needs
from paintrace.pipeline.planner import Lengths

if TYPE_CHECKING:
    from paintrace.pipeline.study_jobs import StudyJobs


def add_jobs(jobs: "StudyJobs", method: Recommended) -> None:
    from paintrace.methods.recommended.final_model import ModelJob

    def needs(lengths: Lengths) -> Needs:
        return Needs(2, 400 + max(learner.megabytes(len(lengths), fmean(lengths.values())) for learner in learners))

    learners, study = method.learners(), jobs.study
    inputs = jobs.inputs_of(learners) | {"cohort": jobs.cohort}
    settings = ModelJob(encode_for_job(method), study.regions, study.dataset.reading)
    jobs.results.update(jobs.planner.add("model", settings, inputs, needs).outputs)
