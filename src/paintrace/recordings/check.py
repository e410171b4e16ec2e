"""The check between reading and all heavy work: every problem of every recording, at once. It sees no label."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, Problem, raise_problems, some_of
from paintrace.files.storage import PathLike, load_header, write_text
from paintrace.recordings.copies import Copy, copies_among
from paintrace.recordings.layouts import LAYOUTS
from paintrace.recordings.outcome import Outcome, Outcomes, with_paths
from paintrace.recordings.readers.track import UNNEEDED
from paintrace.recordings.stored import Contents, load_outcomes
from paintrace.trajectories.faces import LEAST_FRAMES, has_velocity
from paintrace.trajectories.regions import CustomRegions, used_points


class Demands(Struct, frozen=True):
    """What the study's methods need of every recording."""

    steps: list[int]  # of the samplings
    regions: CustomRegions
    same_confidences: bool
    sources: dict[str, tuple[str, ...]] = {}  # the paths that each sequence's sources have now, for messages alone
    checksums: dict[str, str] = {}  # of each sequence's files


def check_recordings(job: Demands, recordings: Sequence[PathLike], checked: PathLike) -> None:
    try:
        raise_problems(list(problems_of(load_outcomes(recordings), job)))
    except InputError:
        # A failure may have a cause outside the file, such as a locked gpg key, so it is not kept.
        for path in recordings:
            if any(outcome.problem for outcome in load_header(path, Contents).outcomes):
                Path(path).unlink()
        raise
    write_text(checked, "")


def problems_of(outcomes: Outcomes, demands: Demands) -> Iterator[str]:
    sources = demands.sources
    yield from _unmet_settings([outcome for group in outcomes.values() for outcome in group if outcome.frames])
    for features, group in outcomes.items():
        read = [outcome for outcome in group if outcome.frames]
        for outcome, text in _own_problems(group, demands):
            yield Problem(outcome.sequence, with_paths(text, sources.get(outcome.sequence, ())), cause=text)
        if all(outcome.missing for outcome in group):
            example = with_paths(group[0].missing, sources.get(group[0].sequence, ()))
            yield f"No recording has the features `{features}`. Change `features`. For one: {example}"
        yield from _guessed_rates(read)
        for copy in copies_among(read, demands.checksums):
            if copy.first.subject != copy.second.subject:
                yield _leak(copy, sources)
        try:
            if read:
                used_points(LAYOUTS[read[0].layout], demands.regions)
        except InputError as error:
            yield str(error)


def _own_problems(outcomes: list[Outcome], demands: Demands) -> Iterator[tuple[Outcome, str]]:
    forms = Counter(_form(outcome, demands) for outcome in outcomes if outcome.frames)
    usual = max(forms, key=forms.__getitem__, default="")
    for outcome in outcomes:
        if outcome.problem:
            yield outcome, outcome.problem
        if not outcome.frames:
            continue
        if text := too_short(outcome, demands.steps):
            yield outcome, text
        if (form := _form(outcome, demands)) != usual:
            fix = "Use one tracker for all, or set `features` to what all of them have."
            yield outcome, f"{outcome.source} is {form}, but most recordings are {usual}. {fix}"


def _form(outcome: Outcome, demands: Demands) -> str:
    if outcome.confidences and demands.same_confidences:
        return f"{outcome.form} with confidences"
    return outcome.form


def too_short(outcome: Outcome, steps: Sequence[int]) -> str:
    """Why the recording is too short for one of the samplings, or nothing."""
    stretches = np.repeat(np.arange(len(outcome.stretches)), outcome.stretches)
    for step in steps:
        if has_velocity(stretches, step).sum() < LEAST_FRAMES:
            return (
                f"{outcome.source} is too short. Its {outcome.frames} usable frames give fewer than {LEAST_FRAMES} "
                f"trajectory frames at a sampling of {1 / step:.2g}. List it under `dataset.exclude`, or sample "
                "more finely."
            )
    return ""


def _unmet_settings(outcomes: list[Outcome]) -> Iterator[str]:
    """Pixels and named columns are already what their settings ask for, but unchecked frames are not."""
    if outcomes and all(UNNEEDED["min_confidence"] in outcome.notes for outcome in outcomes):
        yield (
            "`min_confidence` is set, but no recording has confidences, so it would fail no frame. Remove it, or name "
            "the column that holds them in `column_roles`."
        )


def _guessed_rates(outcomes: list[Outcome]) -> Iterator[str]:
    """A wrong guess for all recordings alike puts none at a disadvantage, but one for some of them does."""
    guessed = [outcome.sequence for outcome in outcomes if not outcome.timed]
    if 0 < len(guessed) < len(outcomes):
        yield (
            f"{len(guessed):,} of the {len(outcomes):,} recordings have no times, so their speed cannot be compared "
            f"with the others': {some_of(guessed, 5)}. Give their frame rate in the sheet's `fps` column, or as "
            "`fps` under their data set's `reading:`."
        )


def _leak(copy: Copy, sources: Mapping[str, Sequence[str]]) -> Problem:
    first, second = (
        f"{sources.get(each.sequence, [each.sequence])[0]} of subject {each.subject!r}"
        for each in (copy.first, copy.second)
    )
    relation = "is the same recording as" if copy.is_whole else "shares its frames with"
    return Problem(
        copy.second.sequence,
        f"{second} {relation} {first} (sequence {copy.first.sequence!r}), so one face could be both trained and "
        "tested on. Correct the subject or the file, or `exclude` the copy.",
        cause="a copy under another subject",
    )
