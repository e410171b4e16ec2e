"""Who is in a study, over both of its data sets, checked before any recording is opened."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from paintrace.datasets import Listing, list_dataset
from paintrace.datasets.conflicts import LOOKALIKE, lookalikes
from paintrace.datasets.covariates import Cells, settled_column
from paintrace.datasets.sheets import column_name
from paintrace.errors import InputError, Problem, raise_problems
from paintrace.evaluation.cohort import Member, Roster
from paintrace.evaluation.selection import calibration_problems, label_problems
from paintrace.evaluation.splits import EXTERNAL, Protocol, require_enough_subjects
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading
from paintrace.study.settings import Study

SIGNIFICANT_SHARE = 0.4  # above 4 on a scale of 0 to 10


class Subject(NamedTuple):
    samples: list[Sample]
    reading: Reading
    fps: float | None = None  # for the test set: the training set's rate, to bring it to


class Intake(NamedTuple):
    roster: Roster
    subjects: list[Subject]
    protocols: list[Protocol]
    label_files: list[str]


def intake_of(study: Study) -> Intake:
    own = list_dataset(study.dataset)
    listings = [own]
    subjects = _subjects(own, study.dataset.reading, None)
    if study.test_dataset is not None:
        other = list_dataset(study.test_dataset)
        raise_problems(list(_overlaps(own, other)))
        other = _brought_to(own, other)
        listings.append(other)
        subjects += _subjects(other, study.test_dataset.reading, study.dataset.reading.fps or DEFAULT_FPS)
    datasets = [dataset for dataset in (study.dataset, study.test_dataset) if dataset]
    covariates = list(dict.fromkeys(column_name(name) for dataset in datasets for name in dataset.covariates))
    categories = [column_name(name) for dataset in datasets for name in dataset.categories]
    columns, problems = _columns(study, listings, covariates, categories)
    roster = Roster(
        members=[member for each in listings for member in _members(each, columns, external=each is not own)],
        scale=own.scale,
        significant_above=_significant_above(study, own.scale),
        label_name=own.label_name,
        simulated=any(listing.simulated for listing in listings),
        covariates=covariates,
        references=[name for listing in listings for name in listing.references],
        calibration=study.calibration,
    )
    read = [member for member in roster.members if member.is_read]
    raise_problems([*problems, *label_problems(roster, read), *calibration_problems(roster, read)])
    protocols = _protocols(study)
    scored = {member.subject for member in read if member.label is not None and not member.external}
    for protocol in protocols:
        require_enough_subjects(protocol.name, len(scored))
    return Intake(roster, subjects, protocols, [file for listing in listings for file in listing.label_files])


def _subjects(listing: Listing, reading: Reading, fps: float | None) -> list[Subject]:
    subjects: dict[str, Subject] = {}
    for sample in listing.samples:
        subjects.setdefault(sample.subject, Subject([], reading, fps)).samples.append(sample)
    return list(subjects.values())


def _significant_above(study: Study, scale: tuple[float, float]) -> float:
    if study.significant_above is None:
        return scale[0] + SIGNIFICANT_SHARE * (scale[1] - scale[0])
    if not scale[0] <= study.significant_above < scale[1]:
        raise InputError(f"`significant_above` must lie within the scale, {scale[0]:g} to {scale[1]:g}.")
    return study.significant_above


def _members(listing: Listing, columns: dict[str, Cells], external: bool) -> Iterator[Member]:
    references = set(listing.references)
    for sample in listing.samples:
        own = {name: cells[sample.sequence] for name, cells in columns.items()}
        label = None if sample.sequence in references else listing.labels[sample.sequence]
        yield Member(sample.sequence, sample.subject, label, external=external, columns=own)
    for sample in listing.excluded:
        yield Member(sample.sequence, sample.subject, excluded=True, external=external)
    for sample in listing.unrated:
        yield Member(sample.sequence, sample.subject, unrated=True, external=external)


def _columns(
    study: Study, listings: list[Listing], covariates: list[str], categories: list[str]
) -> tuple[dict[str, Cells], list[str]]:
    """The columns that the study uses, and their problems."""
    keys = dict.fromkeys(covariates, "dataset.covariates")  # the setting that names each column
    inputs, labels = set(covariates), set()
    for method in study.methods:
        settings = getattr(study, method, None)
        own_inputs = list(map(column_name, getattr(settings, "personal", ())))
        own_labels = list(map(column_name, getattr(settings, "extra_labels", ())))
        keys |= {name: method for name in own_labels + own_inputs if name not in keys}
        inputs.update(own_inputs)
        labels.update(own_labels)
    problems = [
        f"`{name}` is an extra label, which is hidden for held-out subjects, so it cannot also be an input."
        for name in sorted(inputs & labels)
    ]
    problems += [
        f"`dataset.categories` names `{name}`, which is no covariate. Add it to `dataset.covariates`, or remove it."
        for name in categories
        if name not in inputs
    ]
    known = dict.fromkeys(name for listing in listings for name in listing.columns)
    columns = {}
    for name, key in keys.items():
        if name in known:
            columns[name], found = settled_column(name, listings, categories)
            problems += found
        else:
            others = ", ".join(known) or "the label"
            problems.append(f"`{key}` names the column `{name}`, but {listings[0].source} has only: {others}.")
    return columns, problems


def _overlaps(own: Listing, other: Listing) -> Iterator[str]:
    trained, tested = (dict.fromkeys(sample.subject for sample in each.samples) for each in (own, other))
    fix = "Exclude them in one, or give two people clearly different names."
    for name in tested:
        if name in trained:
            yield Problem(f"Subject {name!r}", f"is in both `dataset` and `test_dataset`. {fix}")
    for one, another in lookalikes(trained | tested):
        yield Problem(
            f"Subject {another!r}",
            f"{LOOKALIKE} from {one!r}, so one person could be in both `dataset` and `test_dataset`. {fix}",
        )
    sources = {os.path.realpath(source) for sample in own.samples for source in sample.sources}
    for sample in other.samples:
        for source in sample.sources:
            if os.path.realpath(source) in sources:
                text = "is in both `dataset` and `test_dataset`. Remove it from one."
                yield Problem(sample.sequence, f"{source} {text}", cause=text)


def _brought_to(own: Listing, other: Listing) -> Listing:
    """The test set on the training set's label scale, with sequence names of its own."""
    taken = {sample.sequence for sample in own.samples + own.excluded + own.unrated}

    def renamed(name: str) -> str:
        return f"external/{name}" if name in taken else name

    def all_renamed(samples: list[Sample]) -> list[Sample]:
        return [replace(sample, sequence=renamed(sample.sequence)) for sample in samples]

    stretch = (own.scale[1] - own.scale[0]) / (other.scale[1] - other.scale[0])
    return replace(
        other,
        samples=all_renamed(other.samples),
        labels={
            renamed(name): own.scale[0] + (label - other.scale[0]) * stretch for name, label in other.labels.items()
        },
        columns={key: {renamed(name): cell for name, cell in cells.items()} for key, cells in other.columns.items()},
        references=list(map(renamed, other.references)),
        excluded=all_renamed(other.excluded),
        unrated=all_renamed(other.unrated),
    )


def _protocols(study: Study) -> list[Protocol]:
    names = study.protocols if study.test_dataset is None else [*study.protocols, EXTERNAL]
    protocols = []
    for name in dict.fromkeys(names):
        repeats, shuffle = 1, False
        if name == "splits":
            repeats, shuffle = study.splits, True
        elif name.endswith("-fold"):
            repeats, shuffle = study.repeats, study.shuffle or study.repeats > 1
        protocols.append(Protocol(name, study.validation_subjects, repeats, shuffle, study.seed if shuffle else 0))
    return protocols
