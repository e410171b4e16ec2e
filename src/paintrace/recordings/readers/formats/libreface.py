"""LibreFace's CSV: a row per frame, with MediaPipe's 478 points and the intensities of action units."""

from paintrace.recordings.readers.faces import one_face_a_frame
from paintrace.recordings.readers.header import Dialect, Header
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.recordings.readers.wide import read_rows


def _matches(source: Source) -> bool:
    return source.table.find("lmmp0x", "au4intensity") is not None


def _read(source: Source, request: Request) -> Track:
    track = read_rows(Header(source.table, request, Dialect(tracker="LibreFace")), request)
    return one_face_a_frame(track, False, lambda: None)


FORMAT = Format("LibreFace CSV", ("2d", "3d", "mesh", "action_units"), lambda source: source.is_table, _matches, _read)
