"""The check between reading and all heavy work: every problem of every recording, at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, raise_problems
from paintrace.files.storage import PathLike, load_header, write_text
from paintrace.recordings.layouts import LAYOUTS
from paintrace.recordings.read import Contents, Outcome
from paintrace.trajectories.faces import LEAST_FRAMES, has_velocity
from paintrace.trajectories.regions import CustomRegions, used_points

Outcomes = dict[str, list[Outcome]]  # by features


class Demands(Struct, frozen=True):
    """What the study's methods need of every recording."""

    steps: list[int]  # of the samplings
    regions: CustomRegions
    same_confidences: bool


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


def load_outcomes(recordings: Sequence[PathLike]) -> Outcomes:
    outcomes: Outcomes = {}
    for path in recordings:
        contents = load_header(path, Contents)
        outcomes.setdefault(contents.features, []).extend(contents.outcomes)
    return outcomes


def problems_of(outcomes: Outcomes, demands: Demands) -> Iterator[str]:
    problems = (text for features, group in outcomes.items() for text in _problems(features, group, demands))
    yield from dict.fromkeys(problems)


def _problems(features: str, outcomes: list[Outcome], demands: Demands) -> Iterator[str]:
    read = [outcome for outcome in outcomes if outcome.frames]
    yield from (f"{outcome.sequence}: {outcome.problem}" for outcome in outcomes if outcome.problem)
    if all(outcome.missing for outcome in outcomes):
        yield f"No recording has the features `{features}`. Change `features`. For one: {outcomes[0].missing}"
    yield from filter(None, (too_short(outcome, demands.steps) for outcome in read))
    forms = [e.form + " with confidences" * (e.confidences and demands.same_confidences) for e in read]
    usual = max(Counter(forms).items(), key=lambda item: item[1], default=("", 0))[0]
    for outcome, form in zip(read, forms, strict=True):
        if form != usual:
            yield (
                f"{outcome.sequence}: {outcome.source} is {form}, but most recordings are {usual}. Use one tracker "
                "for all, or set `features` to what all of them have."
            )
    try:
        if read:
            used_points(LAYOUTS[read[0].layout], demands.regions)
    except InputError as error:
        yield str(error)


def too_short(outcome: Outcome, steps: Sequence[int]) -> str:
    stretches = np.repeat(np.arange(len(outcome.stretches)), outcome.stretches)
    for step in steps:
        if has_velocity(stretches, step).sum() < LEAST_FRAMES:
            return (
                f"{outcome.sequence}: {outcome.source} is too short. Its {outcome.frames} usable frames give fewer "
                f"than {LEAST_FRAMES} trajectory frames at a sampling of {1 / step:.2g}. List it under "
                "`dataset.exclude`, or sample more finely."
            )
    return ""
