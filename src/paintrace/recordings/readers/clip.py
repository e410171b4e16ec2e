"""clip.json: the start and end that somebody marked in a video."""

import codecs

import msgspec

from paintrace.errors import InputError
from paintrace.recordings.readers.limits import MOST_FRAME_FILE_BYTES
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Trim
from paintrace.recordings.sample import is_trim_file


class _Clip(msgspec.Struct):
    start: float | None
    end: float | None


def is_clip(source: Source) -> bool:
    return source.is_file and is_trim_file(source.name)


def read_clip(source: Source) -> Trim:
    with source.blamed():
        content = source.read(source.name, MOST_FRAME_FILE_BYTES).removeprefix(codecs.BOM_UTF8)
        try:
            clip = msgspec.json.decode(content, type=_Clip, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f'is not a trim ({error}). Write it in UTF-8 and in seconds, as {{"start": 1.5, "end": 9}}.'
            ) from None
    return Trim(clip.start, clip.end, source.path, may_be_clock=True)
