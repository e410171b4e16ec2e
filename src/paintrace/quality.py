"""The check between reading and all heavy work: every problem of every recording, at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError, raise_problems
from paintrace.layouts import LAYOUTS
from paintrace.recordings import Contents, Entry
from paintrace.storage import PathLike, load_header, write_text
from paintrace.trajectories.faces import LEAST_FRAMES, has_velocity
from paintrace.trajectories.regions import CustomRegions, used_points

Entries = dict[str, list[Entry]]  # by features


class Demands(Struct, frozen=True):
    """What the study's methods need of every recording."""

    steps: list[int]  # of the samplings
    regions: CustomRegions
    same_confidences: bool


def check_recordings(job: Demands, recordings: Sequence[PathLike], checked: PathLike) -> None:
    try:
        raise_problems(list(problems_of(load_entries(recordings), job)))
    except InputError:
        # A failure may have a cause outside the file, such as a locked gpg key, so it is not kept.
        for path in recordings:
            if any(entry.problem for entry in load_header(path, Contents).entries):
                Path(path).unlink()
        raise
    write_text(checked, "")


def load_entries(recordings: Sequence[PathLike]) -> Entries:
    entries: Entries = {}
    for path in recordings:
        contents = load_header(path, Contents)
        entries.setdefault(contents.features, []).extend(contents.entries)
    return entries


def problems_of(entries: Entries, demands: Demands) -> Iterator[str]:
    problems = (text for features, group in entries.items() for text in _problems(features, group, demands))
    yield from dict.fromkeys(problems)


def _problems(features: str, entries: list[Entry], demands: Demands) -> Iterator[str]:
    read = [entry for entry in entries if entry.frames]
    yield from (f"{entry.sequence}: {entry.problem}" for entry in entries if entry.problem)
    if all(entry.missing for entry in entries):
        yield f"No recording has the features `{features}`. Change `features`. For one: {entries[0].missing}"
    yield from filter(None, (too_short(entry, demands.steps) for entry in read))
    forms = [e.form + " with confidences" * (e.confidences and demands.same_confidences) for e in read]
    usual = max(Counter(forms).items(), key=lambda item: item[1], default=("", 0))[0]
    for entry, form in zip(read, forms, strict=True):
        if form != usual:
            yield (
                f"{entry.sequence}: {entry.source} is {form}, but most recordings are {usual}. Use one tracker "
                "for all, or set `features` to what all of them have."
            )
    try:
        if read:
            used_points(LAYOUTS[read[0].layout], demands.regions)
    except InputError as error:
        yield str(error)


def too_short(entry: Entry, steps: Sequence[int]) -> str:
    stretches = np.repeat(np.arange(len(entry.stretches)), entry.stretches)
    for step in steps:
        if has_velocity(stretches, step).sum() < LEAST_FRAMES:
            return (
                f"{entry.sequence}: {entry.source} is too short. Its {entry.frames} usable frames give fewer than "
                f"{LEAST_FRAMES} trajectory frames at a sampling of {1 / step:.2g}. List it under "
                "`dataset.exclude`, or sample more finely."
            )
    return ""
