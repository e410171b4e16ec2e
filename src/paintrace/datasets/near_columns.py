"""Columns that look like `start`, `end`, `fps` or `reference`. Carried along as text, they would change nothing."""

import re
from collections.abc import Collection, Iterator

from paintrace.datasets.sheets import Sheet, is_blank
from paintrace.files.table_cells import as_flag, as_number

_UNIT = "time|timestamp|times|s|sec|secs|second|seconds|ms|msec|millis|milliseconds|min|mins|minutes|frame|frames"
_PIECE = "clip|trim|cut|video|recording|segment|take|window|event|trial|frame|time|t"
_FILLER = re.compile(f"{_UNIT}|{_PIECE}|in|at|of|no|number|index|idx|point|position")
_START = "starts?|started|starting|beginn?s?|beginning|anfang|d[eé]but|in[ií]cio"
_END = "end[es]?|ended|ending|stops?|stopped|finish|finished|fin"
# The first pattern is a word that points at a trim beside any other word; the second, beside fillers alone.
_TRIM_WORDS = {
    "start": (f"({_PIECE})?({_START})({_UNIT})?", "from|first|onset|skip|in"),
    "end": (f"({_PIECE})?({_END})({_UNIT})?", "to|until|last|offset|out"),
}
_LENGTH = "duration|dur|length"
_NO_TRIM = re.compile(r"(date|day|week|month|year|age|pain|score|rating|dose|stage)s?|nrs|vas|treatment|therapy")
_RATE = re.compile(r".*(fps|framerate|framespersec|framefreq|sampl(e|ing)(rate|freq)).*|framess(ec)?|(rate|freq)?hz")
_REFERENCE = re.compile(r"(is)?(ref|reference|calib|calibration)(clip|take|video|recording)?")
_NOT_SECONDS = re.compile(r"(start|begin|end|stop)?(ms|msec|millis|milliseconds|min|mins|minutes|frames?)")
_CLOCK = re.compile(r"\d+([:;]\d+)+([.,]\d+)?|[\d.,]+ ?(s|sec|ms|hz|fps)", re.IGNORECASE)
_CONTENTS = {"start": "seconds", "end": "seconds", "fps": "frames a second", "reference": "yes or no"}


def near_column_problems(sheet: Sheet, used: Collection[str], setting: str) -> Iterator[str]:
    """`used` columns have a known purpose. `setting` is how users map `{own}` to a `{header}`."""
    lacking = [own for own in _CONTENTS if own not in sheet.headers and not _filled_cells(sheet, own)]
    for column in sheet.columns:
        own = _resembled(column, has_start="start" not in lacking)
        if own not in lacking or column in used or not _could_be(own, _filled_cells(sheet, column)):
            continue
        yield (
            f"{sheet.path}: the column `{column}` would be ignored. If it is `{own}`, in {_CONTENTS[own]}, write "
            f"{setting.format(own=own, header=repr(column))}. If not, write {setting.format(own=own, header='none')}."
        )
    for own in _TRIM_WORDS:
        header = sheet.headers.get(own) or ""
        if any(_NOT_SECONDS.fullmatch(word) for word in _words(header)):
            yield f"{sheet.path}: `{own}` is in seconds, but the column `{header}` is not. Add one in seconds."


def _words(column: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", column)


def _resembled(column: str, has_start: bool) -> str:
    """Which of our columns a header looks like, if any."""
    words = _words(column)
    if _RATE.fullmatch("".join(words)):
        return "fps"
    if any(map(_REFERENCE.fullmatch, words)):
        return "reference"
    if any(map(_NO_TRIM.fullmatch, words)):
        return ""
    for own, (plain, _) in _TRIM_WORDS.items():
        if any(re.fullmatch(plain, word) for word in words):
            return own
    # "in" is a filler in "time in ms", and all that tells in "trim in".
    telling = [word for word in words if not _FILLER.fullmatch(word)] or words[-1:]
    for own, (_, vague) in _TRIM_WORDS.items():
        if re.fullmatch(vague, " ".join(telling)):
            return own
    return "end" if has_start and re.fullmatch(_LENGTH, " ".join(telling)) else ""


def _filled_cells(sheet: Sheet, column: str) -> list[str]:
    return [row.cells[column] for row in sheet.rows if not is_blank(row.cells.get(column, ""))]


def _could_be(own: str, cells: list[str]) -> bool:
    """Dates, notes and a doctor's reference number could not."""
    if own == "reference":
        answers = [as_flag(cell) for cell in cells]
        return any(answers) and 2 * answers.count(None) < len(answers)
    fitting = sum(as_number(cell) is not None or bool(_CLOCK.fullmatch(cell)) for cell in cells)
    return 2 * fitting > len(cells)
