"""A table's cells as numbers: by NumPy's parser where they are plain, and one by one where they are not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from paintrace.errors import InputError
from paintrace.files.table_cells import as_flag, as_number, decimal_marks, doubtful_mark, is_missing
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.table_head import Head
from paintrace.recordings.readers.table_rows import QUOTED_COMMA, Rows

_ROWS_THAT_SHOW_THE_MARK = 3
_CELLS_THAT_SHOW_THE_MARK = 400


class BadCellError(InputError):
    """A cell is no number, in a table whose rows are sound."""


class NumberParser:
    def __init__(self, rows: Rows, head: Head) -> None:
        self._rows, self._head = rows, head

    @cached_property
    def _trusted_marks(self) -> set[str]:
        lines = self._rows.pieces[0].split("\n")[:_ROWS_THAT_SHOW_THE_MARK]
        cells = [cell for line in lines for cell in line.split(self._rows.delimiter)]
        sample = cells[:: len(cells) // _CELLS_THAT_SHOW_THE_MARK + 1]
        # Trackers write no thousands separators, so without other evidence either mark is decimal, as beside ";".
        return decimal_marks([cell.strip().replace(QUOTED_COMMA, ",") for cell in sample], ";")

    def parse(self, columns: Sequence[int]) -> np.ndarray:
        """(rows, columns), with NaN for empty cells, and 1 and 0 for yes and no."""
        count = len(self._rows.line_numbers)
        if count * len(columns) > limits.MOST_VALUES:
            limits.check_frames(count, len(columns))
        values = np.empty((count, len(columns)))
        done = 0
        for piece in self._rows.pieces:
            part = self._parse_piece(piece, columns, done)
            values[done : done + len(part)] = part
            done += len(part)
        return values

    def _parse_piece(self, piece: str, columns: Sequence[int], first_row: int) -> np.ndarray:
        delimiter = self._rows.delimiter
        comma = QUOTED_COMMA if delimiter == "," else ","

        def load(text: str, convert: Callable[[str], float] | None = None) -> np.ndarray:
            lines = text.split("\n")
            return np.loadtxt(lines, delimiter=delimiter, usecols=columns, comments=None, ndmin=2, converters=convert)

        with suppress(ValueError):
            if comma not in piece:
                return load(piece)
            if "." not in piece and "," in self._trusted_marks:
                return load(piece.replace(comma, "."))
        try:
            return load(piece, lru_cache(maxsize=64)(self._number))
        except ValueError:
            raise self._bad_cell(piece, columns, first_row) from None

    def _number(self, cell: str) -> float:
        cell = cell.strip().replace(QUOTED_COMMA, ",")
        if is_missing(cell):
            return np.nan
        mark = doubtful_mark(cell)
        trusted = self._trusted_marks or {"."}
        if mark and mark not in trusted:
            raise ValueError(f"in which {mark!r} could mark thousands or decimals. Use one decimal mark throughout")
        for value in (as_number(cell), as_flag(cell)):
            if value is not None:
                return float(value)
        if cell.lower().lstrip("+-") in ("inf", "infinity"):
            return float(cell)
        raise ValueError("which is not a number. Correct or empty the cell")

    def _bad_cell(self, piece: str, columns: Sequence[int], first_row: int) -> BadCellError:
        for row, line in enumerate(piece.split("\n"), first_row):
            cells = line.split(self._rows.delimiter)
            for column in columns:
                try:
                    self._number(cells[column])
                except ValueError as error:
                    cell = cells[column].strip().replace(QUOTED_COMMA, ",")
                    where = f"line {self._rows.line_numbers[row]}, column {self._head.label(column)}"
                    return BadCellError(f"{where}, holds {cell[:40]!r}, {error}.")
        return BadCellError("is not a table of numbers. Save it as CSV.")
