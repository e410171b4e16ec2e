"""quality.csv: for every line of the data sets, what was used, filled or left out, and why."""

from collections.abc import Iterator, Sequence
from typing import Any

from paintrace.evaluation.cohort import Member, Roster
from paintrace.evaluation.selection import own_copies
from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike
from paintrace.recordings.outcome import Outcome, Outcomes, unattributed
from paintrace.recordings.stored import load_outcomes

QUALITY_COLUMNS = (
    "sequence", "subject", "features", "status", "frames", "filled", "left_out", "fps", "layout", "notes", "sha256",
    "simulated", "reason", "external", "tracker", "face_size", "yaw", "pitch", "roll", "missing_covariates", "copy_of",
)  # fmt: skip
USED, REFERENCE, LEFT_OUT = "used", "reference", "left out"  # the values of `status`
EXCLUDED, UNRATED, LACKS_FEATURES = "excluded", "unrated", "lacks features"  # those of `reason`, for what is left out
COVARIATE_SEPARATOR = "; "

QualityRow = dict[str, Any]


def write_quality(job: Roster, recordings: Sequence[PathLike], quality: PathLike) -> None:
    write_csv(quality, QUALITY_COLUMNS, quality_rows(job, load_outcomes(recordings)))


def quality_rows(roster: Roster, outcomes: Outcomes) -> Iterator[QualityRow]:
    """A row for each recording and feature type, and one for each line that is not read."""
    by_sequence = {features: {outcome.sequence: outcome for outcome in group} for features, group in outcomes.items()}
    originals = {copy.second.sequence: copy.first.sequence for copy in own_copies(roster, outcomes)}
    for member in roster.members:
        row: QualityRow = {"sequence": member.sequence, "subject": member.subject, "simulated": roster.simulated}
        row |= {"external": member.external, "sha256": roster.checksums.get(member.sequence)}
        if member.excluded:
            yield row | {"status": LEFT_OUT, "reason": EXCLUDED, "notes": "The study excludes it."}
        elif member.unrated:
            yield row | {"status": LEFT_OUT, "reason": UNRATED, "notes": "It has no rating."}
        else:
            missing = [name for name in roster.covariates if not member.columns[name]]
            row["missing_covariates"] = COVARIATE_SEPARATOR.join(missing)
            own = {features: group[member.sequence] for features, group in by_sequence.items()}
            yield from (row | read for read in _read_rows(member, own, originals.get(member.sequence)))


def _read_rows(member: Member, own: dict[str, Outcome], original: str | None) -> Iterator[QualityRow]:
    lacking = [features for features, outcome in own.items() if not outcome.frames]
    row: QualityRow = {"status": REFERENCE if member.label is None else USED, "copy_of": original}
    remarks = []
    if lacking:
        row |= {"status": LEFT_OUT, "reason": LACKS_FEATURES}
        remarks.append(f"It has no {' or '.join(lacking)}.")
    if original:
        remarks.append(f"It is the same recording as {original}.")
    for features, outcome in own.items():
        notes = [*remarks, unattributed(outcome.missing), *outcome.notes]
        yield row | _measurements(outcome) | {"features": features, "notes": " ".join(filter(None, notes))}


def _measurements(outcome: Outcome) -> QualityRow:
    row: QualityRow = {
        "frames": outcome.frames,
        "filled": outcome.filled,
        "left_out": outcome.left_out,
        "fps": round(outcome.fps, 3) or None,
        "layout": outcome.form,
        "tracker": outcome.tracker,
    }
    if view := outcome.view:
        row["face_size"] = float(f"{view.size:.4g}")
        row |= {"yaw": round(view.yaw), "pitch": round(view.pitch), "roll": round(view.roll)}
    return row
