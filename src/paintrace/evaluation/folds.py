"""From saved outputs to what each method knows in each test fold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.evaluation.cohort import Roster, to_model_scale
from paintrace.evaluation.runner import Design, Experiment, Fitted, experiment_of
from paintrace.evaluation.splits import Protocol, Subjects
from paintrace.files.storage import PathLike, load_header, open_arrays
from paintrace.methods.base import Encoded, Fold, Method, encode_for_job


class Placed(NamedTuple):
    """A fold, and the rows of its experiment that it covers."""

    number: int
    fold: Fold
    validation_rows: np.ndarray
    test_rows: np.ndarray


def design_of(method: Method, protocol: Protocol) -> Design:
    if method.inner_folds is not None:
        protocol = msgspec.structs.replace(protocol, validation_subjects=None)
    return Design(protocol, method.inner_folds, method.extremes)


def identity(design: Design, learner: Encoded) -> bytes:
    return msgspec.json.encode([design, learner], order="sorted")


class SavedFits:
    def __init__(self, roster: Roster, paths: Sequence[PathLike]) -> None:
        self.roster = roster
        self._places: dict[bytes, list[tuple[PathLike, int]]] = {}
        for path in paths:
            job = load_header(path, Fitted).job
            for member, learner in enumerate(job.learners):
                self._places.setdefault(identity(job.design, learner), []).append((path, member))

    def outputs(self, design: Design, learner: Encoded) -> dict[Subjects, np.ndarray]:
        found: dict[Subjects, np.ndarray] = {}
        for path, member in self._places[identity(design, learner)]:
            with open_arrays(path, Fitted) as (fitted, arrays):
                if fitted.held_out:
                    pieces = np.split(arrays[str(member)], np.cumsum(fitted.counts)[:-1])
                    found |= zip(map(frozenset, fitted.held_out), pieces, strict=True)
        return found

    def folds(self, method: Method, protocol: Protocol) -> tuple[Experiment, Iterator[Placed]]:
        design = design_of(method, protocol)
        experiment = experiment_of(self.roster, design)
        return experiment, self._folds(
            experiment, [self.outputs(design, encode_for_job(one)) for one in method.learners()]
        )

    def _folds(self, experiment: Experiment, outputs: list[dict[Subjects, np.ndarray]]) -> Iterator[Placed]:
        labels = to_model_scale(experiment.labels, self.roster.scale)
        for number, split in enumerate(experiment.splits, start=1):
            test_rows = np.flatnonzero(experiment.rows_of(split.test))
            scored = [(inner.held_out, experiment.rows_of(inner.scored)) for inner in split.inner]
            picks = [(held, rows[experiment.rows_of(held)]) for held, rows in scored if rows.any()]
            if not len(test_rows):
                continue
            if not picks:
                raise InputError(
                    "A fold's validators have no label at the ends of the scale. Set `gram_gak.extremes: false`."
                )
            rows = np.concatenate([np.flatnonzero(rows) for _, rows in scored])
            validation = [np.concatenate([each[held][pick] for held, pick in picks]) for each in outputs]
            test = [each[split.test] for each in outputs]
            yield Placed(
                number,
                Fold(validation, labels[rows], experiment.cohort.subjects[rows], test),
                rows,
                test_rows,
            )
