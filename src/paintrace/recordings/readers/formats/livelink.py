"""Live Link Face CSV: ARKit blendshapes with a timecode."""

import re

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.blendshapes import is_blendshape, named_columns
from paintrace.recordings.readers.rows import check_order
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track

_TIMECODE = re.compile(r"(\d{1,3}):(\d\d?):(\d\d?)[:;](\d\d?(?:\.\d+)?)")
_TIMECODE_RATES = (24, 25, 30, 60)
_DAY = 24 * 3600


def _matches(source: Source) -> bool:
    return source.table.find("timecode") is not None and any(map(is_blendshape, source.table.header))


def _seconds(timecodes: list[str]) -> np.ndarray:
    """The last field of HH:MM:SS:FF.fff counts frames, not milliseconds."""
    fields = []
    for timecode in timecodes:
        if not (match := _TIMECODE.fullmatch(timecode.replace(",", "."))):
            raise InputError(f"has the timecode {timecode[:40]!r}. Write it as HH:MM:SS:FF.fff.")
        fields.append([float(field) for field in match.groups()])
    hours, minutes, seconds, frames = np.array(fields).T
    whole = hours * 3600 + minutes * 60 + seconds
    whole[1:] += _DAY * np.cumsum(np.diff(whole) < 60 - _DAY)  # a take may run past midnight
    # Only a whole second shows how many frames a second has.
    rates = [rate for rate in _TIMECODE_RATES if rate > frames.max() and np.ptp(whole) >= 2]
    return whole + frames / min(rates, default=_TIMECODE_RATES[-1])


def _read(source: Source, request: Request) -> Track:
    table = source.table
    limits.check_frames(len(table))
    count = table.column("blendshapecount")
    return Track(
        numbers=np.arange(len(table)),
        times=check_order(_seconds(table.texts("timecode") or [])),
        blendshapes=named_columns(table),
        failures={} if count is None else {"no face found": ~(count > 0)},
        notes=table.notes,
        tracker="ARKit",
    )


FORMAT = Format("Live Link Face CSV", ("blendshapes",), lambda source: source.is_table, _matches, _read)
