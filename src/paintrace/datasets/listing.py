"""From a study's `dataset:` to a checked, sorted listing."""

import math
from collections.abc import Iterator
from difflib import get_close_matches

from msgspec import Struct
from msgspec.structs import replace

from paintrace.datasets.biovid import list_biovid
from paintrace.datasets.conflicts import lookalike_subjects, repeated_sequences, shared_sources
from paintrace.datasets.drafts import DraftListing, DraftSample
from paintrace.datasets.folders import marked_simulated, natural_order, unreadable
from paintrace.datasets.lee import list_lee
from paintrace.datasets.sample_sheet import list_sheet
from paintrace.datasets.sheets import clean_name
from paintrace.datasets.unbc import list_unbc
from paintrace.errors import InputError, Problem, raise_problems
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

_LISTERS = {"sheet": list_sheet, "unbc": list_unbc, "biovid": list_biovid, "lee": list_lee}
_KINDS_BY_KEY = {
    "columns": ("sheet", "biovid", "lee"),
    "landmarks": ("sheet", "unbc", "biovid"),
    "scores": ("lee",),
    "exclude_low_responders": ("biovid",),
}


class Listing(Struct, frozen=True):
    """A data set before any recording is opened, sorted by subject and then by sequence.

    Attributes
    ----------
    samples : list of Sample
        Where to find the recordings to score, and the references.
    labels : dict of str to float
        By sequence. A reference may have none.
    scale : tuple of float
        The least and greatest possible label.
    label_name : str
    columns : dict of str to dict
        The other columns' cells, by lower-case name and then by sequence.
    references : list of str
        The sequences marked in the `reference` column.
    excluded, unrated : list of Sample
        Left out at the study's request, and for want of a label. Their files may not exist.
    simulated : bool
    label_files : list of str
        Where the labels came from.
    source : str
        The sheet or folder that lists it, for messages.
    decimal_marks : frozenset of str
        The marks to take as decimal in a cell such as 1,234.
    """

    samples: list[Sample]
    labels: dict[str, float]
    scale: tuple[float, float]
    label_name: str
    columns: dict[str, dict[str, str]]
    references: list[str]
    excluded: list[Sample]
    unrated: list[Sample]
    simulated: bool
    label_files: list[str]
    source: str
    decimal_marks: frozenset[str]


def list_dataset(dataset: Dataset) -> Listing:
    r"""List a data set's samples and labels, without opening a recording.

    Parameters
    ----------
    dataset : Dataset
        The keys of a study's `dataset:`.

    Returns
    -------
    Listing

    Raises
    ------
    InputError
        With all of the data set's problems.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     pathlib.Path(folder, "a.csv").touch()
    ...     sheet = pathlib.Path(folder, "ward.csv")
    ...     _ = sheet.write_text("Record ID;file;NRS\n007;a.csv;2,5\n008;b.csv;NA\n")
    ...     columns = {"subject": "Record ID", "path": "file"}
    ...     listing = list_dataset(Dataset(path=str(sheet), label="NRS", scale=(0, 10), columns=columns))
    >>> listing.labels, [sample.subject for sample in listing.unrated]
    ({'a.csv': 2.5}, ['008'])
    """
    problems = list(_misplaced_keys(dataset))
    try:
        draft = _LISTERS[dataset.kind](dataset)
    except InputError as error:
        raise InputError("\n".join([*problems, str(error)])) from None
    except OSError as error:
        raise InputError("\n".join([*problems, unreadable(error)])) from None
    kept, excluded, unrated = _sorted_out(draft, dataset.exclude)
    scale = dataset.scale or draft.scale
    source = dataset.scores or dataset.path
    for each in kept:
        each.locate_sources()
    problems += [
        *draft.problems,
        *_unknown_exclusions(draft, dataset.exclude),
        *_scale_problems(kept, scale, draft.label_name),
        *repeated_sequences(kept),
        *lookalike_subjects(kept),
        *shared_sources(kept),
        *(text for each in kept for text in each.problems),
    ]
    if all(each.reference for each in kept):
        fix = f"Fill in `{draft.label_name}`." if unrated else "Check `dataset.path` and `dataset.exclude`."
        problems.append(
            f"{source} leaves no recording to score: {len(draft.drafts)} found, {len(unrated)} without a rating, "
            f"{len(excluded)} excluded, {len(kept)} marked as reference. {fix}"
        )
    raise_problems(problems)
    assert scale is not None
    _name_apart(kept, [*excluded, *unrated])
    for drafts in (kept, excluded, unrated):
        drafts.sort(key=_order)
    names = dict.fromkeys(name for each in kept for name in each.columns)
    sources = [path for each in kept for path in each.sample.sources]
    return Listing(
        samples=[each.sample for each in kept],
        labels={each.sample.sequence: each.label for each in kept if each.label is not None},
        scale=(float(scale[0]), float(scale[1])),
        label_name=draft.label_name,
        columns={name: {each.sample.sequence: each.columns.get(name, "") for each in kept} for name in names},
        references=[each.sample.sequence for each in kept if each.reference],
        excluded=[each.sample for each in excluded],
        unrated=[each.sample for each in unrated],
        simulated=dataset.simulated or marked_simulated([dataset.path, *draft.label_files, *sources]),
        label_files=draft.label_files,
        source=source,
        decimal_marks=draft.decimal_marks,
    )


