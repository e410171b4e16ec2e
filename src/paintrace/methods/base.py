"""The method interface. The controls are methods too, so one runner and one leak test serve all.

A `Method` lists its `Learner`s, which the runner fits once for each set of held-out subjects, and then
chooses and combines among their outputs, fold by fold. Neither ever receives a held-out label.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from paintrace.evaluation.cohort import TOP
from paintrace.methods.data import Data
from paintrace.trajectories.specs import GramSpec

ONE_CLASS = (
    "In one fold all training labels lie on one side of `significant_above`, so {method} has only one class "
    "to learn from. Move `significant_above`, add subjects, or choose a protocol with more folds."
)


class Training(NamedTuple):
    """One fit: learn from the rows whose label is not NaN, and give outputs for the others."""

    labels: np.ndarray  # from 0 to TOP, for every row of the cohort
    extra_labels: dict[str, np.ndarray]  # likewise NaN where held out, on their own scales

    @property
    def seen(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.labels))

    @property
    def held_out(self) -> np.ndarray:
        return np.flatnonzero(np.isnan(self.labels))


class Learner(Struct, frozen=True, kw_only=True):
    """A part of a method's grid that is fitted in one go. Equal learners are fitted only once."""

    features: str
    uses: ClassVar[str] = ""  # "trajectories" or "frames", if it reads those

    def kernel(self) -> GramSpec | None:
        return None

    def extra_labels(self) -> tuple[str, ...]:
        return ()

    def seconds(self, recordings: int) -> float:
        """Roughly how long one fit takes, to batch jobs by."""
        return 1e-4

    def megabytes(self, recordings: int, frames: float) -> float:
        """Roughly how much memory it needs, for recordings of this typical length."""
        return 0.0

    def outputs(self, data: Data, trainings: Sequence[Training]) -> Iterable[np.ndarray]:
        """For each training, unclipped outputs with one leading row for each held-out recording."""
        raise NotImplementedError


class Fold(NamedTuple):
    """What a method may know when it makes its choices for one test fold."""

    validation: list[np.ndarray]  # each learner's outputs, from models that saw neither them nor the test fold
    labels: np.ndarray  # of the validation rows
    subjects: np.ndarray  # likewise
    test: list[np.ndarray]  # each learner's outputs, refitted on all but the test fold


@dataclass
class Variant:
    """One way of predicting, as settled in one fold."""

    validation: np.ndarray
    test: np.ndarray
    choices: dict[str, Any] = field(default_factory=dict)
    is_score: bool = False  # ranks significant pain, instead of estimating the label
    half_width: float | None = None  # of a conformal interval
    grid: list[tuple[dict[str, Any], np.ndarray]] = field(default_factory=list)  # validation predictions by setting
    traces: np.ndarray | None = None  # (test rows, 2, points): times and frame scores


class Method(Struct, frozen=True, kw_only=True):
    features: str
    suffix: str = ""  # of its variants' names, when a study runs the method more than once
    only: tuple[str, ...] = ()  # the variants to keep, if not all
    extremes: bool = False  # whether it runs on the recordings at the ends of the scale alone
    is_control: ClassVar[bool] = False

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def main_variant(self) -> str:
        raise NotImplementedError

    @property
    def inner_folds(self) -> int | None:
        """None for the study's own way of validating; see `make_splits`."""
        return None

    @property
    def calibration(self) -> str:
        return "none"

    def learners(self) -> list[Learner]:
        raise NotImplementedError

    def combine(self, fold: Fold) -> dict[str, Variant]:
        raise NotImplementedError


def clipped_error(predictions: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The MAE of each column of (rows, ...) predictions."""
    return np.abs(np.clip(predictions, 0, TOP).T - labels).mean(axis=-1).T


def least_error(
    validation: np.ndarray, test: np.ndarray, labels: np.ndarray, choices: Sequence[dict[str, Any]]
) -> Variant:
    """The column of (rows, settings) outputs with the least validation MAE; the first, among equals."""
    best = int(np.argmin(clipped_error(validation, labels)))
    return Variant(validation[:, best], test[:, best], dict(choices[best]))


class Encoded(Struct, frozen=True):
    """A learner or method on its way to a job."""

    kind: str
    fields: dict[str, Any]


def encode_for_job(value: Learner | Method) -> Encoded:
    module = type(value).__module__.removeprefix("paintrace.methods.")
    return Encoded(f"{module}.{type(value).__name__}", msgspec.to_builtins(value))


def decode_in_job(encoded: Encoded) -> Any:
    module, name = encoded.kind.rsplit(".", 1)
    return msgspec.convert(encoded.fields, getattr(import_module(f"paintrace.methods.{module}"), name))
