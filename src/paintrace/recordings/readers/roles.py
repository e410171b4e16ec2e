"""What a column's name says it holds: a time, a frame number, a failure flag, a confidence or a face's number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal, cast

from paintrace.errors import InputError
from paintrace.recordings.readers.columns import words_of
from paintrace.recordings.readers.table import plain_name
from paintrace.study.data import ColumnRole

Kind = Literal["time", "frame", "image", "rate", "face", "found", "failed", "confidence", "ignore"]
PER_SECOND = {"minutes": 1 / 60, "seconds": 1.0, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}


@dataclass(frozen=True)
class Role:
    """A `sure` role is used. Any other is a suspicion: the user is asked, if the column could change the result."""

    kind: Kind
    sure: bool = True
    per_second: float | None = None  # the unit of a time, if it is stated
    given: bool = False  # by the user, in `column_roles`


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def _phrase(keys: str, fillers: str) -> str:
    """A pattern for plain names made of one of the keys, and fillers that leave its meaning alone."""
    return f"{_any_of(fillers)}*{_any_of(keys)}{_any_of(fillers)}*"


_UNITS = {
    "milliseconds": "ms msecs? millis milliseconds?",
    "microseconds": "us usecs? micros microseconds?",
    "nanoseconds": "ns nsecs? nanos nanoseconds?",
    "seconds": "s secs? seconds?",
    "minutes": "mins? minutes?",
}
_TIME_FILLERS = """frame video in capture pos position rel relative abs absolute utc unix epoch media source pts
    presentation current elapsed system wall device sensor camera recording rec sample cap prop date sincestart
    fromstart"""
_TIME = _phrase("time timestamp timecode ts clock elapsed", _TIME_FILLERS)
_UNIT = "|".join(f"(?P<{unit}>{_any_of(spellings)})" for unit, spellings in _UNITS.items())
# A word for time and perhaps a unit, or else a unit that can be no plural's ending nor a minimum, as in `pos_msec`.
_CLOCK = f"(?:t|{_TIME}|{_any_of(_TIME_FILLERS)}*(?!$|s$|us$|ns$|min))(?:{_UNIT})?"
_NUMBER = "id index idx number num no nr n count counter"
_SUBJECTS = "faces? head is was has frame landmarks? mesh tracking tracker track detection flag status"
_SURE: dict[Kind, str] = {
    "rate": _phrase("fps framerate", "video source camera hz"),
    "frame": _phrase("frames?", f"{_NUMBER} i video source image") + "|(?:image|img)" + _any_of(_NUMBER),
    "image": "(?:image|img|file|picture)(?:file)?(?:name|path)?|frame(?:file|name|filename|path)",
    "face": "(?:face|person|track|instance)(?:id|index|idx|number|num)|track|person|individual",
    "found": _phrase(
        "success successful detected found tracked valid ok present visible has(?:face|landmarks)", _SUBJECTS
    )
    + "|(?:n|num|numberof)faces(?:detected|found)?|faces?count",
    "failed": _phrase(
        "failed fail failure missing lost invalid dropped noface not(?:detected|found|tracked)", _SUBJECTS
    ),
    "confidence": _phrase(
        "confidence conf likelihood certainty visibility presence (?:face|detection|det|tracking|instance)score",
        "face detection det tracking tracker landmarks? point mean avg average bbox box frame score",
    ),
}
_SUSPECT: dict[Kind, str] = {
    "time": "time|stamp|clock|elapsed|epoch|unix|^pts|sec(?:ond)?s?$|milli|^ticks?$|zeit|temps|tiempo|tempo|tijd",
    "confidence": "[ck]onf|score|likeli|prob|certain|quality|reliab|accura|trust|^weight$|^[pcq]$",
    "found": "succe|erfolg|detect|found|track|valid|present|visible|seen|(?<!b)lock|status|state|flag|fail|miss|lost"
    "|drop|err(?:or|$)|occlu|usable|good|bad|accept|reject|[ie][nx]clu|skip|interpol|imput|^ok|ok$|^keep$|^use$|erkannt"
    "|faces?$|^facein|^ret$|result|availab|exist|absent|empty|nan$|corrupt|outlier|art[ie]fact|discard|ignore",
    "frame": "frame|^frm|^bild|^index$|^idx$",
}
# A flag or a score of one of these says nothing about whether the face was tracked.
_OTHER_TOPICS = re.compile(
    r"blink|eye|iris|pupil|gaze|hand|pose|body|head|smile|yawn|mouth|speech|speak|voice|audio|emotion|expression|pain"
    r"|pspi|vas$|^au\d|label|class|identity|gender|^age|anger|angry|disgust|fear|happ|sad|surprise|neutral|drows"
    r"|pitch|yaw|roll|stimul"
)


@lru_cache(maxsize=4096)
def guess_role(name: str) -> Role | None:
    """The role that a name suggests, whatever its case and punctuation.

    Examples
    --------
    >>> guess_role("Time (ms)").per_second, guess_role("face_found").kind, guess_role("status").sure
    (1000.0, 'found', False)
    """
    plain = plain_name(name)[:60]
    if match := re.fullmatch(_CLOCK, plain):
        return Role("time", per_second=PER_SECOND.get(match.lastgroup or ""))
    for kind, pattern in _SURE.items():
        if re.fullmatch(pattern, plain):
            return Role(kind)
    if {"ms", "us", "ns", "ts", "t"} & set(words_of(name)):
        return Role("time", sure=False)
    is_other_topic = bool(_OTHER_TOPICS.search(plain))
    for kind, pattern in _SUSPECT.items():
        if re.search(pattern, plain) and (kind in ("time", "frame") or not is_other_topic):
            return Role(kind, sure=False)
    return Role("ignore") if is_other_topic else None


def given_roles(header: tuple[str, ...], given: Mapping[str, ColumnRole]) -> dict[int, Role]:
    """The columns that `column_roles` names. Case does not count, and `*` stands for anything."""
    roles = {}
    for key, role in given.items():
        for column, name in enumerate(header):
            if _is_called(name or str(column + 1), key):
                roles[column] = as_role(role)
    return roles


def _is_called(name: str, key: str) -> bool:
    return name.lower() == key.lower() or ("*" in key and fnmatchcase(name.lower(), key.lower()))


def as_role(role: ColumnRole) -> Role:
    if role in PER_SECOND:
        return Role("time", per_second=PER_SECOND[role], given=True)
    return Role(cast(Kind, role), given=True)


def question(label: str, doubt: str, *choices: ColumnRole) -> InputError:
    """The error for a column that could change the result. `label` is as `Table.label` gives it."""
    first, *others = (*choices, "ignore")
    key = label.strip("`")
    setting = f'{{"{key}": {first}}}' + "".join(f", or `{other}`" for other in others)
    return InputError(f"has the column {label}, which {doubt}. Set `column_roles` to {setting}.")
