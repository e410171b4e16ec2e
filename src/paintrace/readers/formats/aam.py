"""UNBC-McMaster's AAM landmarks: a folder with a text file of 66 points per frame."""

import re

from paintrace.readers.frame_files import has_frame_files, read_point_files
from paintrace.readers.track import Format

_ENDING = re.compile(r"_aam\.txt$", re.IGNORECASE)

FORMAT = Format(
    name="UNBC AAM folder",
    offers=("2d",),
    may_be=lambda source: source.may_hold("_aam.txt"),
    matches=lambda source: has_frame_files(source, _ENDING),
    read=lambda source, _: read_point_files(source, _ENDING, bytes.split),
)
