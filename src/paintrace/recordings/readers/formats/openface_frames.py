"""What OpenFace's FaceLandmarkImg writes for the frames of a video: a folder with a small CSV for each."""

from paintrace.errors import InputError
from paintrace.files.table_text import decode
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.formats import openface
from paintrace.recordings.readers.frame_files import in_frame_order, recordings_among
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.track import Format, Request, Track

_ENDING = ".csv"


def _matches(source: Source) -> bool:
    files = source.files(_ENDING)
    if len(recordings_among(files, _ENDING)) != 1:
        return False
    start = source.read(files[0])[:40].lower()
    return start.removeprefix(b"\xef\xbb\xbf").replace(b" ", b"").startswith(b"face,confidence,")


def _read(source: Source, request: Request) -> Track:
    """The files become one table, with the place of each as its frame number."""
    frames = in_frame_order(source.files(_ENDING), _ENDING, request)
    lines: list[str] = []
    header = ""
    size = 0
    for place, file in enumerate(frames.files):
        text = decode(source.read(file, limits.MOST_FRAME_FILE_BYTES))
        size += len(text)
        limits.check_bytes(size, limits.MOST_FILE_BYTES, "the sum of its files")
        names, _, body = text.partition("\n")
        header = header or names
        if body and names != header:
            raise InputError(f"{file} has other columns than {frames.files[0]}. Give each recording its own folder.")
        # A row that is cut off leaves a gap, like an image in which no face was found.
        lines += [f"{place},{row}" for row in body.split("\n") if row.count(",") == header.count(",")]
    track = openface.read_table(TrackerTable("\n".join([f"frame,{header}", *lines, ""]).encode()), request)
    places = track.numbers + int(lines[0].partition(",")[0])
    track.numbers = frames.numbers[places] - frames.numbers[0]
    track.times = None if frames.times is None else frames.times[places]
    return track


FORMAT = Format(
    name="OpenFace folder with a CSV per frame",
    offers=openface.FORMAT.offers,
    may_be=lambda source: not source.is_file and source.may_hold(_ENDING),
    matches=_matches,
    read=_read,
)
