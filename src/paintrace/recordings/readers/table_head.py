"""The opening lines of a tracker's table: how its cells are separated, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import pairwise

from paintrace.errors import InputError
from paintrace.files.table_cells import as_number, is_missing
from paintrace.files.table_text import DELIMITERS, find_header, likely_delimiter, opening, split_line

SPACES = " "
_MOST_COLUMNS = 10_000
_LONGEST_LINE = 100 * _MOST_COLUMNS
_LONGEST_TITLE = 30  # cells
_SAMPLED_CELLS = 24
_UNIT = re.compile(r"\D{1,16}")
_WORD = re.compile(r'"[^"]*"|\S+')


@dataclass(frozen=True)
class Head:
    """What lies above a table's first row."""

    delimiter: str  # SPACES for any run of them
    names: tuple[str, ...]  # empty if there is no header
    width: int
    lines: int  # how many lines the titles and the header take

    def label(self, column: int) -> str:
        """How messages name a column."""
        return f"`{self.names[column]}`" if self.names and self.names[column] else str(column + 1)


def read_head(text: str) -> Head:
    """Pass over titles, empty lines and comments, and tell a header from a first row of numbers."""
    lines = opening(text).split("\n")
    if max(map(len, lines)) > _LONGEST_LINE:
        raise _too_wide()
    delimiter = likely_delimiter(text) or SPACES
    uncommented = [(number, line) for number, line in enumerate(lines, 1) if not line.startswith("#")]
    widest = max((_width(line, delimiter) for _, line in uncommented), default=0)
    if widest > _MOST_COLUMNS:
        raise _too_wide()

    def is_no_title(cells: list[str]) -> bool:
        return widest > 1 and sum(map(bool, cells)) > min(widest / 2, _LONGEST_TITLE)

    rest = ((number, cells_of(line, delimiter)) for number, line in uncommented)
    first = find_header(rest, is_no_title)
    if first is None:
        raise InputError("holds no table. Expected columns separated by commas, semicolons, tabs or spaces.")
    number, cells = first
    if not _is_header(cells):
        return Head(delimiter, _names_in_comment(lines[: number - 1], delimiter, len(cells)), len(cells), number - 1)
    if cells[0] == "scorer":
        number, cells = _deeplabcut_header(list(rest)) or first
    elif below := next(rest, None):
        if _are_units(below[1]):
            number = below[0]
        elif len(below[1]) == len(cells) + 1 and _names_its_rows(lines[number - 1], lines[below[0] - 1]):
            cells = ["", *cells]
    return Head(delimiter, tuple(cells), len(cells), number)


def cells_of(line: str, delimiter: str) -> list[str]:
    if delimiter == SPACES:
        return [word.strip('"') for word in _WORD.findall(line)]
    return split_line(line, delimiter)


def _width(line: str, delimiter: str) -> int:
    if delimiter == SPACES:
        return len(line.split())
    if '"' in line:
        return len(split_line(line, delimiter))
    return line.count(delimiter) + 1


def _too_wide() -> InputError:
    return InputError(f"has more than the limit of {_MOST_COLUMNS:,} columns. Use a row per frame.")


def _is_header(cells: list[str]) -> bool:
    """Names, or the column numbers that pandas writes for an array."""
    filled = [cell for cell in cells if cell]
    later = filled[len(filled) // 2 :]
    are_whole = all(cell.isdecimal() and len(cell) < 6 for cell in later)
    if are_whole and all(int(second) - int(first) == 1 for first, second in pairwise(later)):
        return True
    sample = filled[:: len(filled) // _SAMPLED_CELLS + 1]
    return sum(is_missing(cell) or as_number(cell) is not None for cell in sample) < len(sample) / 4


def _names_in_comment(above: list[str], delimiter: str, width: int) -> tuple[str, ...]:
    """NumPy's savetxt writes its header after a #."""
    cells = cells_of(above[-1].lstrip("# "), delimiter) if above else []
    return tuple(cells) if len(cells) == width and _is_header(cells) else ()


def _names_its_rows(header: str, row: str) -> bool:
    """The rows' names get no header from R's write.table, which quotes them, or from pandas' to_string."""
    is_indented = header.startswith(" ") and not row.startswith(" ")
    return (row.startswith('"') or is_indented) and not row.endswith(DELIMITERS)


def _are_units(cells: list[str]) -> bool:
    """A line such as "s, px, px" under the names."""
    return any(cells) and all(_UNIT.fullmatch(cell) and not is_missing(cell) for cell in cells if cell)


def _deeplabcut_header(lines: list[tuple[int, list[str]]]) -> tuple[int, list[str]] | None:
    """DeepLabCut names each point on one line, and its x, y and likelihood on the next."""
    for (_, parts), (number, axes) in pairwise(lines):
        if parts[:1] == ["bodyparts"] and axes[:1] == ["coords"]:
            names = [f"{part}_{axis}" for part, axis in zip(parts, axes, strict=False)]
            return number, ["frame", *names[1:]]
    return None
