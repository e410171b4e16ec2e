"""The stage that only the recommended model has: training the saved model."""

from typing import TYPE_CHECKING

from paintrace.evaluation.splits import FINAL, Protocol
from paintrace.methods.base import encode_part
from paintrace.methods.recommended.method import Recommended
from paintrace.pipeline.plan import Files, Needs

if TYPE_CHECKING:
    from paintrace.pipeline.planner import Planner


def add_jobs(planner: "Planner", method: Recommended) -> None:
    from paintrace.methods.recommended.final_model import ModelJob
    from paintrace.pipeline.fit_jobs import add_fits, inputs_of

    data, study = planner.data, planner.data.study
    fits = add_fits([(method, Protocol(FINAL))], planner.intake, data, planner.cohort)
    inputs: Files = {**inputs_of(method.learners(), data), "cohort": planner.cohort, "fits": fits}
    job = ModelJob(encode_part(method), study.regions, study.dataset.reading)
    needs = Needs(5, 600 + method.ridges.megabytes(len(planner.intake.roster.members), data.typical_frames))
    planner.results["model"] = data.plan.add("model", job, inputs, needs)
