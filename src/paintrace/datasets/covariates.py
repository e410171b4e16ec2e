"""Settle once what a sheet's other columns hold, so that every method and table reads them alike."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from paintrace.datasets.listing import Listing
from paintrace.datasets.sheets import column_name, doubt_about, is_blank
from paintrace.errors import Problem
from paintrace.files.table_cells import as_flag, as_number
from paintrace.study.data import LEVELS_OF_A_CODE

Cells = dict[str, str]  # by sequence

_WITH_UNIT = re.compile(r"[-+<>~≤≥=$€£ ]*\d[\d.,' ]*\D*")


def settled_column(name: str, listings: Sequence[Listing], categories: Collection[str]) -> tuple[Cells, list[str]]:
    """A column over all data sets, with "" for what is missing and one spelling for each value; and its problems."""
    cells = {s.sequence: each.columns.get(name, {}).get(s.sequence, "") for each in listings for s in each.samples}
    given = {sequence: cell for sequence, cell in cells.items() if not is_blank(cell)}
    values, blanks = set(given.values()), dict.fromkeys(cells, "")
    numbers = {sequence: number for sequence, cell in given.items() if (number := as_number(cell)) is not None}
    if not given:
        return blanks, [f"The column `{name}` is empty for every recording. Fill it in, or take it out of the study."]
    if name in categories:
        # With a word before it, no method takes a code for an amount.
        cells |= {sequence: f"{name} {number:.15g}" for sequence, number in numbers.items()}
    elif all(as_flag(value) is not None and value.lower() != "x" for value in values):  # X and Y may be two sites
        return blanks | _one_spelling(given, as_flag), []
    elif _are_meant_as_numbers(values) or 2 * len(numbers) > len(given):
        problems = [problem for each in listings for problem in _stray_cells(name, each, given)]
        return blanks | {sequence: f"{number:.15g}" for sequence, number in numbers.items()}, problems
    # Among words, a bare NA may be one, such as North America.
    words = {sequence: cell for sequence, cell in cells.items() if sequence in given or cell == "NA"}
    return blanks | _one_spelling(words, column_name), []


def _are_meant_as_numbers(values: set[str]) -> bool:
    """Whether at least half of a column's different values are numbers. Many like "72 kg" count as such too."""
    numbers = sum(as_number(value) is not None for value in values)
    with_units = sum(bool(_WITH_UNIT.fullmatch(value)) for value in values)
    return 2 * numbers >= len(values) or (2 * with_units >= len(values) and with_units > LEVELS_OF_A_CODE)


def _stray_cells(name: str, listing: Listing, given: Cells) -> Iterator[str]:
    for sequence, cell in listing.columns.get(name, {}).items():
        if sequence not in given:
            continue
        where = f"{listing.source}, sequence {sequence!r}"
        if as_number(cell) is None:
            yield Problem(
                where,
                f"`{name}` is {cell!r}, but the column holds numbers. Write a number, or leave it empty or NA if it "
                f"is unknown. If the numbers are codes, write `categories: [{name}]` under `dataset:`.",
            )
        elif doubt := doubt_about(name, cell, listing.decimal_marks):
            yield Problem(where, doubt)


def _one_spelling(cells: Cells, meaning_of: Callable[[str], object]) -> Cells:
    """Each cell in the most common spelling of its meaning."""
    usual: dict[object, str] = {}
    for cell, _ in Counter(cells.values()).most_common():
        usual.setdefault(meaning_of(cell), cell)
    return {sequence: usual[meaning_of(cell)] for sequence, cell in cells.items()}
