"""The recordings that a study scores, with their labels. This is the first stage that holds any."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from paintrace.csv_files import write_csv
from paintrace.errors import InputError
from paintrace.quality import Entries, load_entries
from paintrace.storage import PathLike, write_text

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


class Roll(Struct):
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


def scored_members(roll: Roll, entries: Entries) -> list[Member]:
    """Those with a label and all of the study's features."""
    lacking = {entry.sequence for group in entries.values() for entry in group if not entry.frames}
    frames = {entry.sequence: entry.frames for entry in next(iter(entries.values()))}
    usable = [member for member in roll.members if not member.excluded and member.sequence not in lacking]
    scored = [msgspec.structs.replace(m, frames=frames[m.sequence]) for m in usable if m.label is not None]
    if not scored:
        raise InputError(f"No labelled recording has all of the features {', '.join(entries)}. Name fewer.")
    if roll.needs_references:
        require_references(usable)
    return scored


def write_cohort(job: Roll, recordings: Sequence[PathLike], cohort: PathLike) -> None:
    roll = msgspec.structs.replace(job, members=scored_members(job, load_entries(recordings)))
    write_text(cohort, msgspec.json.encode(roll).decode(), private=True)


def require_references(members: Sequence[Member]) -> None:
    calibrated = {member.subject for member in members if member.label is None and not member.excluded}
    scored = dict.fromkeys(member.subject for member in members if member.label is not None)
    if without := [subject for subject in scored if subject not in calibrated]:
        raise InputError(
            f"`calibration: reference` needs a usable reference recording of everyone, but there is none of "
            f"{', '.join(without[:20])}. Mark one each with `yes` in the sheet's `reference` column."
        )


def load_roll(path: PathLike) -> Roll:
    return msgspec.json.decode(Path(path).read_bytes(), type=Roll)


def cohort_and_labels(roll: Roll) -> tuple[Cohort, np.ndarray]:
    """The labels are on the study's scale."""
    sequences, subjects, lengths, external, labels = (
        np.array([getattr(member, field) for member in roll.members])
        for field in ("sequence", "subject", "frames", "external", "label")
    )
    columns = {name: np.array([m.columns[name] for m in roll.members]) for name in roll.members[0].columns}
    return Cohort(sequences, subjects, lengths, external, columns), labels.astype(float)


def write_quality(job: Roll, recordings: Sequence[PathLike], quality: PathLike) -> None:
    write_csv(quality, QUALITY_COLUMNS, quality_rows(job, load_entries(recordings)))


def quality_rows(roll: Roll, entries: Entries) -> Iterator[dict[str, Any]]:
    """A row for each recording and feature type: what was used, filled or left out, and why."""
    by_sequence = {features: {entry.sequence: entry for entry in group} for features, group in entries.items()}
    for member in roll.members:
        row = {"sequence": member.sequence, "subject": member.subject, "simulated": roll.simulated}
        if member.excluded:
            yield row | {"status": "left out", "notes": "The study excludes it."}
            continue
        own = {features: group[member.sequence] for features, group in by_sequence.items()}
        lacking = [features for features, entry in own.items() if not entry.frames]
        for features, entry in own.items():
            reason = entry.missing or (f"It has no {' or '.join(lacking)}." if lacking else "")
            yield row | {
                "features": features,
                "status": "left out" if lacking else "reference" if member.label is None else "used",
                "frames": entry.frames,
                "filled": entry.filled,
                "left_out": entry.left_out,
                "fps": round(entry.fps, 3) or None,
                "layout": entry.form,
                "notes": " ".join([reason, *entry.notes]).strip(),
                "sha256": entry.checksum,
            }
