"""A tracker's delimited text as columns of numbers, without the start-up time of pandas."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from paintrace.files.table_text import decode, opening
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.table_head import cells_of, read_head
from paintrace.recordings.readers.table_numbers import BadCellError, NumberParser
from paintrace.recordings.readers.table_rows import QUOTED_COMMA, Rows, checked_rows

_POINT_IN_A_CELL = re.compile(r"[(\[]\s*[-+.\de]+[\s,;]+[-+.\de]+")


class TrackerTable:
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
        return self._head.label(column)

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
        with suppress(BadCellError):
            self._loaded = self._parser.parse(columns)
            self._places = {column: place for place, column in enumerate(columns)}

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """(rows, columns), from what was loaded if all of them were."""
        if not self._places.keys() >= set(columns):
            return self._parser.parse(columns)
        places = [self._places[column] for column in columns]
        if places == list(range(places[0], places[-1] + 1)):
            return self._loaded[:, places[0] : places[-1] + 1]
        return self._loaded[:, places]

    def column(self, column: int) -> np.ndarray:
        return self.numbers([column])[:, 0]

    def column_if_numbers(self, column: int) -> np.ndarray | None:
        try:
            return self.column(column)
        except BadCellError:
            return None

    @cached_property
    def _parser(self) -> NumberParser:
        return NumberParser(self._rows, self._head)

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
