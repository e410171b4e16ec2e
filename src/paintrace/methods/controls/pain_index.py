"""The control that needs next to no training: a straight line on how far the pain index rises."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np

from paintrace.methods.base import Learner, Training
from paintrace.methods.columns import fit_linear
from paintrace.methods.data import Data
from paintrace.study.data import Calibration
from paintrace.trajectories.actions import ACTIONS
from paintrace.trajectories.calibration import calibrated
from paintrace.trajectories.measures import PAIN_INDEX
from paintrace.trajectories.subject import load_descriptions


class PainIndexLine(Learner, frozen=True, kw_only=True):
    calibration: Calibration
    kind: ClassVar[str] = PAIN_INDEX
    uses = "trajectories"

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        rises: dict[str, np.ndarray] = {}
        for person in load_descriptions(data.trajectory_files, self.features)[0]:
            rises |= calibrated({name: each.rises for name, each in person.items()}, self.calibration, data.references)
        inputs = np.array([[rises[name][ACTIONS.index(PAIN_INDEX)]] for name in data.cohort.sequences])
        for training in trainings:
            yield fit_linear(inputs, training.seen, training.labels[training.seen])[training.held_out, None]
