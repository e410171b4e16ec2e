"""iBUG's .pts: a file per frame, with the points between braces."""

from paintrace.recordings.readers.frame_files import read_point_files
from paintrace.recordings.readers.track import Format

_ENDING = ".pts"


def _between_braces(content: bytes) -> list[bytes]:
    inside, closing, _ = content.partition(b"{")[2].partition(b"}")
    return inside.split() if closing else []


FORMAT = Format(
    name=".pts folder",
    offers=("2d",),
    may_be=lambda source: source.may_hold(_ENDING),
    matches=lambda source: bool(source.files(_ENDING)),
    read=lambda source, request: read_point_files(source, request, _ENDING, _between_braces),
)
