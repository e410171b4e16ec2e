"""A plan while it is being built."""

from typing import NamedTuple

from paintrace.evaluation.intake import Intake
from paintrace.pipeline.data_jobs import DataJobs
from paintrace.pipeline.plan import Files


class Planner(NamedTuple):
    intake: Intake
    data: DataJobs
    cohort: str
    results: Files
