"""Sheets as Excel and people save them: finds the header, and reads names, numbers and yes or no."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from paintrace.datasets.cells import Grid, Line, read_grids
from paintrace.datasets.folders import unreadable
from paintrace.errors import InputError, raise_problems

HEADER_WITHIN = 20  # filled lines
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200e\u200f\u202a\u202c\ufeff")
_YES = ("yes", "y", "true", "1", "1.0", "x")
_NO = ("no", "n", "false", "0", "0.0", "")


def clean_name(text: str) -> str:
    """One spelling for what looks the same: accents from macOS or Windows, and pasted invisible spaces."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def column_name(text: str) -> str:
    """A header as sheets know it: lower case, with single spaces."""
    return " ".join(clean_name(text).lower().split())


@dataclass
class Sheet:
    path: Path
    columns: list[str]
    delimiter: str
    rows: list["Row"] = field(default_factory=list)

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks in numbers that can be read in only one way."""
        numbers = [
            text
            for row in self.rows
            for text in row.cells.values()
            if _NUMBER.fullmatch(text) and not _MAYBE_THOUSANDS.fullmatch(text)
        ]
        return {mark for mark in ".," if any(mark in text for text in numbers)}

    def is_decimal_mark(self, mark: str) -> bool:
        """Whether the mark in a number like 1,234 or 1.234 must be the decimal one."""
        if self.decimal_marks:
            return self.decimal_marks == {mark}
        return mark == "." or self.delimiter == ";"


@dataclass
class Row:
    """One line. A bad cell adds to `problems` instead of raising, so that all are reported together."""

    sheet: Sheet = field(repr=False)
    where: str  # the file and line, for messages
    cells: dict[str, str]
    problems: list[str] = field(default_factory=list)

    def complain(self, text: str) -> None:
        self.problems.append(f"{self.where}: {text}")

    def text(self, column: str, *, required: bool = False) -> str:
        text = clean_name(self.cells.get(column, ""))
        if required and not text:
            self.complain(f"`{column}` is empty. Fill it in, or remove the line.")
        return text

    def number(self, column: str, *, required: bool = False) -> float | None:
        text = self.text(column, required=required).replace("\N{MINUS SIGN}", "-")
        if not text:
            return None
        if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            self.complain(f"`{column}` is {text!r}, which is not a number. Write a plain one, like 4 or 2.5.")
            return None
        if (doubt := _MAYBE_THOUSANDS.fullmatch(text)) and not self.sheet.is_decimal_mark(doubt[1]):
            self.complain(
                f"`{column}` is {text!r}, which could be {value:g} or {value * 1000:.0f}. "
                "Use one decimal mark throughout, preferably a point, and no thousands separator."
            )
            return None
        return value

    def flag(self, column: str) -> bool:
        text = self.text(column)
        if text.lower() not in _YES + _NO:
            self.complain(f"`{column}` is {text!r}. Write yes or no, or leave it empty.")
        return text.lower() in _YES

    def others(self, used: Sequence[str]) -> dict[str, str]:
        """The cells of every column that is not `used`."""
        return {column: self.text(column) for column in self.sheet.columns if column not in used}


def read_sheet(path: str | Path, required: Sequence[str]) -> Sheet:
    """Read a CSV or .xlsx file whose header holds the `required` columns."""
    path = Path(path).absolute()
    try:
        grids = read_grids(path)
    except OSError as error:
        raise InputError(unreadable(error)) from None
    grid, (number, names) = _find_header(path, grids, [column_name(name) for name in required])
    raise_problems(
        [
            f"{grid.name}, line {number}: {count} columns are named `{name}`. Rename or remove one."
            for name, count in Counter(filter(None, names)).items()
            if count > 1
        ]
    )
    sheet = Sheet(path, [name for name in names if name], grid.delimiter)
    width = names.index(sheet.columns[-1]) + 1
    for number, cells in grid.lines:
        row = Row(
            sheet,
            f"{grid.name}, line {number}",
            {name: cell for name, cell in zip(names, cells, strict=False) if name},
        )
        if extra := next(filter(None, cells[width:]), None):
            row.complain(
                f"{extra!r} lies past the last named column. Name its column, or put quotes around a cell "
                "that holds the separator, such as a decimal comma."
            )
        sheet.rows.append(row)
    if not sheet.rows:
        raise InputError(f"{grid.name} has a header but no rows. Add one line for each recording.")
    return sheet


def write_sheet(path: Path, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)


def _find_header(path: Path, grids: list[Grid], required: list[str]) -> tuple[Grid, Line]:
    """The header is the first line that holds the required names, which also settles the delimiter."""
    found: list[tuple[Grid, Line]] = []
    near: list[Line] = []
    failures: list[str] = []
    wanted = {name.replace("_", " "): name for name in required}  # "Subject Name" serves for subject_name
    for grid in grids:
        try:
            for number, cells in islice(grid.lines, HEADER_WITHIN):
                names = [wanted.get(name.replace("_", " "), name) for name in map(column_name, cells)]
                if set(required) <= set(names):
                    found.append((grid, (number, names)))
                    break
                near.append((number, names))
        except InputError as error:  # perhaps only because this is the wrong delimiter
            failures.append(str(error))
    if len({grid.name for grid, _ in found}) > 1:
        worksheets = " and ".join(grid.name for grid, _ in found)
        raise InputError(f"{worksheets} each have the columns needed. Keep one, or hide the others.")
    if found:
        return found[0]
    if not near:
        raise InputError(failures[0] if failures else f"{path} is empty. It needs {_listed(required)}.")
    number, names = max(near, key=lambda line: (len(set(required) & set(line[1])), len(line[1])))
    raise InputError(
        f"{path} has no column {_listed([name for name in required if name not in names])}. "
        f"Line {number} has {_listed(list(filter(None, names)))[:300]}. "
        f"The header needs {_listed(required)}, separated by commas, semicolons or tabs."
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
