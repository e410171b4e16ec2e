"""One whole kernel in a file of its own, for users' own rules."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from paintrace.evaluation.cohort import load_roster
from paintrace.files.storage import PathLike, writing
from paintrace.kernel.blocks import Kernels
from paintrace.kernel.similarity import similarities
from paintrace.trajectories.specs import GramSpec


class MatrixJob(Struct, frozen=True):
    spec: GramSpec
    region: str
    sigma: float


def write_kernel_matrix(job: MatrixJob, cohort: PathLike, blocks: Sequence[PathLike], kernel: PathLike) -> None:
    """The normalised kernel K between the scored recordings, with their names and their subjects'."""
    roster = load_roster(cohort)
    sequences, subjects = [member.sequence for member in roster.members], [member.subject for member in roster.members]
    matrix = similarities(Kernels(job.spec, blocks, sequences).distances(job.region, job.sigma))
    with writing(kernel, private=True) as file:
        np.savez(file, kernel=matrix, sequences=sequences, subjects=subjects, simulated=roster.simulated)
