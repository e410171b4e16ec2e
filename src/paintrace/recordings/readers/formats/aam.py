"""UNBC-McMaster's AAM landmarks: a folder with a text file of 66 points per frame."""

from paintrace.recordings.readers.frame_files import read_point_files
from paintrace.recordings.readers.track import Format

_ENDING = "_aam.txt"

FORMAT = Format(
    name="UNBC AAM folder",
    offers=("2d",),
    may_be=lambda source: source.may_hold(_ENDING),
    matches=lambda source: bool(source.files(_ENDING)),
    read=lambda source, request: read_point_files(source, request, _ENDING, bytes.split),
)