def _misplaced_keys(dataset: Dataset) -> Iterator[str]:
    for key, kinds in _KINDS_BY_KEY.items():
        if getattr(dataset, key) and dataset.kind not in kinds:
            yield (
                f"`dataset.{key}` applies to {', '.join(kinds)}, but `dataset.kind` is {dataset.kind}. "
                "Remove the key, or correct the kind."
            )


def _sorted_out(
    listing: DraftListing, exclude: list[str]
) -> tuple[list[DraftSample], list[DraftSample], list[DraftSample]]:
    """Those to read, the excluded and the unrated, each in the sheet's order."""
    names = listing.left_out | {clean_name(name) for name in exclude}
    kept, excluded, unrated = [], [], []
    for draft in listing.drafts:
        if draft.sample.subject in names or draft.sample.sequence in names:
            excluded.append(draft)
        elif draft.unrated:
            unrated.append(draft)
        else:
            kept.append(draft)
    return kept, excluded, unrated


def _name_apart(kept: list[DraftSample], left_out: list[DraftSample]) -> None:
    """Lines that are left out are not checked, so they may lack a name or repeat one. They get their line's number."""
    taken = {"", *(draft.sample.sequence for draft in kept)}
    for draft in left_out:
        if draft.sample.sequence in taken:
            line = draft.where.rpartition(", ")[2]
            draft.sample = replace(draft.sample, sequence=f"{draft.sample.sequence} ({line})".strip())
        taken.add(draft.sample.sequence)


def _order(draft: DraftSample) -> tuple[object, ...]:
    return natural_order(draft.sample.subject), natural_order(draft.sample.sequence)


def _unknown_exclusions(listing: DraftListing, exclude: list[str]) -> Iterator[str]:
    subjects = {draft.sample.subject for draft in listing.drafts}
    sequences = {draft.sample.sequence: draft.sample.subject for draft in listing.drafts}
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


def _scale_problems(drafts: list[DraftSample], scale: tuple[float, float] | None, label: str) -> Iterator[str]:
    if scale is None:
        yield f"`dataset.scale` is missing. Give the least and greatest possible {label}, like [0, 10]."
        return
    least, greatest = scale
    if not -math.inf < least < greatest < math.inf:
        yield f"`dataset.scale` is [{least:g}, {greatest:g}]. Give the least label, then a greater one."
        return
    for draft in drafts:
        if draft.label is not None and not least <= draft.label <= greatest:
            yield Problem(
                draft.where,
                f"the label {label} of {draft.sample.sequence!r} is {draft.label:g}, outside "
                f"the scale {least:g} to {greatest:g}. Correct the label or `dataset.scale`.",
            )
