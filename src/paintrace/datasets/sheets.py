"""Sheets as Excel and people save them: named columns, and cells that hold names, numbers and yes or no."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from paintrace.datasets.cells import CellLines, read_grids
from paintrace.datasets.folders import unreadable
from paintrace.errors import InputError, Problem
from paintrace.files.table_cells import as_flag, as_number, decimal_marks, doubtful_mark, is_missing
from paintrace.files.table_text import Line, find_header

Headers = Mapping[str, str | None]  # for each of our columns, the sheet's own header, or None if it has no such column

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200e\u200f\u202a\u202c\ufeff")
_MOST_CHARACTERS_LISTED = 400


def clean_name(text: str) -> str:
    """One spelling for what looks the same: accents from macOS or Windows, and pasted invisible spaces."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def column_name(text: str) -> str:
    """A header as sheets know it: lower case, with single spaces."""
    return " ".join(clean_name(text).lower().split())


def listed(columns: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in columns)[:_MOST_CHARACTERS_LISTED]


def is_blank(cell: str) -> bool:
    """Whether a number or a yes or no is missing. SAS and Stata write a point. In a clinic, "none" may mean 0."""
    return cell == "." or (is_missing(cell) and cell.lower() != "none")


def doubt_about(column: str, cell: str, trusted_marks: Collection[str]) -> str:
    """The problem with a number whose mark may separate thousands, or nothing."""
    mark = doubtful_mark(cell)
    if mark is None or mark in trusted_marks:
        return ""
    return (
        f"`{column}` is {cell!r}, which could be {cell.replace(mark, '.')} or {cell.replace(mark, '')}. "
        "Use one decimal mark throughout, preferably a point, and no thousands separator."
    )


@dataclass
class Sheet:
    path: Path
    columns: list[str]  # under our names, where `headers` gives one
    delimiter: str
    headers: Headers
    repeated: set[str]  # names of several columns, which is a problem only if they are needed
    rows: list["Row"] = field(default_factory=list)

    @cached_property
    def decimal_marks(self) -> frozenset[str]:
        cells = (cell for row in self.rows for cell in row.cells.values() if "." in cell or "," in cell)
        return frozenset(decimal_marks(cells, self.delimiter))

    def require_single(self, column: str) -> None:
        if column in self.repeated:
            header = self.headers.get(column) or column
            raise InputError(f"{self.path}: several columns are named `{header}`. Rename or remove all but one.")


@dataclass
class Row:
    """One line. A bad cell adds to `problems` instead of raising, so that all are reported together."""

    sheet: Sheet = field(repr=False)
    where: str  # the file and line, for messages
    cells: dict[str, str]  # by our names, and also by the sheet's own
    problems: list[str] = field(default_factory=list)

    def complain(self, text: str) -> None:
        self.problems.append(Problem(self.where, text))

    def text(self, column: str, *, required: bool = False) -> str:
        self.sheet.require_single(column)
        text = clean_name(self.cells.get(column, ""))
        if required and not text:
            self.complain(f"`{self._header(column)}` is empty. Fill it in.")
        return text

    def number(self, column: str, *, required: bool = False) -> float | None:
        text = self.text(column, required=required)
        if not text or (is_blank(text) and not required):
            return None
        value = as_number(text)
        if value is None:
            fix = "Write a plain one, like 4 or 2.5." if required else "Write one like 4 or 2.5, or leave it empty."
            self.complain(f"`{self._header(column)}` is {text!r}, which is not a number. {fix}")
        elif doubt := doubt_about(self._header(column), text, self.sheet.decimal_marks):
            self.complain(doubt)
            return None
        return value

    def flag(self, column: str) -> bool:
        text = self.text(column)
        answer = as_flag(text)
        if answer is None and not is_blank(text):
            self.complain(f"`{self._header(column)}` is {text!r}. Write yes or no, or leave it empty.")
        return bool(answer)

    def others(self, used: Collection[str]) -> dict[str, str]:
        """The cells of every column that is not `used`."""
        columns = (column for column in self.sheet.columns if column not in self.sheet.repeated)
        return {column: self.text(column) for column in columns if column not in used}

    def _header(self, column: str) -> str:
        return self.sheet.headers.get(column) or column


def read_sheet(path: str | Path, required: Sequence[str], headers: Headers | None = None, advice: str = "") -> Sheet:
    """Read a CSV or .xlsx file that has the `required` columns, or else say so and add the `advice`."""
    path = Path(path).absolute()
    given = {column_name(ours): theirs and column_name(theirs) for ours, theirs in (headers or {}).items()}
    needed = [given.get(name) or name for name in map(column_name, required)] + list(filter(None, given.values()))
    try:
        grid, (_, names) = _find_header(path, read_grids(path), list(dict.fromkeys(needed)), advice)
    except OSError as error:
        raise InputError(unreadable(error)) from None
    positions = {name: index for index, name in enumerate(names) if name}
    width = max(positions.values()) + 1
    mapped = {ours: positions[theirs] for ours, theirs in given.items() if theirs}
    positions = {name: index for name, index in positions.items() if name not in given} | mapped
    counts = Counter(names)
    repeated = {name for name, index in positions.items() if counts[names[index]] > 1}
    columns = [name for name in positions if name in mapped or name not in given.values()]
    sheet = Sheet(path, sorted(columns, key=positions.__getitem__), grid.delimiter, given, repeated)
    for number, cells in grid.lines:
        own = {name: cells[index] for name, index in positions.items() if index < len(cells)}
        row = Row(sheet, f"{grid.name}, line {number}", own)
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


def _find_header(path: Path, grids: list[CellLines], needed: list[str], advice: str) -> tuple[CellLines, Line]:
    """The header is the first line that holds the needed names, which also settles the delimiter."""
    wanted = {name.replace("_", " "): name for name in needed}  # "Subject Name" serves for subject_name
    tried: list[list[str]] = []

    def fits(cells: list[str]) -> bool:
        tried.append([wanted.get(name.replace("_", " "), name) for name in map(column_name, cells)])
        return set(needed) <= set(tried[-1])

    found: list[tuple[CellLines, Line]] = []
    failures: list[str] = []
    for grid in grids:
        try:
            if header := find_header(grid.lines, fits):
                found.append((grid, (header[0], tried[-1])))
        except InputError as error:  # perhaps only because this is the wrong delimiter
            failures.append(str(error))
    if len({grid.name for grid, _ in found}) > 1:
        worksheets = " and ".join(grid.name for grid, _ in found)
        raise InputError(f"{worksheets} each have the columns needed. Keep one, or hide the others.")
    if found:
        return max(found, key=lambda each: len(each[1][1]))
    if not tried:
        raise InputError(failures[0] if failures else f"{path} is empty. It needs {listed(needed)}.")
    closest = max(tried, key=lambda names: (len(set(needed) & set(names)), len(list(filter(None, names)))))
    missing = [name for name in needed if name not in closest]
    fix = f"The header needs {listed(needed)}, separated by commas, semicolons or tabs. {advice}".strip()
    raise InputError(f"{path} has no column {listed(missing)}. It has {listed(list(filter(None, closest)))}. {fix}")
