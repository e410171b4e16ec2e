"""Live Link Face: a CSV of ARKit blendshapes with a timecode, alone or in its take's folder or zip."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.clocks import timecode_rate
from paintrace.recordings.readers.columns import sort_columns
from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.roles import Role
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.timecodes import APP_RATE, Timecodes
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.recordings.readers.wide import read_rows
from paintrace.recordings.sample import side_files

_COPY = re.compile(r"(?:_(raw|cal|neutral))?\.csv$", re.IGNORECASE)
_BEST_FIRST = ("raw", "", "cal", "neutral")  # the app's calibration may differ from take to take
_NO_TAKES = ("frame_log.csv",)
_DIALECT = Dialect(tracker="ARKit", roles={"timecode": Role("ignore"), "blendshapecount": Role("found")})


class _Instant(msgspec.Struct):
    value: float
    timescale: float


class _Take(msgspec.Struct, rename="camel"):
    """What take.json says about time."""

    start_timecode: str = ""
    end_timecode: str = ""
    start_timestamp: _Instant | None = None
    end_timestamp: _Instant | None = None
    video_target_frame_rate: float = 0.0


def best_copy(names: Sequence[str]) -> str:
    """Of the CSV files of one take, the one to read."""

    def rank(name: str) -> int:
        endings = _COPY.findall(name) or [""]
        return _BEST_FIRST.index(endings[0].lower())

    return min(names, key=rank)


def _is_take(table: TrackerTable) -> bool:
    return table.has("timecode") and bool(sort_columns(table.header).blendshapes)


def _tables_inside(source: Source) -> list[str]:
    return [file for file in source.files(".csv") if not file.lower().endswith(_NO_TAKES)]


def _holds_take(source: Source) -> bool:
    files = _tables_inside(source)
    if len({_COPY.sub("", file) for file in files}) != 1:
        return False
    content = source.read(best_copy(files))
    return b"timecode" in content[:1000].lower() and _is_take(TrackerTable(content))


def _read_file(source: Source, request: Request) -> Track:
    return _read(source.table, [Path(path).read_bytes() for path in side_files(source.path)], request)


def _read_take(source: Source, request: Request) -> Track:
    takes = [source.read(file, limits.MOST_FRAME_FILE_BYTES) for file in source.files("take.json")]
    return _read(TrackerTable(source.read(best_copy(_tables_inside(source)))), takes, request)


def _read(table: TrackerTable, takes: list[bytes], request: Request) -> Track:
    header = Header(table, request, _DIALECT)
    track = read_rows(header, request)
    column = table.find("timecode")
    assert column is not None
    if track.times is None:
        texts, indices = table.levels(column)
        timecodes = Timecodes.of(texts)
        if timecodes is None:
            wrong = next(text for text in texts if Timecodes.of([text]) is None)
            raise InputError(f"has the timecode {wrong[:40]!r}. Write it as HH:MM:SS:FF.fff.")
        track.times = timecodes.seconds(_rate(timecodes, takes, request, track))[indices]
    return one_face_a_frame(track, False, lambda: None)


def _rate(timecodes: Timecodes, takes: list[bytes], request: Request, track: Track) -> float:
    """How many frames a second the timecode counts."""
    rate = timecodes.shown_rate()
    for content in takes:
        with suppress(msgspec.DecodeError, RecursionError):  # it only helps
            rate = rate or _rate_of_take(timecodes, msgspec.json.decode(content, type=_Take))
    rate = rate or timecode_rate(timecodes, request)
    if rate:
        return rate
    if request.fps or request.trims or request.timeless_fps:
        raise InputError(
            "is too short for its timecode to show the frame rate. Keep the take's take.json beside it, or set `fps` "
            f"to its own rows a second, which is {APP_RATE / timecodes.step:.0f} at the app's usual timecode."
        )
    # Frame for frame, nothing but the times depends on the rate.
    track.timed = False
    track.notes.append(f"The timecode is too short to show its rate; took the app's usual {APP_RATE}. `fps` sets it.")
    return APP_RATE


def _rate_of_take(timecodes: Timecodes, take: _Take) -> float | None:
    """The take's length on the phone's clock shows how long the frames between its two timecodes last."""
    ends = Timecodes.of([take.start_timecode, take.end_timecode])
    start, end = take.start_timestamp, take.end_timestamp
    if ends and start and end and start.timescale > 0 and end.timescale > 0:
        rest = end.value / end.timescale - start.value / start.timescale - np.diff(ends.whole)[0]
        if abs(rest) > 0.05 and (rate := timecodes.nearest_rate(np.diff(ends.frames)[0] / rest)):
            return rate
    if take.video_target_frame_rate == APP_RATE:  # even where a hot phone tracks only every other frame
        return APP_RATE
    return timecodes.nearest_rate(take.video_target_frame_rate * timecodes.step)


FORMAT = Format(
    name="Live Link Face CSV",
    offers=("blendshapes",),
    may_be=lambda source: source.is_table,
    matches=lambda source: _is_take(source.table),
    read=_read_file,
)
TAKE_FORMAT = Format(
    name="Live Link Face take's folder or zip",
    offers=("blendshapes",),
    may_be=lambda source: not source.is_file and source.may_hold(".csv"),
    matches=_holds_take,
    read=_read_take,
)
