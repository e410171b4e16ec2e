"""What a table's cell means: a number, a yes or no, or nothing."""

import math
import re
from collections.abc import Iterable

_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}([.,])\d{3}")
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nan(ind)", "-nan(ind)", "none", "null", "#null!"}
# With REDCap's checkboxes, and the words that Excel writes for TRUE and FALSE in German, French and Spanish.
_YES = ("yes", "y", "true", "x", "checked", "wahr", "vrai", "verdadero")
_NO = ("no", "n", "false", "unchecked", "falsch", "faux", "falso")
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or says so as R, pandas, Excel or a C program would."""
    return cell.lower() in _MISSING


def as_number(cell: str) -> float | None:
    """The finite number in a cell, with a point or a comma as its decimal mark, or None.

    Examples
    --------
    >>> [as_number(cell) for cell in ("2,5", "1e2", "NA", "3 mg")]
    [2.5, 100.0, None, None]
    """
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    return value if math.isfinite(value) else None


def as_flag(cell: str) -> bool | None:
    """Yes or no, as a word or as 1 or 0 in any notation. None for anything else, and for an empty cell.

    Examples
    --------
    >>> [as_flag(cell) for cell in ("Yes", ".00", "2", "")]
    [True, False, None, None]
    """
    number = as_number(cell)
    if number in (0, 1):
        return number == 1
    return _FLAGS.get(cell.lower())


def doubtful_mark(cell: str) -> str | None:
    """The mark in a number such as 1,234 or 1.234, which could separate decimals or thousands."""
    match = _MAYBE_THOUSANDS.fullmatch(cell)
    return match[1] if match else None


def decimal_marks(cells: Iterable[str], delimiter: str) -> set[str]:
    """The marks that can be trusted as decimal in a table's doubtful numbers.

    The numbers that can be read in only one way decide. If they use both marks, neither is trusted.

    Examples
    --------
    >>> decimal_marks(["1,234", "0,5"], ","), decimal_marks(["1,234", "0.5"], ";")
    ({','}, {'.'})
    """
    clear = [cell for cell in cells if _NUMBER.fullmatch(cell) and not doubtful_mark(cell)]
    marks = {mark for mark in ".," if any(mark in cell for cell in clear)}
    if not marks:
        return {".", ","} if delimiter == ";" else {"."}
    return marks if len(marks) == 1 else set()
