"""The cells of a CSV file or an Excel workbook, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paintrace.errors import InputError
from paintrace.files.table_text import DELIMITERS, Line, decode, split_lines

MOST_BYTES = 32_000_000
MOST_UNPACKED_BYTES = 128_000_000
MOST_ROWS = 200_000
MOST_CELLS = 5_000_000
SAVE_AS = "Save it as 'CSV UTF-8' or as .xlsx."


@dataclass(frozen=True)
class CellLines:
    """One way to read a file: a worksheet, or the text split at one delimiter."""

    name: str
    delimiter: str
    lines: Iterator[Line]  # those that hold anything, read on demand


def read_grids(path: Path) -> list[CellLines]:
    if not path.is_file():
        cause = "is a folder, not a sheet" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {cause}. Give the path of a .csv or .xlsx file.")
    if path.stat().st_size > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES // 10**6} MB")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _worksheets(path)
    try:
        text = decode(path.read_bytes())
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    if text.count("\n") + max(map(text.count, DELIMITERS)) > MOST_CELLS:  # before any is built
        raise _too_large(path, f"{MOST_CELLS:,} cells")
    return [CellLines(str(path), mark, _filled(path, _text_lines(path, text, mark))) for mark in DELIMITERS]


def _too_large(path: Path, limit: str) -> InputError:
    return InputError(f"{path} is past the limit of {limit} for a sheet. Keep only what the study needs.")


def _filled(path: Path, lines: Iterator[Line]) -> Iterator[Line]:
    rows = total = 0
    for number, cells in lines:
        total += len(cells) or 1
        if any(cells):
            rows += 1
            yield number, cells
        if rows > MOST_ROWS or total > MOST_CELLS:
            raise _too_large(path, f"{MOST_ROWS:,} rows and {MOST_CELLS:,} cells")


def _text_lines(path: Path, text: str, delimiter: str) -> Iterator[Line]:
    try:
        yield from split_lines(text, delimiter)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None


def _worksheets(path: Path) -> list[CellLines]:
    import openpyxl

    content = io.BytesIO(path.read_bytes())
    try:
        if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > MOST_UNPACKED_BYTES:
            raise _too_large(path, f"{MOST_UNPACKED_BYTES // 10**6} MB unpacked")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl does not know
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        return [
            CellLines(f"{path} [{sheet.title}]", "", iter(list(_filled(path, _worksheet_lines(sheet)))))
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        ]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in zipfile, the XML parser or openpyxl
        raise InputError(f"{path} is damaged, has a password or is not a workbook ({error}). {SAVE_AS}") from None


def _worksheet_lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some writers state too small a size, which would drop rows
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and float(value).is_integer():
        # Excel shows 007 by storing 7 with the format 000.
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value).strip()
