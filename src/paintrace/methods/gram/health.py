"""Kernel health: is it near the identity or a constant, is it indefinite, and how much of it is clip length?"""

import math
from collections.abc import Sequence

import numpy as np

from paintrace.evaluation.cohort import cohort_and_labels, load_roster
from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike
from paintrace.kernel.blocks import Kernels
from paintrace.kernel.similarity import distances_of, similarities
from paintrace.methods.base import Encoded, decode_in_job
from paintrace.methods.gram.method import KernelSVRs

MOST_RECORDINGS = 1500  # evenly spread; a larger matrix's least eigenvalue can only be lower
LENGTH_SAMPLE = 250  # recordings that the share of clip length is estimated from
COLUMNS = (
    "lambda", "sigma", "sampling", "kernel", "recordings", "p05", "median", "p95", "least_eigenvalue",
    "length_share", "simulated"
)  # fmt: skip


def still_face_distances(lengths: np.ndarray) -> np.ndarray:
    """Δ between identical still faces, whose L is the logarithm of the number of alignments (Delannoy's)."""
    from scipy.special import gammaln, logsumexp

    values, positions = np.unique(lengths - 1, return_inverse=True)
    logs, log_factorial = np.empty((len(values), len(values))), gammaln(np.arange(1, 2 * values[-1] + 2))
    for i, n in enumerate(values):
        m, k = values[i:, None], np.arange(n + 1)  # k diagonal steps
        terms = log_factorial[n + m - k] - log_factorial[k] - log_factorial[n - k] - log_factorial[m - k]
        logs[i, i:] = logs[i:, i] = logsumexp(terms, axis=1)
    return distances_of(logs)[np.ix_(positions, positions)]


def write_health(job: list[Encoded], cohort: PathLike, blocks: Sequence[PathLike], health: PathLike) -> None:
    roster = load_roster(cohort)
    members = cohort_and_labels(roster)[0]
    members = members.subset(np.arange(0, len(members), math.ceil(len(members) / MOST_RECORDINGS)))
    pairs, rows = np.triu_indices(len(members), 1), []
    learners: list[KernelSVRs] = [decode_in_job(encoded) for encoded in job]
    steps = {learner.spec.step for learner in learners}
    few = np.arange(0, len(members), math.ceil(len(members) / LENGTH_SAMPLE))
    among = np.triu_indices(len(few), 1)
    by_length = {step: still_face_distances(np.maximum((members.lengths[few] - 1) // step, 1))[among] for step in steps}
    for learner in learners:
        kernels, still = Kernels(learner.spec, blocks, members.sequences.tolist()), by_length[learner.spec.step]
        for channel in learner.spec.channels:
            distances = kernels.distances(channel, learner.sigma)
            found = distances[few[among[0]], few[among[1]]]
            both_vary = np.ptp(still) > 1e-9 and np.ptp(found) > 0
            share = np.corrcoef(still, found)[0, 1] ** 2 if both_vary else 0.0
            kernel = similarities(distances).astype(float)
            values = [*np.quantile(kernel[pairs], [0.05, 0.5, 0.95]), np.linalg.eigvalsh(kernel)[0], share]
            cells = [channel, len(members), *map(float, values), roster.simulated]
            rows.append(learner.setting | dict(zip(COLUMNS[3:], cells, strict=True)))
    write_csv(health, COLUMNS, rows)
