"""What `recommended` brings to the catalogue."""

from typing import TYPE_CHECKING

from paintrace.methods.entry import MethodEntry
from paintrace.methods.recommended.build import methods_of
from paintrace.methods.recommended.jobs import add_jobs
from paintrace.methods.recommended.learning_curve import add_curve_job
from paintrace.methods.recommended.method import Recommended
from paintrace.methods.recommended.report import REPORTING
from paintrace.methods.recommended.settings import RecommendedSettings

if TYPE_CHECKING:
    from paintrace.pipeline.study_jobs import StudyJobs


def _add_model_and_curve(jobs: "StudyJobs", method: Recommended) -> None:
    add_jobs(jobs, method)
    add_curve_job(jobs, method)


RECOMMENDED = MethodEntry(
    name="recommended",
    title="Recommended model",
    settings=RecommendedSettings,
    methods_of=methods_of,
    add_jobs=_add_model_and_curve,
    report=REPORTING,
)
