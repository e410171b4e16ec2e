"""The recordings that a study scores, with their labels. This is the first stage that holds any."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from paintrace.errors import InputError
from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike, write_text
from paintrace.recordings.check import Outcomes, load_outcomes

TOP = 10.0  # methods see labels from 0 to this
QUALITY_COLUMNS = (
    "sequence", "subject", "features", "status", "frames", "filled", "left_out", "fps", "layout",
    "notes", "sha256", "simulated"
)  # fmt: skip


class Member(Struct, omit_defaults=True):
    sequence: str
    subject: str
    label: float | None = None  # on the study's scale; None for references and excluded recordings
    excluded: bool = False
    external: bool = False  # from `test_dataset`
    columns: dict[str, str] = {}
    frames: int = 0


class Roster(Struct):
    """Everyone that the data sets list, in order of subject."""

    members: list[Member]
    scale: tuple[float, float]
    significant_above: float
    label_name: str
    simulated: bool
    covariates: list[str] = []
    references: list[str] = []
    needs_references: bool = False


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


def scored_members(roster: Roster, outcomes: Outcomes) -> list[Member]:
    """Those with a label and all of the study's features."""
    lacking = {outcome.sequence for group in outcomes.values() for outcome in group if not outcome.frames}
    frames = {outcome.sequence: outcome.frames for outcome in next(iter(outcomes.values()))}
    usable = [member for member in roster.members if not member.excluded and member.sequence not in lacking]
    scored = [msgspec.structs.replace(m, frames=frames[m.sequence]) for m in usable if m.label is not None]
    if not scored:
        raise InputError(f"No labelled recording has all of the features {', '.join(outcomes)}. Name fewer.")
    if roster.needs_references:
        require_references(usable)
    return scored


def write_cohort(job: Roster, recordings: Sequence[PathLike], cohort: PathLike) -> None:
    roster = msgspec.structs.replace(job, members=scored_members(job, load_outcomes(recordings)))
    write_text(cohort, msgspec.json.encode(roster).decode(), private=True)


def require_references(members: Sequence[Member]) -> None:
    calibrated = {member.subject for member in members if member.label is None and not member.excluded}
    scored = dict.fromkeys(member.subject for member in members if member.label is not None)
    if without := [subject for subject in scored if subject not in calibrated]:
        raise InputError(
            f"`calibration: reference` needs a usable reference recording of everyone, but there is none of "
            f"{', '.join(without[:20])}. Mark one each with `yes` in the sheet's `reference` column."
        )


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


def write_quality(job: Roster, recordings: Sequence[PathLike], quality: PathLike) -> None:
    write_csv(quality, QUALITY_COLUMNS, quality_rows(job, load_outcomes(recordings)))


def quality_rows(roster: Roster, outcomes: Outcomes) -> Iterator[dict[str, Any]]:
    """A row for each recording and feature type: what was used, filled or left out, and why."""
    by_sequence = {features: {outcome.sequence: outcome for outcome in group} for features, group in outcomes.items()}
    for member in roster.members:
        row = {"sequence": member.sequence, "subject": member.subject, "simulated": roster.simulated}
        if member.excluded:
            yield row | {"status": "left out", "notes": "The study excludes it."}
            continue
        own = {features: group[member.sequence] for features, group in by_sequence.items()}
        lacking = [features for features, outcome in own.items() if not outcome.frames]
        for features, outcome in own.items():
            reason = outcome.missing or (f"It has no {' or '.join(lacking)}." if lacking else "")
            yield row | {
                "features": features,
                "status": "left out" if lacking else "reference" if member.label is None else "used",
                "frames": outcome.frames,
                "filled": outcome.filled,
                "left_out": outcome.left_out,
                "fps": round(outcome.fps, 3) or None,
                "layout": outcome.form,
                "notes": " ".join([reason, *outcome.notes]).strip(),
                "sha256": outcome.checksum,
            }
