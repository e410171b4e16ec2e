"""The fitting stage. It holds the labels and the splits, and hides the held-out labels from every learner."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError
from paintrace.evaluation.cohort import Cohort, Roster, cohort_and_labels, load_roster, to_model_scale
from paintrace.evaluation.splits import EXTERNAL, Protocol, Split, Subjects, held_out_sets, make_splits
from paintrace.files.storage import PathLike, save_arrays
from paintrace.methods.base import Encoded, Learner, Training, decode_in_job
from paintrace.methods.columns import as_numbers
from paintrace.methods.data import Data


class Design(Struct, frozen=True):
    """Which rows take part, and which sets of subjects are held out."""

    protocol: Protocol
    inner_folds: int | None
    extremes: bool


class Experiment(NamedTuple):
    cohort: Cohort
    labels: np.ndarray  # on the study's scale
    splits: list[Split]

    def rows_of(self, subjects: Subjects) -> np.ndarray:
        return np.isin(self.cohort.subjects, list(subjects))


class FitJob(Struct, frozen=True):
    design: Design
    learners: list[Encoded]
    part: int = 0  # the held-out sets are cut into `parts` runs, since neighbours share work; this job fits one
    parts: int = 1


class Fitted(Struct):
    """Member `i` of the file stacks learner i's outputs for these sets, in order."""

    job: FitJob
    held_out: list[list[str]]
    counts: list[int]


def experiment_of(roster: Roster, design: Design) -> Experiment:
    cohort, labels = cohort_and_labels(roster)
    own, others = (list(dict.fromkeys(cohort.subjects[rows].tolist())) for rows in (~cohort.external, cohort.external))
    if design.protocol.name == EXTERNAL and not others:
        raise InputError("No recording of `test_dataset` has the study's `features`.")
    splits = make_splits(design.protocol, own, others if design.protocol.name == EXTERNAL else (), design.inner_folds)
    rows = np.ones(len(cohort), bool) if design.protocol.name == EXTERNAL else ~cohort.external
    if design.extremes:
        rows &= np.isin(labels, roster.scale)
    return Experiment(cohort.subset(rows), labels[rows], splits)


def training_for(experiment: Experiment, roster: Roster, held_out: Subjects, extra: Sequence[str]) -> Training:
    hidden = experiment.rows_of(held_out)
    if hidden.all():
        raise InputError("A fold has no training recording. Add subjects, or choose a protocol with more folds.")
    extra_labels = {name: np.where(hidden, np.nan, as_numbers(experiment.cohort.columns[name])) for name in extra}
    return Training(np.where(hidden, np.nan, to_model_scale(experiment.labels, roster.scale)), extra_labels)


def run_fits(
    job: FitJob,
    cohort: PathLike,
    fits: PathLike,
    blocks: Sequence[PathLike] = (),
    trajectories: Sequence[PathLike] = (),
    recordings: Sequence[PathLike] = (),
    frames: Sequence[PathLike] = (),
) -> None:
    roster = load_roster(cohort)
    experiment = experiment_of(roster, job.design)
    sets = [held for held in held_out_sets(experiment.splits) if experiment.rows_of(held).any()]
    sets = sets[len(sets) * job.part // job.parts : len(sets) * (job.part + 1) // job.parts]
    learners: list[Learner] = [decode_in_job(encoded) for encoded in job.learners]
    extra = {name for learner in learners for name in learner.extra_labels()}
    trainings = [training_for(experiment, roster, held, sorted(extra)) for held in sets]
    visible = experiment.cohort.without_columns(extra)
    data = Data(visible, set(roster.references), blocks, trajectories, recordings, frames)
    arrays = {
        str(i): np.concatenate(list(learner.outputs(data, trainings))) for i, learner in enumerate(learners) if sets
    }
    save_arrays(fits, Fitted(job, [sorted(held) for held in sets], [len(t.held_out) for t in trainings]), arrays)
