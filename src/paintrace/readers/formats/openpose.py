"""OpenPose JSON: a file per frame, with 70 face points and their confidences for each person."""

import re
import struct

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.readers import geometry, limits
from paintrace.readers.formats.lee import video_information
from paintrace.readers.frame_files import UNREADABLE, frame_files, has_frame_files
from paintrace.readers.people import ABSENT, follow_largest
from paintrace.readers.source import Source
from paintrace.readers.track import Format, Request, Track
from paintrace.study.data import Reading

_ENDING = re.compile(r"(_keypoints|(?<=\d{12}))\.json$", re.IGNORECASE)
_VIDEO_FRAME = re.compile(r"\d{12}(_keypoints)?\.json$", re.IGNORECASE)
_POINTS = 70
_FACE = struct.Struct(f"{3 * _POINTS}d")  # packs a list several times as fast as NumPy converts it


class _Person(msgspec.Struct, gc=False):
    face_keypoints_2d: list[float] = []
    face_keypoints: list[float] = []  # before OpenPose 1.3.0


class _Frame(msgspec.Struct, gc=False):
    people: list[_Person]


_DECODER = msgspec.json.Decoder(_Frame)


def _read(source: Source, request: Request) -> Track:
    files, numbers = frame_files(source, _ENDING)
    frames, faces, unreadable = _faces(source, files)
    points, confidences = faces[..., :2], faces[..., 2]
    least = request.min_confidence(geometry.MIN_CONFIDENCE)
    found = (confidences > 0).any(axis=1) & geometry.has_face(points)
    confident = found & (confidences.mean(axis=1) >= least)
    chosen, notes = follow_largest(frames, points, confident)

    def frames_without(mask: np.ndarray) -> np.ndarray:
        return np.bincount(frames[mask], minlength=len(files)) == 0

    kept = np.full((len(files), _POINTS, 3), np.nan)
    kept[frames[chosen]] = faces[chosen]
    kept[..., :2] = _in_pixels(kept[..., :2], points[chosen], request.reading)
    track = Track(
        numbers=numbers if _VIDEO_FRAME.search(files[0]) else numbers - numbers[0],
        points=kept[..., :2],
        confidences=kept[..., 2],
        failures={
            UNREADABLE: unreadable,
            "no face found": frames_without(found),
            f"confidence under {least:g}": frames_without(confident),
            ABSENT: frames_without(chosen),
            "missing points": (kept[..., 2] == 0).any(axis=1),
        },
        notes=notes,
    )
    if video := video_information(request.sources):
        video.set_clock(track)
    return track


def _faces(source: Source, files: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face's file index, the faces as (faces, 70, 3), and which files could not be parsed."""
    frames: list[int] = []
    faces = bytearray()
    unreadable = np.zeros(len(files), bool)
    has_people = False
    for index, file in enumerate(files):
        content = source.read(file, limits.MOST_FRAME_FILE_BYTES)
        try:
            people = _DECODER.decode(content).people
        except (msgspec.DecodeError, RecursionError):
            unreadable[index] = True
            continue
        for person in people:
            has_people = True
            face = person.face_keypoints_2d or person.face_keypoints
            if len(face) == 3 * _POINTS:
                frames.append(index)
                faces += _FACE.pack(*face)
            elif face:
                raise InputError(f"{file} has a face of {len(face)} numbers, not 210. Run OpenPose again.")
        limits.check_bytes(len(faces), limits.MOST_FILE_BYTES, "the list of all faces")
    if has_people and not frames:
        raise InputError("has bodies but no face points. Run OpenPose again with `--face`.")
    return np.array(frames, int), np.frombuffer(faces).reshape(-1, _POINTS, 3), unreadable


def _in_pixels(points: np.ndarray, faces: np.ndarray, reading: Reading) -> np.ndarray:
    """Undo `--keypoint_scale` 3 or 4. They differ by a shift and a common factor, which keep the shape."""
    if not geometry.is_normalised(faces):
        return points
    size = geometry.image_size(reading, "coordinates (from `--keypoint_scale`)")
    return ((points + 1) / 2 if faces.min() < 0 else points) * np.maximum(size - 1, 1)


FORMAT = Format(
    name="OpenPose folder or zip",
    offers=("2d", "openpose", "openpose66"),
    may_be=lambda source: source.may_hold(".json", stage_zip="pose"),
    matches=lambda source: has_frame_files(source, _ENDING),
    read=_read,
)
