"""Lee et al.'s phone recordings: video information, and ARKit meshes and blendshapes in Base64 chunks."""

import re
from collections.abc import Sequence
from typing import TypeVar

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import ARKIT1220
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.blendshapes import in_standard_order
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track

_NAME_END = re.compile(r"_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(?=(?P<chunk>_face_\d+)?\.(?i:json)$)")
_HALF_TURN = np.array([1, -1, -1], np.float32)  # ARKit has y up and z towards the camera
_Content = TypeVar("_Content")


class Video(msgspec.Struct, rename="camel"):
    frame_timestamps: list[float] = []
    timestamp: float | None = None
    duration: float = 0.0

    def set_clock(self, track: Track) -> None:
        """Count the track's time from this video's start, and give times to frames that lack them."""
        if track.times is None and self.frame_timestamps:
            if track.numbers.max() >= len(self.frame_timestamps):
                raise InputError(
                    f"has frame {track.numbers.max()}, but the video information lists only "
                    f"{len(self.frame_timestamps)} frames. Give the files of one and the same video."
                )
            track.times = np.array(self.frame_timestamps)[track.numbers]
        track.origin = next(iter(self.frame_timestamps), None) if self.timestamp is None else self.timestamp
        track.duration = self.duration


class _Mesh(msgspec.Struct, gc=False):
    timestamp: float
    vertices: msgspec.Raw = msgspec.Raw(b"null")  # left encoded until it is asked for
    blendShapes: bytes | None = None


class _Chunk(msgspec.Struct):
    data: list[_Mesh]
    blendShapeLocations: list[str] = []


def _may_be(source: Source) -> bool:
    return source.may_hold(".json", stage_zip="face")


def _named_files(source: Source) -> list[re.Match[str]]:
    # A cheap test for the hyphen of "-SS.json" spares a search through each of OpenPose's many names.
    files = [file for file in source.files(".json") if file[-8:-7] == "-" or "_face_" in file]
    return [match for match in map(_NAME_END.search, files) if match]


def _files(source: Source, chunks: bool) -> list[str]:
    matches = _named_files(source)
    videos = sorted({match.string[: match.end()].rpartition("/")[2] for match in matches})
    if len(videos) > 1:
        raise InputError(f"holds several videos, such as {videos[0]} and {videos[1]}. Keep one per folder.")
    return [match.string for match in matches if (match["chunk"] is not None) == chunks]


def _decode(content: bytes | msgspec.Raw, kind: type[_Content], file: str) -> _Content:
    try:
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{file} is damaged ({error}). Copy it again, or remove it.") from None


def video_information(sources: Sequence[Source]) -> Video | None:
    for source in filter(_may_be, sources):
        with source.blamed():
            for file in _files(source, chunks=False):
                return _decode(source.read(file, 8 * limits.MOST_FRAME_FILE_BYTES), Video, file)
    return None


def _floats(content: bytes | None, count: int, what: str) -> np.ndarray:
    if not content:
        return np.full(count, np.nan, np.float32)
    if len(content) != 4 * count:
        raise InputError(f"{what} of {len(content):,} bytes, not {4 * count:,}. Export the recording again.")
    return np.frombuffer(content, "<f4")


def _vertices(mesh: _Mesh, file: str) -> np.ndarray:
    content = None if mesh.vertices == msgspec.Raw(b"null") else _decode(mesh.vertices, bytes, file)
    # The fourth number of each vertex is padding, and may be anything.
    return _floats(content, 4 * ARKIT1220.size, f"{file} has vertices").reshape(-1, 4)[:, :3] * _HALF_TURN


def _read(source: Source, request: Request) -> Track:
    times: list[float] = []
    vertices, blendshapes = [], []
    # Chunks that are listed one by one are parts of one recording, not alternatives.
    holders = [each for each in request.sources if each.is_file] if source.is_file else [source]
    for holder, file in [(each, file) for each in holders for file in _files(each, chunks=True)]:
        chunk = _decode(holder.read(file), _Chunk, file)
        times += [mesh.timestamp for mesh in chunk.data]
        limits.check_frames(len(times))
        if request.features != "blendshapes":
            limits.check_frames(len(times), 3 * ARKIT1220.size)
            vertices += [_vertices(mesh, file) for mesh in chunk.data]
        if request.features in ("auto", "blendshapes") and chunk.data:
            names = chunk.blendShapeLocations
            limits.check_frames(len(chunk.data), len(names))
            rows = [_floats(mesh.blendShapes, len(names), f"{file} has blendshapes") for mesh in chunk.data]
            blendshapes.append(in_standard_order(names, np.array(rows)))
    track = Track(
        numbers=np.arange(len(times)),
        times=np.array(times),
        tracker="ARKit",
        points=_if_present(np.array(vertices)),
        blendshapes=_if_present(np.concatenate(blendshapes)) if blendshapes else None,
    )
    if times and (video := video_information([source, *request.sources])):
        video.set_clock(track)
    return track


def _if_present(values: np.ndarray) -> np.ndarray | None:
    return None if np.isnan(values).all() else values


FORMAT = Format(
    name="Lee et al.'s face data",
    offers=("3d", "mesh", "blendshapes"),
    may_be=_may_be,
    matches=lambda source: bool(_named_files(source)),
    read=_read,
)
