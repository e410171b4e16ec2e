"""Who is in a study, over both of its data sets, checked before any recording is opened."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from paintrace.datasets import list_dataset
from paintrace.datasets.sheets import column_name
from paintrace.errors import raise_problems
from paintrace.evaluation.cohort import Member, Roster
from paintrace.evaluation.selection import calibration_problems
from paintrace.evaluation.splits import EXTERNAL, Protocol, require_enough_subjects
from paintrace.recordings.readers.timing import DEFAULT_FPS
from paintrace.recordings.sample import Listing, Sample
from paintrace.study.data import Reading
from paintrace.study.settings import Study

SIGNIFICANT_SHARE = 0.4  # above 4 on a scale of 0 to 10


class Subject(NamedTuple):
    samples: list[Sample]
    reading: Reading


class Intake(NamedTuple):
    roster: Roster
    subjects: list[Subject]
    protocols: list[Protocol]
    label_files: list[str]


def intake_of(study: Study) -> Intake:
    own = list_dataset(study.dataset)
    sets = [(own, study.dataset.reading)]
    covariates = study.dataset.covariates
    if study.test_dataset is not None:
        other = list_dataset(study.test_dataset)
        raise_problems(list(_overlaps(own, other)))
        sets.append(_brought_together(own, study.dataset.reading, other, study.test_dataset.reading))
        covariates = covariates + study.test_dataset.covariates
    covariates = list(dict.fromkeys(map(column_name, covariates)))
    settings = study.deepfacelift
    extra = list(map(column_name, settings.extra_labels + settings.personal)) if "deepfacelift" in study.methods else []
    raise_problems(list(_unknown_columns([listing for listing, _ in sets], covariates, extra, study)))
    roster = Roster(
        members=[
            m for i, (listing, _) in enumerate(sets) for m in _members(listing, covariates + extra, external=i > 0)
        ],
        scale=own.scale,
        significant_above=_significant_above(study, own.scale),
        label_name=own.label_name,
        simulated=any(listing.simulated for listing, _ in sets),
        covariates=covariates,
        references=[name for listing, _ in sets for name in listing.references],
        calibration=study.calibration,
    )
    protocols = _protocols(study)
    scored = {member.subject for member in roster.members if member.label is not None and not member.external}
    for protocol in protocols:
        require_enough_subjects(protocol.name, len(scored))
    raise_problems(list(calibration_problems(roster, [member for member in roster.members if member.is_read])))
    subjects: dict[str, Subject] = {}
    for listing, reading in sets:
        for sample in listing.samples:
            subjects.setdefault(sample.subject, Subject([], reading)).samples.append(sample)
    return Intake(roster, list(subjects.values()), protocols, [f for listing, _ in sets for f in listing.label_files])


def _significant_above(study: Study, scale: tuple[float, float]) -> float:
    if study.significant_above is None:
        return scale[0] + SIGNIFICANT_SHARE * (scale[1] - scale[0])
    if not scale[0] <= study.significant_above < scale[1]:
        raise_problems([f"`significant_above` must lie within the scale, {scale[0]:g} to {scale[1]:g}."])
    return study.significant_above


def _members(listing: Listing, columns: list[str], external: bool) -> Iterator[Member]:
    references = set(listing.references)
    for sample in listing.samples:
        cells = {name: listing.columns.get(name, {}).get(sample.sequence, "") for name in columns}
        label = None if sample.sequence in references else listing.labels[sample.sequence]
        yield Member(sample.sequence, sample.subject, label, external=external, columns=cells)
    yield from (
        Member(sample.sequence, sample.subject, excluded=True, external=external) for sample in listing.excluded
    )


def _unknown_columns(listings: list[Listing], covariates: list[str], extra: list[str], study: Study) -> Iterator[str]:
    known = dict.fromkeys(name for listing in listings for name in listing.columns)
    for name in dict.fromkeys(covariates + extra):
        if name not in known:
            key = "dataset.covariates" if name in covariates else "deepfacelift"
            columns = ", ".join(known) or "the label"
            yield f"`{key}` names the column `{name}`, but {study.dataset.path} has only: {columns}."
    if "deepfacelift" in study.methods:
        labels = set(map(column_name, study.deepfacelift.extra_labels))
        for name in labels & {*covariates, *map(column_name, study.deepfacelift.personal)}:
            yield f"`{name}` is an extra label, which is hidden for held-out subjects, so it cannot also be an input."


def _overlaps(own: Listing, other: Listing) -> Iterator[str]:
    subjects = {sample.subject.casefold() for sample in own.samples}
    sources = {os.path.realpath(source) for sample in own.samples for source in sample.sources}
    for name in dict.fromkeys(sample.subject for sample in other.samples if sample.subject.casefold() in subjects):
        yield f"The subject {name!r} is in both `dataset` and `test_dataset`. Exclude or rename them in one."
    for source in dict.fromkeys(source for sample in other.samples for source in sample.sources):
        if os.path.realpath(source) in sources:
            yield f"{source} is in both `dataset` and `test_dataset`. Remove it from one."


def _brought_together(
    own: Listing, reading: Reading, other: Listing, other_reading: Reading
) -> tuple[Listing, Reading]:
    """The test set on the training set's label scale and frame rate, with sequence names of its own."""
    taken = {sample.sequence for sample in own.samples + own.excluded}

    def renamed(name: str) -> str:
        return f"external/{name}" if name in taken else name

    stretch = (own.scale[1] - own.scale[0]) / (other.scale[1] - other.scale[0])
    listing = replace(
        other,
        samples=[replace(s, sequence=renamed(s.sequence), fps=s.fps or other_reading.fps) for s in other.samples],
        labels={
            renamed(name): own.scale[0] + (label - other.scale[0]) * stretch for name, label in other.labels.items()
        },
        columns={key: {renamed(name): cell for name, cell in cells.items()} for key, cells in other.columns.items()},
        references=list(map(renamed, other.references)),
        excluded=[replace(s, sequence=renamed(s.sequence)) for s in other.excluded],
    )
    return listing, replace(other_reading, fps=reading.fps or (other_reading.fps and DEFAULT_FPS))


def _protocols(study: Study) -> list[Protocol]:
    protocols = []
    for name in dict.fromkeys(study.protocols + [EXTERNAL] * (study.test_dataset is not None)):
        repeats = study.splits if name == "splits" else study.repeats if name.endswith("-fold") else 1
        shuffle = name == "splits" or (name.endswith("-fold") and (study.shuffle or repeats > 1))
        protocols.append(Protocol(name, study.validation_subjects, repeats, shuffle, study.seed if shuffle else 0))
    return protocols
