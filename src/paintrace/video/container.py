"""Open a video file so that FFmpeg reads nothing else, and list its frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from paintrace.errors import InputError
from paintrace.video import limits
from paintrace.video.cut_off import CUT_OFF, stated_size

# FFmpeg goes by content, and some of its formats are lists of other files and of addresses. So it gets an open file,
# only formats that hold their own pictures, and no protocol with which to open anything.
_CONFINED = {"format_whitelist": "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf", "protocol_whitelist": "none"}
_MOST_REORDERING_SECONDS = 2


@contextmanager
def open_container(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """The file and its video stream. FFmpeg's errors become `InputError`s, also those raised inside the block."""
    size = path.stat().st_size
    if not size:
        raise InputError("is empty. Copy it again from the camera.")
    options = _CONFINED | {"max_pixels": str(limits.MOST_PIXELS)}
    try:
        with path.open("rb") as file, av.open(file, "r", options=options, metadata_errors="replace") as container:
            streams = [each for each in container.streams.video if Disposition.attached_pic not in each.disposition]
            if not streams:
                raise InputError("holds no pictures. Give the video itself, rather than its sound.")
            stream = streams[0]
            if stream.codec_context is None:
                raise InputError("holds pictures in a coding that is not known. Save it again as H.264.")
            if stated_size(path, container, stream) > size:
                raise InputError(CUT_OFF)
            yield container, stream
    except av.FFmpegError as error:
        raise InputError(
            f"is no video, or is cut off or damaged ({error.strerror}). Check that it plays, and copy it again."
        ) from None


def stated_duration(container: InputContainer, stream: av.VideoStream) -> float:
    """In seconds, or 0 if the header does not say."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


@dataclass(frozen=True)
class FrameIndex:
    """What a pass over the file shows, without decoding."""

    stamps: np.ndarray  # (frames,), rising, in units of the stream's time base
    key_stamps: list[int]  # of the frames at which decoding can begin
    exact: bool  # whether each packet's stamp is that of the frame in it


def stamp_of(packet: av.Packet) -> int | None:
    return packet.dts if packet.pts is None else packet.pts


def survey(container: InputContainer, stream: av.VideoStream) -> FrameIndex:
    """List the frames, and refuse a file that ends in the middle of one."""
    stamps: list[int] = []
    key_stamps = []
    exact = container.format.name.startswith(("mov", "matroska"))
    is_last_short = False
    for packet in container.demux():
        stamp = stamp_of(packet)
        if stamp is None or not packet.size:
            continue
        is_last_short = packet.is_corrupt
        if packet.stream_index == stream.index and not packet.is_discard:
            exact = exact and packet.pts is not None
            if stamps and (stamps[-1] - stamp) * packet.time_base > _MOST_REORDERING_SECONDS and not exact:
                raise InputError("has times that go back, as when files are joined. Give each part as a recording.")
            stamps.append(stamp)
            if packet.is_keyframe:
                key_stamps.append(stamp)
            limits.check_length(0, len(stamps))
    if not stamps or is_last_short:
        raise InputError(CUT_OFF)
    return FrameIndex(np.unique(stamps), key_stamps, exact)
