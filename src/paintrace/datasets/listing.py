"""From a study's `dataset:` to a checked, sorted listing."""

import math
from collections.abc import Iterator
from difflib import get_close_matches

from paintrace.datasets.biovid import list_biovid
from paintrace.datasets.entries import Entry, Found, lookalike_subjects, repeated_sequences, shared_sources
from paintrace.datasets.folders import marked_simulated, natural_order, unreadable
from paintrace.datasets.lee import list_lee
from paintrace.datasets.sample_sheet import list_sheet
from paintrace.datasets.sheets import clean_name
from paintrace.datasets.unbc import list_unbc
from paintrace.errors import InputError, raise_problems
from paintrace.recordings.sample import Listing, Sample
from paintrace.study.data import Dataset

_LISTERS = {"sheet": list_sheet, "unbc": list_unbc, "biovid": list_biovid, "lee": list_lee}
_KINDS_BY_KEY = {"landmarks": ("unbc", "biovid"), "scores": ("lee",), "exclude_low_responders": ("biovid",)}


def list_dataset(dataset: Dataset) -> Listing:
    """List the samples and labels without opening a recording, or raise all problems in one InputError."""
    problems = list(_misplaced_keys(dataset))
    try:
        found = _LISTERS[dataset.kind](dataset)
    except InputError as error:
        problems.append(str(error))
    except OSError as error:
        problems.append(unreadable(error))
    else:
        kept, excluded = _exclude(found, dataset.exclude)
        scale = dataset.scale or found.scale
        for entry in kept:
            entry.locate_sources()
        problems += [
            *found.problems,
            *_unknown_exclusions(found, dataset.exclude),
            *_scale_problems(kept, scale, found.label_name),
            *repeated_sequences(kept),
            *lookalike_subjects(kept),
            *shared_sources(kept),
            *(text for entry in kept for text in entry.problems),
        ]
        if all(entry.reference for entry in kept):
            problems.append(
                f"{dataset.path} leaves no recording to score: {len(found.entries)} found, {len(excluded)} "
                f"excluded, {len(kept)} marked as reference. Check `dataset.path` and `dataset.exclude`."
            )
    raise_problems(problems)
    assert scale is not None
    kept.sort(key=lambda entry: _order(entry.sample))
    names = dict.fromkeys(name for entry in kept for name in entry.columns)
    sources = [source for entry in kept for source in entry.sample.sources]
    return Listing(
        samples=[entry.sample for entry in kept],
        labels={entry.sample.sequence: entry.label for entry in kept if entry.label is not None},
        scale=(float(scale[0]), float(scale[1])),
        label_name=found.label_name,
        columns={name: {e.sample.sequence: e.columns.get(name, "") for e in kept} for name in names},
        references=[entry.sample.sequence for entry in kept if entry.reference],
        excluded=sorted(excluded, key=_order),
        simulated=dataset.simulated or marked_simulated([dataset.path, *found.label_files, *sources]),
        label_files=found.label_files,
    )


def _order(sample: Sample) -> tuple[object, ...]:
    return natural_order(sample.subject), natural_order(sample.sequence)


def _misplaced_keys(dataset: Dataset) -> Iterator[str]:
    for key, kinds in _KINDS_BY_KEY.items():
        if getattr(dataset, key) and dataset.kind not in kinds:
            yield (
                f"`dataset.{key}` applies to {' and '.join(kinds)}, but `dataset.kind` is {dataset.kind}. "
                "Remove the key, or correct the kind."
            )


def _exclude(found: Found, exclude: list[str]) -> tuple[list[Entry], list[Sample]]:
    names = found.left_out | {clean_name(name) for name in exclude}
    kept = [entry for entry in found.entries if names.isdisjoint(_names(entry))]
    return kept, [entry.sample for entry in found.entries if not names.isdisjoint(_names(entry))]


def _names(entry: Entry) -> tuple[str, str]:
    return entry.sample.subject, entry.sample.sequence


def _unknown_exclusions(found: Found, exclude: list[str]) -> Iterator[str]:
    subjects = {entry.sample.subject for entry in found.entries}
    sequences = {entry.sample.sequence: entry.sample.subject for entry in found.entries}
    for name in map(clean_name, exclude):
        if name not in subjects and name not in sequences:
            close = get_close_matches(name, [*subjects, *sequences], n=1)
            fix = f"Did you mean {close[0]!r}?" if close else "Correct or remove it."
            yield f"`dataset.exclude` has {name!r}, which is no subject or sequence. {fix}"
        elif name in subjects and sequences.get(name, name) != name:
            yield (
                f"`dataset.exclude` has {name!r}, which is a subject and also a sequence of subject "
                f"{sequences[name]!r}. Rename one of them."
            )


def _scale_problems(entries: list[Entry], scale: tuple[float, float] | None, label: str) -> Iterator[str]:
    if scale is None:
        yield f"`dataset.scale` is missing. Give the least and greatest possible {label}, like [0, 10]."
        return
    least, greatest = scale
    if not -math.inf < least < greatest < math.inf:
        yield f"`dataset.scale` is [{least:g}, {greatest:g}]. Give the least label, then a greater one."
        return
    for entry in entries:
        if entry.label is not None and not least <= entry.label <= greatest:
            yield (
                f"{entry.where}: the label {label} of {entry.sample.sequence!r} is {entry.label:g}, outside "
                f"the scale {least:g} to {greatest:g}. Correct the label or `dataset.scale`."
            )
