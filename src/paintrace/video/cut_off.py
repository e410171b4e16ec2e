"""The size that a video file says it has. FFmpeg silently gives fewer frames of one that is cut off."""

import struct
from pathlib import Path

import av
from av.container import InputContainer

CUT_OFF = "is cut off, as after an interrupted recording or copy. Copy it again from the camera."

_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_UNKNOWN_RIFF_SIZE = 2**32 - 1


def states_its_size(container: InputContainer) -> bool:
    return container.format.name.startswith(("mov", "matroska", "avi"))


def stated_size(path: Path, container: InputContainer, stream: av.VideoStream) -> int:
    """The least number of bytes that the whole file has, or 0 if it does not say."""
    if container.format.name == "avi":
        return _end_of_riff_chunks(path)
    if container.format.name.startswith("matroska"):
        return _end_of_segment(path)
    if container.format.name.startswith("mov") and len(stream.index_entries):
        last = stream.index_entries[len(stream.index_entries) - 1]
        return last.pos + last.size
    return 0


def _end_of_riff_chunks(path: Path) -> int:
    """An AVI is a row of chunks of about 1 GB, each of which begins with "RIFF" and the size of its rest."""
    end = 0
    with path.open("rb") as file:
        while len(head := file.read(8)) == 8:
            name, size = struct.unpack("<4sI", head)
            if name != b"RIFF" or size == _UNKNOWN_RIFF_SIZE:
                break
            end = file.seek(end + 8 + size)
    return end


def _end_of_segment(path: Path) -> int:
    """The segment's size follows its mark, in 1 to 8 bytes: n - 1 zero bits and a one, then a number of 7n bits."""
    with path.open("rb") as file:
        before, mark, after = file.read(1024).partition(_MATROSKA_SEGMENT)
    if not after:
        return 0
    length = 9 - after[0].bit_length()
    unknown = 2 ** (7 * length) - 1  # as a browser's recorder writes it
    size = int.from_bytes(after[:length]) & unknown
    return 0 if size == unknown else len(before + mark) + length + size
