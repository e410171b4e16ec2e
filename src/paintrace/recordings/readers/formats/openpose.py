"""OpenPose JSON: a file per frame, with 70 face points and their confidences for each person."""

import struct

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.people import ABSENT, follow_largest
from paintrace.recordings.readers import face_shape, geometry, limits
from paintrace.recordings.readers.formats.lee import video_information
from paintrace.recordings.readers.frame_files import UNREADABLE, in_frame_order
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track

_ENDING = "_keypoints.json"
_VIDEO_DIGITS = 12
_POINTS = 70
_NUMBERS = 3 * _POINTS
_FACE = struct.Struct(f"{_NUMBERS}d")  # packs a face several times as fast as NumPy converts it


class _Person(msgspec.Struct, gc=False):
    face_keypoints_2d: tuple[float, ...] = ()
    face_keypoints: tuple[float, ...] = ()  # before OpenPose 1.3.0


class _Frame(msgspec.Struct, gc=False):
    people: list[_Person]


_DECODER = msgspec.json.Decoder(_Frame)


def _last_digits(file: str, ending: str) -> str:
    return file[-len(ending) - _VIDEO_DIGITS : -len(ending)]


def _is_video_frame(file: str, ending: str) -> bool:
    """OpenPose pads a video's frame numbers with zeros, where a clock would fill all the digits."""
    digits = _last_digits(file, ending)
    return digits.isdecimal() and digits.startswith("000")


def _files(source: Source) -> tuple[list[str], str]:
    """The frames' files and their ending. Lee et al.'s names stop at the frame number."""
    if files := source.files(_ENDING):
        return files, _ENDING
    return [file for file in source.files(".json") if _last_digits(file, ".json").isdecimal()], ".json"


def _read(source: Source, request: Request) -> Track:
    files, ending = _files(source)
    of_video = _is_video_frame(files[0], ending)
    ordered = in_frame_order(files, ending, request, count_frames=of_video)
    files = ordered.files
    frames, faces, unreadable = _faces(source, files)
    confidence = faces[..., 2].mean(axis=1)
    too_low, unconfident = request.unconfident(confidence)
    found = confidence > 0
    confident = found & ~unconfident
    chosen, notes = follow_largest(frames, faces, confident)

    def frames_without(mask: np.ndarray) -> np.ndarray:
        return np.bincount(frames[mask], minlength=len(files)) == 0

    kept, seen = faces, frames[chosen]
    if not len(seen) == len(faces) == len(files):
        kept = np.zeros((len(files), _POINTS, 3))
        kept[seen] = faces[chosen]
    points, confidences = np.stack([kept[..., 0], kept[..., 1]], axis=2), kept[..., 2]
    track = Track(
        numbers=ordered.numbers if of_video else ordered.numbers - ordered.numbers[0],
        times=ordered.times,
        points=_in_pixels(points, geometry.some_faces(points, seen), request, notes),
        confidences=confidences,
        failures={
            UNREADABLE: unreadable,
            "no face found": frames_without(found),
            too_low: frames_without(confident),
            ABSENT: frames_without(chosen),
            "missing points": np.any(confidences == 0, axis=1),
        },
        notes=notes,
        tracker="OpenPose",
    )
    if video := video_information(request.sources):
        video.set_clock(track)
    return track


def _faces(source: Source, files: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face's file index, the faces as (faces, 70, 3), and which files could not be parsed."""
    frames: list[int] = []
    faces = bytearray()
    unreadable = np.zeros(len(files), bool)
    has_people = has_faces = False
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
            if not face:
                continue
            has_faces = True
            if len(face) != _NUMBERS:
                raise InputError(f"{file} has a face of {len(face)} numbers, not 210. Run OpenPose again.")
            if any(face):
                frames.append(index)
                faces += _FACE.pack(*face)
        if len(people) > 1:
            limits.check_bytes(len(faces), limits.MOST_FILE_BYTES, "the list of all faces")
    if has_people and not has_faces:
        raise InputError("has bodies but no face points. Run OpenPose again with `--face`.")
    return np.array(frames, int), np.frombuffer(faces).reshape(-1, _POINTS, 3), unreadable


def _in_pixels(points: np.ndarray, faces: np.ndarray, request: Request, notes: list[str]) -> np.ndarray:
    """Undo `--keypoint_scale`. Modes 3 and 4 divide by width and height, and 5 and 6 by the longer side alone."""
    if not geometry.is_normalised(faces):
        return points
    size = request.image_size()
    if size is None:
        raise InputError(
            "has coordinates from `--keypoint_scale`. For 3 or 4, which distort the face, set `image_size` to the "
            "video's [width, height]. For 5 or 6, which keep its proportions, set it to [1, 1]."
        )
    if (faces < 0).mean() > 0.01:  # modes 4 and 6 start at -1
        points, faces = (points + 1) / 2, (faces + 1) / 2
    factors = np.maximum(np.array(size) - 1, 1)
    if _has_one_divisor(faces, factors):
        notes.append(
            "Scaled both axes by the image's longer side, as the face's proportions show `--keypoint_scale` 5 or 6."
        )
        return points * factors.max()
    return points * factors


def _has_one_divisor(faces: np.ndarray, factors: np.ndarray) -> bool:
    """The file does not record the mode, but the wrong one gives proportions that no face has."""
    if (faces * factors.max() > 1.02 * factors).any():  # it would lie outside the image
        return False
    return face_shape.are_stretched(faces) is False and face_shape.are_stretched(faces * factors) is True


FORMAT = Format(
    name="OpenPose folder or zip",
    offers=("2d", "openpose", "openpose66"),
    may_be=lambda source: source.may_hold(".json", stage_zip="pose"),
    matches=lambda source: bool(_files(source)[0]),
    read=_read,
)
