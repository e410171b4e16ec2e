"""The learning curve: the recommended model, trained on ever more of the subjects and tested on the others."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from paintrace.evaluation.cohort import Roster, cohort_and_labels, load_roster, to_study_scale
from paintrace.evaluation.keys import Row, estimate, with_interval
from paintrace.evaluation.runner import Experiment, training_for
from paintrace.evaluation.splits import require_enough_subjects
from paintrace.evaluation.threshold import threshold_of
from paintrace.files.csv_files import write_marked
from paintrace.files.storage import PathLike
from paintrace.methods.data import Data
from paintrace.methods.recommended.method import FusedRidges, Recommended
from paintrace.pipeline.plan import Needs

if TYPE_CHECKING:
    import pandas as pd

    from paintrace.pipeline.study_jobs import StudyJobs

COLUMNS = ("training_subjects", "models", "subjects", "measure", *with_interval("value"), *with_interval("gain"))
STEPS = 5  # the curve trains on one to four fifths of the subjects


class CurveJob(Struct, frozen=True):
    learner: FusedRidges
    seed: int


def add_curve_job(jobs: "StudyJobs", method: Recommended) -> None:
    learner, recordings = method.ridges, len(jobs.intake.roster.members)
    inputs = jobs.inputs_of([learner]) | {"cohort": jobs.cohort}
    whole_fits = STEPS * (STEPS - 1) / 2
    needs = Needs(2 + whole_fits * learner.seconds(recordings), 400 + learner.megabytes(recordings, 0))
    jobs.results.update(jobs.planner.add("learning_curve", CurveJob(learner, jobs.study.seed), inputs, needs).outputs)


def write_learning_curve(
    job: CurveJob, cohort: PathLike, trajectories: Sequence[PathLike], learning_curve: PathLike
) -> None:
    """Write a row for each number of training subjects: the MAE or AUC, and its paired gain over the row before."""
    roster = load_roster(cohort)
    rows = _rows(curve_predictions(job, roster, trajectories), roster, job.seed)
    write_marked(learning_curve, COLUMNS, rows, roster.simulated)


def held_out_sets(subjects: Sequence[str], seed: int) -> list[frozenset[str]]:
    """Who is tested while the others train. At each size, everyone is tested at least once.

    The subjects are shuffled into a ring, and runs of each size that start at STEPS places train.

    Examples
    --------
    >>> sorted({len(held) for held in held_out_sets(list("abcdefghij"), seed=0)})
    [2, 4, 6, 8]
    """
    ring, count = np.random.default_rng(seed).permutation(subjects), len(subjects)
    sizes = [size for size in np.arange(1, STEPS) * count // STEPS if size >= 2]
    starts = np.arange(STEPS) * count // STEPS
    return list(dict.fromkeys(frozenset(np.roll(ring, -start)[size:].tolist()) for size in sizes for start in starts))


def curve_predictions(job: CurveJob, roster: Roster, trajectories: Sequence[PathLike]) -> "pd.DataFrame":
    """Every model's test predictions, with its number as `fold` and its count of `training_subjects`."""
    import pandas as pd

    everyone, labels = cohort_and_labels(roster)
    experiment = Experiment(everyone.subset(~everyone.external), labels[~everyone.external], splits=[])
    cohort = experiment.cohort
    subjects = list(dict.fromkeys(cohort.subjects.tolist()))
    require_enough_subjects("learning curve", len(subjects))  # listed subjects may have dropped out
    sets = held_out_sets(subjects, job.seed)
    trainings = [training_for(experiment, roster, held, extra=()) for held in sets]
    outputs = job.learner.outputs(Data(cohort, set(roster.references), trajectory_files=trajectories), trainings)
    tables = []
    for fold, (held, training, output) in enumerate(zip(sets, trainings, outputs, strict=True)):
        rows, model = training.held_out, {"fold": fold, "training_subjects": len(subjects) - len(held)}
        tested = {"subject": cohort.subjects[rows], "label": experiment.labels[rows]}
        tables.append(pd.DataFrame(model | tested | {"prediction": to_study_scale(output[:, 0], roster.scale)}))
    return pd.concat(tables, ignore_index=True)


def _rows(tested: "pd.DataFrame", roster: Roster, seed: int) -> Iterator[Row]:
    from paintrace.evaluation.measures import auc, mae
    from paintrace.evaluation.resampling import Resampling

    resampling, threshold = Resampling.of(tested["subject"], seed), threshold_of(roster)
    before = None
    for size, rows in tested.groupby("training_subjects"):
        if threshold.two_valued:
            draws = auc(rows, resampling, rows["label"].to_numpy() > threshold.value, rows["fold"].to_numpy())
            measure, merit, greatest = "auc", draws, 1.0
        else:
            draws = mae(rows, resampling)
            measure, merit, greatest = "mae", -draws, np.inf
        row = {"training_subjects": size, "models": rows["fold"].nunique(), "subjects": len(resampling.subjects)}
        row |= estimate("value", np.clip(resampling.interval(draws), 0, greatest).tolist())
        if before is not None:
            row |= estimate("gain", resampling.interval(merit - before))
        before = merit
        yield row | {"measure": measure}
