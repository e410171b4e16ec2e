"""The rows under a table's header, checked and kept as a few long strings rather than millions of short ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat

import numpy as np

from paintrace.errors import InputError
from paintrace.files.table_cells import as_number
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.table_head import SPACES, Head, cells_of

QUOTED_COMMA = "\0"  # stands for the comma of a quoted number, which must not split it; no text holds one
_PIECE_CHARACTERS = 2**19


@dataclass
class Rows:
    """Rows without quotes, each with exactly one cell for each column."""

    delimiter: str
    pieces: list[str] = field(default_factory=list)  # each holds whole rows, a line to each
    line_numbers: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    empty_lines: list[int] = field(default_factory=list)  # bare delimiters, as a frame without a face is written
    cut_off: bool = False  # whether an unfinished last row was left out


def checked_rows(text: str, head: Head, most_rows: int) -> Rows:
    """Raises as soon as there are more than `most_rows`."""
    rows = Rows("\t" if head.delimiter == SPACES else head.delimiter)
    start = 0
    for _ in range(head.lines):
        start = _next_line(text, start, len(text))
    last_line = text[max(text.rfind("\n") + 1, start) :]
    rows.cut_off = 1 < len(cells_of(last_line, head.delimiter)) < head.width
    end = len(text) - len(last_line) if rows.cut_off else len(text)

    numbers = []
    count, next_number = 0, head.lines + 1
    for piece in _pieces(text, start, end):
        piece = _simplified(piece, head.delimiter)
        lines = piece.split("\n")
        kept = np.arange(next_number, next_number + len(lines), dtype=np.int32)
        next_number += len(lines)
        is_plain = _is_plain(piece, lines, rows.delimiter, head.width)
        if not is_plain:
            lines, kept = _filled_lines(lines, kept, rows)
        count += len(lines)
        limits.check_rows(count, most_rows)
        if not is_plain:
            piece = "\n".join(map(_complete, lines, kept.tolist(), repeat(head), repeat(rows.delimiter)))
        if lines:
            rows.pieces.append(piece)
            numbers.append(kept)
    if not count:
        raise InputError("has a header but no rows. Run the tracker again.")
    rows.line_numbers = np.concatenate(numbers)
    return rows


def _next_line(text: str, place: int, end: int) -> int:
    """Where the line after this place starts, or `end` if there is none."""
    found = text.find("\n", place, end)
    return end if found < 0 else found + 1


def _pieces(text: str, start: int, end: int) -> Iterator[str]:
    while start < end:
        stop = _next_line(text, start + _PIECE_CHARACTERS, end)
        yield text[start:stop].removesuffix("\n")
        start = stop


def _simplified(piece: str, delimiter: str) -> str:
    """With tabs for runs of spaces, and without quotes if none of them protects anything."""
    if delimiter == SPACES:
        split = partial(cells_of, delimiter=SPACES) if '"' in piece else str.split
        return "\n".join(map("\t".join, map(split, piece.split("\n"))))
    if '"' not in piece:
        return piece
    parts = piece.split('"')
    quoted = "".join(parts[1::2])
    return piece if delimiter in quoted or "\n" in quoted else "".join(parts)


def _is_plain(piece: str, lines: list[str], delimiter: str, width: int) -> bool:
    """Whether these lines are already as `Rows` keeps them."""
    if '"' in piece or "#" in piece:
        return False
    widths_fit = set(map(str.count, lines, repeat(delimiter))) == {width - 1}
    return widths_fit and all(map(str.strip, lines, repeat(delimiter + " ")))


def _filled_lines(lines: list[str], numbers: np.ndarray, rows: Rows) -> tuple[list[str], np.ndarray]:
    blank = rows.delimiter + ' "'
    kept = []
    for index, line in enumerate(lines):
        if not line.strip(blank):
            if rows.delimiter in line:
                rows.empty_lines.append(int(numbers[index]))
        elif line[0] != "#":
            kept.append(index)
    return [lines[index] for index in kept], numbers[kept]


def _complete(line: str, number: int, head: Head, delimiter: str) -> str:
    """The line unquoted, with one cell per column: a cell too many or too few would shift the rest."""
    if '"' not in line and line.count(delimiter) == head.width - 1:
        return line
    cells = cells_of(line, delimiter)
    lacks_only_trailing = len(cells) == head.width - 1 and head.names[-1:] == ("",)
    holds_only_time = len(cells) <= 2 < head.width // 4  # a frame without a face
    too_few = len(cells) < head.width and not lacks_only_trailing and not holds_only_time
    if too_few or any(cells[head.width :]):
        problem = f"line {number} has {len(cells)} cells where the table has {head.width} columns."
        raise InputError(f"{problem} {_cure(cells, head)}")
    cells = cells[: head.width] + [""] * (head.width - len(cells))
    return delimiter.join(_without(delimiter, cell) if delimiter in cell else cell for cell in cells)


def _without(delimiter: str, cell: str) -> str:
    is_decimal = delimiter == "," and as_number(cell) is not None
    return cell.replace(delimiter, QUOTED_COMMA if is_decimal else " ")


def _cure(cells: list[str], head: Head) -> str:
    has_decimal_points = any("." in cell and as_number(cell) is not None for cell in cells)
    if head.delimiter == "," and len(cells) > head.width + 1 and not has_decimal_points:
        return (
            "Its decimal commas cannot be told from the commas between cells. Save it with decimal points, "
            "or with semicolons between the cells."
        )
    return "Correct or remove that line."
