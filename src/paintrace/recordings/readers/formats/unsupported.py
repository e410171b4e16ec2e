"""Sound files that paintrace knows and cannot use. They are named, so that nobody tries to repair them."""

from paintrace.errors import InputError
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable

_TRACK_AGAIN = "Track the video with paintrace, or with another supported tracker."


def refuse_unsupported(source: Source) -> None:
    if source.is_table and (reason := _reason(source.table)):
        raise InputError(reason)


def _reason(table: TrackerTable) -> str | None:
    if table.has("landmark0x", "point3d0x"):
        return f"is from OpenSeeFace, which is not supported: its mouth has other points than iBUG's. {_TRACK_AGAIN}"
    if table.find("au4evidence", "nosetipx", "numberoffaces") is not None and table.find("frameno") is not None:
        return f"is from iMotions, which is not supported: it exports only a few points. {_TRACK_AGAIN}"
    if cell := table.point_in_a_cell():
        return (
            f"keeps points inside its cells, as in {cell[:30]!r}, which is not supported. Give x and y a column each."
        )
    return None
