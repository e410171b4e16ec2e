"""Delimited text as people and programs save it: its encoding, separator, lines and header.

Sheets and tables of landmarks both start here. Messages do not name the file, which the caller puts before them.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from paintrace.errors import InputError

DELIMITERS = ("\t", ";", ",", "|")  # commas come after tabs and semicolons, beside which they are decimal marks
HEADER_WITHIN = 30  # filled lines
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Excel's "CSV UTF-8", "Unicode text" and "CSV"
_LINE = re.compile(r".+\n?|\n")
_OPENING = re.compile(rf"(?:\s*+.++){{0,{HEADER_WITHIN}}}")

Line = tuple[int, list[str]]  # the number that an editor shows, and the cells


def decode(content: bytes) -> str:
    r"""The text of a file in UTF-8, UTF-16 or Windows-1252, with every line ending as ``\n``.

    Examples
    --------
    >>> decode("Zoë;3\r\n".encode("cp1252"))
    'Zoë;3\n'
    """
    from charset_normalizer import from_bytes

    # Names and codes are no language, so a reading is judged by one character only: the first that decodes wins.
    reading = from_bytes(
        content, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    text = str(reading)
    if reading is None or "\0" in text:
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252. Save it as 'CSV UTF-8'.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def opening(text: str) -> str:
    """The first lines, among which the header must be."""
    match = _OPENING.match(text)
    assert match is not None
    return match[0]


def likely_delimiter(text: str) -> str | None:
    r"""The separator that most of the opening lines hold, if there is one.

    Examples
    --------
    >>> likely_delimiter("Ward 3, May\nsubject;pain\np1;2,5\n")
    ';'
    """
    lines = [line for line in opening(text).split("\n") if line.strip() and not line.startswith("#")]
    for delimiter in DELIMITERS:
        if lines and 2 * sum(delimiter in line for line in lines) >= len(lines):
            return delimiter
    return None


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, without their quotes and the spaces around them."""
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"is not a table ({error}). Save it as CSV.") from None
    return [cell.strip() for cell in cells]


def split_lines(text: str, delimiter: str) -> Iterator[Line]:
    r"""The cells of each line, read on demand. A quoted cell may span lines.

    Examples
    --------
    >>> list(split_lines('a, b\n\n"1,5",2\n', ","))
    [(1, ['a', 'b']), (2, []), (3, ['1,5', '2'])]
    """
    # The extra line comes back whole unless an open quote has swallowed it, and rows before it too.
    lines = chain((match[0] for match in _LINE.finditer(text)), ["\0"])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                break
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(f'line {number}: a cell never ends. Close or remove its opening quote (").')


def find_header(lines: Iterable[Line], fits: Callable[[list[str]], bool]) -> Line | None:
    """The first line whose cells fit, past any titles and empty lines. An iterator is left just after it."""
    filled = (line for line in lines if any(line[1]))
    return next((line for line in islice(filled, HEADER_WITHIN) if fits(line[1])), None)
