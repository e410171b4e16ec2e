"""A user's scikit-learn estimator as a method."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.methods.base import Fold, Learner, Method, Training, Variant, least_error
from paintrace.methods.data import Data
from paintrace.methods.own.loading import load_class

TUNED = "tuned"


class Estimator(Learner, frozen=True, kw_only=True):
    """Outputs are (rows, settings), for the settings of the class's `grid`."""

    target: str
    source_digest: str  # so that editing the module refits it
    seed: int
    uses = "trajectories"

    def seconds(self, recordings: int) -> float:
        return 0.1

    def megabytes(self, recordings: int, frames: float) -> float:
        return 2000 + 2e-3 * recordings * frames

    def grid(self) -> list[dict[str, Any]]:
        from sklearn.model_selection import ParameterGrid

        return list(ParameterGrid(getattr(load_class(self.target), "grid", {})))

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        kind, faces, grid = load_class(self.target), data.faces(self.features), self.grid()
        for face in faces:
            face.flags.writeable = False  # an edit in one fold must not reach the next
        for training in progress(trainings, self.target):
            seen, held_out, columns = training.seen, training.held_out, []
            for setting in grid:
                estimator = kind()
                seeded = {"random_state": self.seed} if estimator.get_params().get("random_state", 0) is None else {}
                estimator.set_params(**seeded | setting).fit([faces[i] for i in seen], training.labels[seen])
                # One subject at a time: an estimator that looks across its inputs must not mix test with validation.
                subjects, column = data.cohort.subjects[held_out], np.empty(len(held_out))
                for subject in np.unique(subjects):
                    rows = subjects == subject
                    column[rows] = self._checked(estimator.predict([faces[i] for i in held_out[rows]]), rows.sum())
                columns.append(column)
            yield np.column_stack(columns)

    def _checked(self, predictions: Any, count: int) -> np.ndarray:
        values = np.ravel(predictions).astype(float)
        if len(values) != count or not np.isfinite(values).all():
            raise InputError(f"`{self.target}`.predict must give one finite number for each recording.")
        return values


class OwnMethod(Method, frozen=True, kw_only=True):
    estimator: Estimator
    main_variant = TUNED
    inner_folds = 4

    @property
    def name(self) -> str:
        return self.estimator.target

    def learners(self) -> list[Learner]:
        return [self.estimator]

    def combine(self, fold: Fold) -> dict[str, Variant]:
        choices = [{name: str(value) for name, value in setting.items()} for setting in self.estimator.grid()]
        return {TUNED: least_error(fold.validation[0], fold.test[0], fold.labels, choices)}
