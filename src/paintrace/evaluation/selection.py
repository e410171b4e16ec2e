"""The cohort stage: which of a roster's recordings are scored, and whether their labels can give an honest result."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from paintrace.errors import Problem, raise_problems, some_of
from paintrace.evaluation.cohort import Member, Roster
from paintrace.files.storage import PathLike, write_text
from paintrace.recordings.copies import Copy, copies_among
from paintrace.recordings.outcome import Outcome, Outcomes
from paintrace.recordings.stored import load_outcomes


def write_cohort(job: Roster, recordings: Sequence[PathLike], cohort: PathLike) -> None:
    outcomes = load_outcomes(recordings)
    copies = own_copies(job, outcomes)
    raise_problems([*copy_problems(job, copies), *selection_problems(job, outcomes, copies)])
    roster = replace(job, members=scored_members(job, outcomes), checksums={})
    write_text(cohort, msgspec.json.encode(roster).decode(), private=True)


def scored_members(roster: Roster, outcomes: Outcomes) -> list[Member]:
    """Those with a label and all of the study's features."""
    frames = {outcome.sequence: outcome.frames for outcome in next(iter(outcomes.values()))}
    scored = [member for member in _usable(roster, outcomes) if member.label is not None]
    return [replace(member, frames=frames[member.sequence]) for member in scored]


def _usable(roster: Roster, outcomes: Outcomes) -> list[Member]:
    lacking = {outcome.sequence for group in outcomes.values() for outcome in group if not outcome.frames}
    return [member for member in roster.members if member.is_read and member.sequence not in lacking]


def own_copies(roster: Roster, outcomes: Outcomes) -> list[Copy]:
    """Recordings that one subject has twice. Those under two subjects do not get past the check."""
    by_subject: dict[str, list[Outcome]] = {}
    for outcome in next(iter(outcomes.values())):
        by_subject.setdefault(outcome.subject, []).append(outcome)
    return [copy for own in by_subject.values() for copy in copies_among(own, roster.checksums) if copy.is_whole]


def copy_problems(roster: Roster, copies: Sequence[Copy]) -> Iterator[str]:
    """A copy with the same label only counts twice, which quality.csv notes."""
    labels = {member.sequence: member.label for member in roster.members if member.is_read}
    for first, second, _ in copies:
        one, other = labels[first.sequence], labels[second.sequence]
        if one == other:
            continue
        if one is None or other is None:
            cause = "one is a reference and the other is scored, so it would be measured from itself"
        else:
            cause = f"it has two labels, {other:g} and {one:g}"
        fix = "Correct the file, or `exclude` one."
        yield Problem(second.sequence, f"this is the same recording as {first.sequence!r}, but {cause}. {fix}")


def selection_problems(roster: Roster, outcomes: Outcomes, copies: Sequence[Copy]) -> Iterator[str]:
    """What shows only once it is known which recordings lack a feature, or are there twice."""
    usable = _usable(roster, outcomes)
    if all(member.label is None for member in usable):
        yield f"No labelled recording has all of the features {', '.join(outcomes)}. Name fewer."
        return
    repeats = {copy.second.sequence for copy in copies}
    yield from label_problems(roster, usable)
    yield from calibration_problems(roster, [member for member in usable if member.sequence not in repeats])


def label_problems(roster: Roster, members: Sequence[Member]) -> Iterator[str]:
    labels = {member.label for member in members if member.label is not None and not member.external}
    if len(labels) == 1:
        yield (
            f"Every label {roster.label_name} is {labels.pop():g}. With constant labels there is nothing to learn, "
            "and any method looks perfect. Check `dataset.label` and `dataset.exclude`."
        )


def calibration_problems(roster: Roster, members: Sequence[Member]) -> Iterator[str]:
    """`members` are the scored recordings and the references."""
    scored = dict.fromkeys(member.subject for member in members if member.label is not None)
    if roster.calibration == "reference":
        calibrated = {member.subject for member in members if member.label is None}
        if without := [subject for subject in scored if subject not in calibrated]:
            yield (
                "`calibration: reference` needs a usable reference recording of everyone, but there is none of "
                f"{some_of(without)}. Mark one each with `yes` in the sheet's `reference` column."
            )
    if roster.calibration == "subject":
        counts = Counter(member.subject for member in members)
        if single := [subject for subject in scored if counts[subject] == 1]:
            yield (
                "`calibration: subject` would compare a recording with itself for those who have only one recording: "
                f"{some_of(single)}. Add a recording or a reference, `exclude` them, or use `calibration: none`."
            )
