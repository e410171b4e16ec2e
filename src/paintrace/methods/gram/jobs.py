"""The stages that only the Gram method has: its kernels' health, its times, and its kernels by name."""

from typing import TYPE_CHECKING

from paintrace.methods.base import encode_for_job
from paintrace.methods.gram.build import methods_of
from paintrace.methods.gram.matrix import MatrixJob
from paintrace.methods.gram.method import GramGAK
from paintrace.pipeline.plan import Files, Needs
from paintrace.pipeline.planner import Lengths, sampling_label, smoothing_label

if TYPE_CHECKING:
    from paintrace.pipeline.study_jobs import StudyJobs

TIMING_THREADS = 6  # as the paper's laptop had; on a small machine the job then runs alone
_SECONDS_A_TIMED_CELL = 3e-9  # a cell is a pair of frames


def add_jobs(jobs: "StudyJobs", method: GramGAK) -> None:
    from paintrace.report.contents import tables_of

    specs = dict.fromkeys(learner.spec for learner in method.grid)
    inputs: Files = {"cohort": jobs.cohort, "blocks": [path for spec in specs for path in jobs.data.blocks(spec)]}
    jobs.results.update(
        jobs.planner.add("health", list(map(encode_for_job, method.grid)), inputs, Needs(3, 600)).outputs
    )
    if any("timings" in table.needs for table in tables_of(jobs.study)):
        inputs = {"cohort": jobs.cohort, "trajectories": jobs.trajectories()}
        jobs.results.update(jobs.planner.add("timings", None, inputs, _timing_needs).outputs)


def _timing_needs(lengths: Lengths) -> Needs:
    return Needs(2 + _SECONDS_A_TIMED_CELL * sum(lengths.values()) ** 2, 1000, threads=TIMING_THREADS)


def add_kernel_matrices(jobs: "StudyJobs") -> None:
    """For each region and each setting of the study's grid, whether or not the study runs this method."""
    roster = jobs.intake.roster
    method = next(iter(methods_of(jobs.study, jobs.study.features[0], roster)))
    assert isinstance(method, GramGAK)
    needs = Needs(1, 300 + 10e-6 * len(roster.members) ** 2)
    for learner in method.grid:
        spec = learner.spec
        inputs: Files = {"cohort": jobs.cohort, "blocks": jobs.data.blocks(spec)}
        setting = {
            "smoothing": smoothing_label(spec.smoothing),
            "sigma": f"{learner.sigma:.10g}",
            "sampling": sampling_label(spec.step),
        }
        for region in spec.channels:
            settings = MatrixJob(spec, region, learner.sigma)
            jobs.planner.add("kernel_matrix", settings, inputs, needs, wildcards={"region": region} | setting)
