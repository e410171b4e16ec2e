"""NumPy's .npy: frames × landmarks × 2 or 3, or frames × numbers."""

import io
from tokenize import TokenError

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import ARKIT1220, MEDIAPIPE468
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.generic import from_unnamed_columns, set_points
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track


def _read(source: Source, request: Request) -> Track:
    content = io.BytesIO(source.read(source.name))
    try:
        values = np.lib.format.read_array(content, allow_pickle=False)
    except (ValueError, MemoryError, SyntaxError, TokenError) as error:
        raise InputError(
            f"is not a plain NumPy array ({error}). Save one array of numbers, with NaN for missing faces."
        ) from None
    content.close()
    if values.ndim == 4 and values.shape[1] == 1:  # a list of one face per frame
        values = values[:, 0]
    if values.ndim == 3 and values.shape[1] in (2, 3):
        values = values.transpose(0, 2, 1)
    has_points = values.ndim == 2 or (values.ndim == 3 and values.shape[2] in (2, 3)) or _has_visibility(values)
    if not has_points or not values.size or values.dtype.kind not in "iuf":
        raise InputError(f"holds {values.dtype} of shape {values.shape}. Save numbers as frames × landmarks × 2 or 3.")
    limits.check_frames(len(values), values[0].size)
    values = values.astype(np.float64, copy=False)
    track = Track(numbers=np.arange(len(values)))
    if values.ndim == 2:
        values = from_unnamed_columns(values, request, track.notes)
    set_points(track, values, request)
    return track


def _has_visibility(values: np.ndarray) -> bool:
    """MediaPipe gives each point a fourth number."""
    return values.ndim == 3 and values.shape[2] == 4 and MEDIAPIPE468.size <= values.shape[1] < ARKIT1220.size


FORMAT = Format(
    name=".npy",
    offers=("2d", "3d", "mesh"),
    may_be=lambda source: source.is_file and source.name.endswith(".npy"),
    matches=lambda _: True,
    read=_read,
)
