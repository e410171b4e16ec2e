"""paintrace's own landmark files, which tracking writes."""

import io
from zipfile import ZipFile

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.files.damage import NPZ_FAULTS
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.video.kinds import LANDMARK_SUFFIX
from paintrace.video.landmark_file import POINTS, VERSION, LandmarkHeader, Landmarks

_NOT_ONE = "is not a landmark file from `paintrace track`, or is cut off. Track the video again."


def track_of(landmarks: Landmarks, request: Request) -> Track:
    """This tracker's blendshapes miss two of the actions of pain, so they come only when asked for by name."""
    header = landmarks.header
    blendshapes = None
    if request.features == "blendshapes":
        from paintrace.video.blendshapes import blendshapes_of

        blendshapes = blendshapes_of(landmarks.points)
    return Track(
        numbers=landmarks.numbers,
        times=landmarks.times,
        origin=0.0,
        duration=header.duration,
        points=landmarks.points,
        blendshapes=blendshapes,
        tracker=header.tracker,
        failures={"damaged picture": landmarks.damaged, "face not found": np.isnan(landmarks.points[:, 0, 0])},
        notes=list(header.notes),
    )


def _load(source: Source) -> Landmarks:
    content = io.BytesIO(source.read(source.name))
    try:
        unpacked = sum(entry.file_size for entry in ZipFile(content).filelist)
        limits.check_bytes(unpacked, limits.MOST_FILE_BYTES, "the unpacked file")
        with np.lib.npyio.NpzFile(content) as arrays:
            header = msgspec.json.decode(bytes(arrays["header"]), type=LandmarkHeader)
            if header.version > VERSION:
                raise InputError("comes from a newer paintrace. Upgrade, or track the video again.")
            if header.problem:
                raise InputError(header.problem)
            return Landmarks(header, arrays["numbers"], arrays.get("times"), arrays["points"], arrays["damaged"])
    except InputError:
        raise
    except NPZ_FAULTS:
        raise InputError(_NOT_ONE) from None


def _read(source: Source, request: Request) -> Track:
    landmarks = _load(source)
    frames = np.size(landmarks.numbers)
    expected = [
        (landmarks.numbers, "i", (frames,)),
        (landmarks.points, "f", (frames, POINTS, 3)),
        (landmarks.damaged, "b", (frames,)),
    ]
    if landmarks.times is not None:
        expected.append((landmarks.times, "f", (frames,)))
    for values, kind, shape in expected:
        if not (frames and isinstance(values, np.ndarray) and values.dtype.kind == kind and values.shape == shape):
            raise InputError(_NOT_ONE)
    limits.check_frames(frames, POINTS * 3)
    return track_of(landmarks, request)


FORMAT = Format(
    name=LANDMARK_SUFFIX,
    offers=("2d", "3d", "mesh", "blendshapes"),
    may_be=lambda source: source.is_file and source.name.endswith(LANDMARK_SUFFIX),
    matches=lambda _: True,
    read=_read,
)
