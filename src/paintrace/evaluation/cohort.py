"""The recordings that a study scores, with their labels. This is the first stage that holds any."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from paintrace.files.storage import PathLike
from paintrace.study.data import Calibration

TOP = 10.0  # methods see labels from 0 to this


class Member(Struct, omit_defaults=True):
    """One line of a data set."""

    sequence: str
    subject: str
    label: float | None = None  # on the study's scale; None for references, and for what is not read
    excluded: bool = False
    unrated: bool = False
    external: bool = False  # from `test_dataset`
    columns: dict[str, str] = {}  # "" where a value is missing
    frames: int = 0

    @property
    def is_read(self) -> bool:
        """Whether it is to be scored or is a reference."""
        return not self.excluded and not self.unrated


class Roster(Struct):
    """Everyone that the data sets list, in order of subject. In the cohort's file, only those who are scored."""

    members: list[Member]
    scale: tuple[float, float]
    significant_above: float
    label_name: str
    simulated: bool
    covariates: list[str] = []
    references: list[str] = []
    calibration: Calibration = "none"
    checksums: dict[str, str] = {}  # the SHA-256 of each sequence's files


@dataclass(frozen=True, eq=False)
class Cohort:
    """The scored recordings, without their labels: all that a method may know about the rows."""

    sequences: np.ndarray
    subjects: np.ndarray
    lengths: np.ndarray
    external: np.ndarray
    columns: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.sequences)

    def subset(self, rows: np.ndarray) -> "Cohort":
        arrays = {name: getattr(self, name)[rows] for name in ("sequences", "subjects", "lengths", "external")}
        return replace(self, **arrays, columns={name: values[rows] for name, values in self.columns.items()})

    def without_columns(self, names: Collection[str]) -> "Cohort":
        return replace(self, columns={name: values for name, values in self.columns.items() if name not in names})


def to_model_scale(labels: Any, scale: tuple[float, float]) -> Any:
    return (labels - scale[0]) * TOP / (scale[1] - scale[0])


def to_study_scale(values: Any, scale: tuple[float, float]) -> Any:
    """Clipped, as final predictions are."""
    return scale[0] + np.clip(values, 0, TOP) * (scale[1] - scale[0]) / TOP


def load_roster(path: PathLike) -> Roster:
    return msgspec.json.decode(Path(path).read_bytes(), type=Roster)


def cohort_and_labels(roster: Roster) -> tuple[Cohort, np.ndarray]:
    """The labels are on the study's scale."""
    sequences, subjects, lengths, external, labels = (
        np.array([getattr(member, field) for member in roster.members])
        for field in ("sequence", "subject", "frames", "external", "label")
    )
    columns = {name: np.array([m.columns[name] for m in roster.members]) for name in roster.members[0].columns}
    return Cohort(sequences, subjects, lengths, external, columns), labels.astype(float)
