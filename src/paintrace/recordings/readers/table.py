"""Delimited text as rows of numbers, without the start-up time of pandas."""

import csv
import re
from collections.abc import Sequence

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits

_DELIMITERS = ("\t", ";", ",", "|")
_NO_VALUE = {"", "na", "n/a", "#n/a", "none", "null", "-nan(ind)"}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|-?nan", re.IGNORECASE)
_OPENING_LINES = 30
_MOST_COLUMNS = 10_000


class Table:
    """A header, if there is one, and the rows under it. Titles and empty rows are passed over."""

    def __init__(self, content: bytes) -> None:
        lines = _lines(content)
        self.delimiter, width = _delimiter_and_width(lines[:_OPENING_LINES])
        blank = self.delimiter + ' "'
        used = [index for index, line in enumerate(lines) if line.strip(blank) and line[0] != "#"]
        first = next((index for index in used[:_OPENING_LINES] if self._is_full(lines[index], width)), None)
        if first is None:
            raise InputError("holds no table. Expected columns separated by commas, semicolons or tabs.")
        cells = self._split(lines[first])
        self.width = len(cells)
        numbered = [cell for cell in cells if cell][-width // 2 :]
        counts_up = all(map(str.isdecimal, numbered)) and (np.diff(np.array(numbered, float)) == 1).all()
        has_header = counts_up or sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) < len(numbered) / 2
        self.header = cells if has_header else []
        self._plain_header = list(map(plain_name, self.header))
        used = [index for index in used if index >= first + has_header]
        self.notes: list[str] = []
        if used and 1 < len(self._split(lines[used[-1]])) < self.width and not content.endswith(b"\n"):
            self.notes.append("Left out the last row, which is cut off.")
            used.pop()
        if not used:
            raise InputError("has a header but no rows. Run the tracker again.")
        self._line_numbers = np.array(used) + 1
        self._rows = [self._complete(lines[index], index + 1) for index in used]
        # A row of bare delimiters is how a frame without a face is written, so it keeps its place.
        self.positions = np.cumsum([self.delimiter in line for line in lines])[used]

    def __len__(self) -> int:
        return len(self._rows)

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that is there, ignoring case and punctuation."""
        return next((self._plain_header.index(name) for name in names if name in self._plain_header), None)

    def texts(self, *names: str) -> list[str] | None:
        index = self.find(*names)
        return None if index is None else self.cells(index)

    def cells(self, column: int) -> list[str]:
        return [row.split(self.delimiter)[column].strip() for row in self._rows]

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """(rows, columns), with NaN for empty cells."""
        if len(self) * len(columns) > limits.MOST_VALUES:
            limits.check_frames(len(self), len(columns))
        rows = self._rows if self.delimiter == "," else [row.replace(",", ".") for row in self._rows]
        try:
            return np.loadtxt(rows, delimiter=self.delimiter, usecols=columns, comments=None, ndmin=2)
        except ValueError:
            values = np.empty((len(self), len(columns)))
            for row, line in enumerate(rows):
                cells = line.split(self.delimiter)
                values[row] = [self._number(cells[column].strip(), row, column) for column in columns]
            return values

    def column(self, *names: str) -> np.ndarray | None:
        index = self.find(*names)
        return None if index is None else self.numbers([index])[:, 0]

    def _number(self, cell: str, row: int, column: int) -> float:
        try:
            return np.nan if cell.lower() in _NO_VALUE else float(cell)
        except ValueError:
            if cell.lower() in ("true", "false"):
                return cell.lower() == "true"
            name = f"`{self.header[column]}`" if self.header else column + 1
            raise InputError(
                f"line {self._line_numbers[row]}, column {name}, holds {cell[:40]!r}, which is not a number. "
                "Correct or empty the cell."
            ) from None

    def _split(self, line: str) -> list[str]:
        try:
            cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"is not a table ({error}). Save it as CSV.") from None
        return [cell.strip() for cell in cells]

    def _is_full(self, line: str, width: int) -> bool:
        return width > 1 and sum(map(bool, self._split(line))) > width / 2

    def _complete(self, line: str, number: int) -> str:
        """The line unquoted, with one cell per column: a cell too many or too few would shift the rest."""
        if '"' not in line and line.count(self.delimiter) == self.width - 1:
            return line
        cells = self._split(line)
        lacks_only_trailing = len(cells) == self.width - 1 and self.header[-1:] == [""]
        holds_only_time = len(cells) <= 2 < self.width // 4  # a frame without a face
        if any(cells[self.width :]) or (len(cells) < self.width and not lacks_only_trailing | holds_only_time):
            raise InputError(
                f"line {number} has {len(cells)} cells where the table has {self.width} columns. "
                "Correct or remove that line."
            )
        plain = [cell.replace(self.delimiter, " ") for cell in cells]
        return self.delimiter.join(plain + [""] * (self.width - len(cells)))


def plain_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _lines(content: bytes) -> list[str]:
    if max(content.count(b"\n"), content.count(b"\r")) > limits.MOST_ROWS:
        raise InputError(f"has more than the limit of {limits.MOST_ROWS:,} rows. {limits.ADVICE}")
    try:
        if b"\0" not in content:
            return content.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        pass
    raise InputError("is not UTF-8 text. Save it as CSV in the UTF-8 encoding.")


def _delimiter_and_width(lines: list[str]) -> tuple[str, int]:
    """Commas come after tabs and semicolons, beside which they are decimal marks."""
    used = [line for line in lines if line.strip()]
    for delimiter in _DELIMITERS:
        counts = [line.count(delimiter) for line in used if delimiter in line]
        if len(counts) * 2 >= len(used) > 0:
            if max(counts) > _MOST_COLUMNS:
                raise InputError(f"has more than the limit of {_MOST_COLUMNS:,} columns. Use a row per frame.")
            return delimiter, max(counts) + 1
    return ",", 1
