"""A tracker's delimited text as columns of numbers, without the start-up time of pandas."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from paintrace.errors import InputError
from paintrace.files.table_cells import as_flag, as_number, decimal_marks, doubtful_mark, is_missing
from paintrace.files.table_text import decode, opening
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.table_head import cells_of, read_head
from paintrace.recordings.readers.table_rows import QUOTED_COMMA, Rows, checked_rows

_CELLS_THAT_SHOW_THE_MARK = 400
_POINT_IN_A_CELL = re.compile(r"[(\[]\s*[-+.\de]+[\s,;]+[-+.\de]+")


class Table:
    """A header, if there is one, and the rows under it. The rows are not looked at until they are asked for."""

    def __init__(self, content: bytes) -> None:
        self._text = decode(content)
        if len(self._text) > limits.MOST_ROWS:
            limits.check_rows(self._text.count("\n"), limits.MOST_ROWS)
        self._head = read_head(self._text)
        self.header, self.width = self._head.names, self._head.width
        self.most_rows = limits.MOST_ROWS  # a format with a row per frame lowers it
        self._loaded = np.empty((0, 0))
        self._places: dict[int, int] = {}  # column -> its place in `_loaded`
        self._columns = _columns_by_plain_name(self.header)

    @cached_property
    def _rows(self) -> Rows:
        return checked_rows(self._text, self._head, self.most_rows)

    def __len__(self) -> int:
        return len(self._rows.line_numbers)

    @property
    def notes(self) -> list[str]:
        return ["Left out the last row, which is cut off."] if self._rows.cut_off else []

    @property
    def positions(self) -> np.ndarray:
        """The place of each row. A row of bare delimiters keeps its place, as a frame without a face."""
        return np.arange(len(self)) + np.searchsorted(self._rows.empty_lines, self._rows.line_numbers)

    def find(self, *names: str) -> int | None:
        """The column with the first of these plain names that is there."""
        return next((self._columns[name] for name in names if name in self._columns), None)

    def has(self, *names: str) -> bool:
        """Whether all these plain names are there."""
        return all(name in self._columns for name in names)

    def label(self, column: int) -> str:
        """How messages name a column."""
        return f"`{self.header[column]}`" if self.header and self.header[column] else str(column + 1)

    def first_rows(self, count: int) -> list[list[str]]:
        """The cells of the first rows, unchecked."""
        lines = opening(self._text).split("\n")[self._head.lines :]
        filled = [line for line in lines if line.strip(self._head.delimiter + ' "') and line[0] != "#"]
        return [cells_of(line, self._head.delimiter) for line in filled[:count]]

    def levels(self, column: int) -> tuple[list[str], np.ndarray]:
        """A column's different texts, and for each row the index of its own among them."""
        codes: dict[str, int] = {}
        indices = np.empty(len(self), np.int32)
        done = 0
        for piece in self._rows.pieces:
            cells = [row.split(self._rows.delimiter, column + 1)[column].strip() for row in piece.split("\n")]
            indices[done : done + len(cells)] = [codes.setdefault(cell, len(codes)) for cell in cells]
            done += len(cells)
        return [cell.replace(QUOTED_COMMA, ",") for cell in codes], indices

    def load(self, columns: Sequence[int]) -> None:
        """Parse these columns in one pass, for later calls. Text in them is reported only if they are asked for."""
        with suppress(InputError):
            self._loaded = self._parse(columns)
            self._places = {column: place for place, column in enumerate(columns)}

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """(rows, columns), with NaN for empty cells, and 1 and 0 for yes and no."""
        if not self._places.keys() >= set(columns):
            return self._parse(columns)
        places = [self._places[column] for column in columns]
        if places == list(range(places[0], places[-1] + 1)):
            return self._loaded[:, places[0] : places[-1] + 1]
        return self._loaded[:, places]

    def column(self, column: int) -> np.ndarray:
        return self.numbers([column])[:, 0]

    def column_if_numbers(self, column: int) -> np.ndarray | None:
        len(self)  # a fault of the rows themselves is no matter of this column
        try:
            return self.column(column)
        except InputError:
            return None

    @cached_property
    def _trusted_marks(self) -> set[str]:
        cells = [cell for row in self.first_rows(3) for cell in row]
        # Trackers write no thousands separators, so without other evidence either mark is decimal, as beside ";".
        return decimal_marks(cells[:: len(cells) // _CELLS_THAT_SHOW_THE_MARK + 1], ";")

    def _parse(self, columns: Sequence[int]) -> np.ndarray:
        if len(self) * len(columns) > limits.MOST_VALUES:
            limits.check_frames(len(self), len(columns))
        values = np.empty((len(self), len(columns)))
        done = 0
        for piece in self._rows.pieces:
            part = self._parse_piece(piece, columns, done)
            values[done : done + len(part)] = part
            done += len(part)
        return values

    def _parse_piece(self, piece: str, columns: Sequence[int], first_row: int) -> np.ndarray:
        delimiter = self._rows.delimiter
        comma = QUOTED_COMMA if delimiter == "," else ","

        def parse(text: str, convert: Callable[[str], float] | None = None) -> np.ndarray:
            lines = text.split("\n")
            return np.loadtxt(lines, delimiter=delimiter, usecols=columns, comments=None, ndmin=2, converters=convert)

        with suppress(ValueError):
            if comma not in piece:
                return parse(piece)
            if "." not in piece and "," in self._trusted_marks:
                return parse(piece.replace(comma, "."))
        try:
            return parse(piece, lru_cache(maxsize=64)(self._number))
        except ValueError:
            raise self._bad_cell(piece, columns, first_row) from None

    def _number(self, cell: str) -> float:
        cell = cell.strip().replace(QUOTED_COMMA, ",")
        if is_missing(cell):
            return np.nan
        mark = doubtful_mark(cell)
        if mark and mark not in self._trusted_marks and (mark == "," or self._trusted_marks):
            raise ValueError(f"in which {mark!r} could mark thousands or decimals. Use one decimal mark throughout")
        for value in (as_number(cell), as_flag(cell)):
            if value is not None:
                return float(value)
        if cell.lower().lstrip("+-") in ("inf", "infinity"):
            return float(cell)
        raise ValueError("which is not a number. Correct or empty the cell")

    def _bad_cell(self, piece: str, columns: Sequence[int], first_row: int) -> InputError:
        for row, line in enumerate(piece.split("\n"), first_row):
            cells = line.split(self._rows.delimiter)
            for column in columns:
                try:
                    self._number(cells[column])
                except ValueError as error:
                    cell = cells[column].strip().replace(QUOTED_COMMA, ",")
                    where = f"line {self._rows.line_numbers[row]}, column {self.label(column)}"
                    return InputError(f"{where}, holds {cell[:40]!r}, {error}.")
        return InputError("is not a table of numbers. Save it as CSV.")

    def point_in_a_cell(self) -> str | None:
        """A cell such as "(220, 215)", if the table keeps its points that way."""
        cells = [*self.header, *(cell for row in self.first_rows(1) for cell in row)]
        return next(filter(_POINT_IN_A_CELL.search, cells), None)


def plain_name(name: str) -> str:
    """A column's name without case and punctuation."""
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("\N{MICRO SIGN}", "u").replace("μ", "u"))


@lru_cache(maxsize=8)  # a study's files share their header
def _columns_by_plain_name(header: tuple[str, ...]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, name in enumerate(header):
        columns.setdefault(plain_name(name), column)
    return columns
