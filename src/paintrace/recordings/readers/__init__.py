"""Raw tracker output to `Recording`s: choose a source, parse its format, then clean the frames."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypedDict, Unpack, get_args

import msgspec
import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers.choice import Chooser, NeedsTrackingError
from paintrace.recordings.readers.clean import SAME_RATE, clean, distance_to_nearest, interpolate
from paintrace.recordings.readers.clip import is_clip, read_clip
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.timing import DEFAULT_FPS, Timeline, timeline
from paintrace.recordings.readers.track import Request, Track, Trim
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.study.data import ColumnRole, Features, Reading

__all__ = ["read_recording", "read_sample", "video_to_track"]


class ReadingKeys(TypedDict, total=False):
    """The fields of `Reading`, as keywords."""

    fps: float | None
    image_size: Sequence[float] | None
    column_order: Literal["interleaved", "blocks"] | None
    column_roles: dict[str, ColumnRole]
    min_confidence: float | None
    max_gap: float


def read_recording(
    path: str | os.PathLike[str],
    *more_paths: str | os.PathLike[str],
    features: Features = "auto",
    start: float | None = None,
    end: float | None = None,
    **reading_keys: Unpack[ReadingKeys],
) -> Recording:
    """Read one recording from its files, folders or zips, in any supported format.

    Parameters
    ----------
    path, *more_paths : str or path-like
        The recording's sources. The first one that has the features is used; a clip.json among them trims it.
    features : {"auto", "2d", "3d", "mesh", "blendshapes", "action_units", "openpose", "openpose66"}
        With "auto", the result has points (2D if there are any, else 3D) and blendshapes, as far as the sources hold
        them. A tracker's action units always come along.
    start, end : float, optional
        Seconds from the beginning. The frame at `end` is not included.
    **reading_keys
        The keys of a study's `reading:`, which are `fps`, `image_size`, `column_order`, `column_roles`,
        `min_confidence` and `max_gap`. Without `fps`, the source keeps its own rate.

    Returns
    -------
    Recording
        With `points` of shape (n_frames, n_landmarks, 2 or 3), and `times` of shape (n_frames,).

    Raises
    ------
    InputError
        On bad input, with the file, the cause and the fix.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "clip.csv")
    ...     _ = path.write_text("time,success,AU04_r\\n0.0,1,0.5\\n0.1,0,0.0\\n0.2,1,1.5\\n")
    ...     recording = read_recording(path)
    >>> recording.fps, recording.filled.tolist()
    (10.0, [False, True, False])
    >>> recording.action_units["AU04"].tolist()
    [0.5, 1.0, 1.5]
    """
    if features not in get_args(Features):
        raise InputError(f"`features` is {features!r}. Use one of {', '.join(get_args(Features))}.")
    paths = [str(Path(each).expanduser().absolute()) for each in (path, *more_paths)]
    row = {"sequence": "", "subject": "", "sources": paths, "start": start, "end": end}
    try:
        plain = msgspec.to_builtins([row, reading_keys], enc_hook=lambda value: np.asarray(value).tolist())
        sample, reading = msgspec.convert(plain, tuple[Sample, Reading])
    except msgspec.ValidationError as error:
        keys = ", ".join(("start", "end", *Reading.__struct_fields__))
        raise InputError(f"Bad setting: {error}. The settings are {keys}.") from None
    return _read(sample, features, reading, reading.fps, add_blendshapes=features == "auto")


def read_sample(
    sample: Sample, features: Features, reading: Reading, fps: float | None = None, own_rate: bool = False
) -> Recording:
    """One row of a data set, with the features asked for and any action units.

    It is brought to the study's frame rate, or to `fps`, or left at its `own_rate`. Unlike `reading.fps`, `fps` says
    nothing about a source without times. Raises `MissingFeatureError` if sound sources lack the features, and
    `InputError` on bad input.
    """
    rate = None if own_rate else (fps or reading.fps or DEFAULT_FPS)
    return _read(sample, features, reading, rate, add_blendshapes=False)


def video_to_track(sample: Sample, features: Features, reading: Reading) -> str | None:
    """The source that `read_sample` would track, if it has no other with the features. Raises as that does."""
    with _requested(sample, features, reading, None) as request:
        try:
            Chooser(request, may_track=False).choose()
        except NeedsTrackingError as need:
            return str(need)
    return None


@contextmanager
def _requested(sample: Sample, features: Features, reading: Reading, fps: float | None) -> Iterator[Request]:
    # Failed frames may hold infinities, on which arithmetic is harmless: they are masked later.
    with ExitStack() as cleanup, np.errstate(all="ignore"):
        sources = [Source(path, cleanup) for path in sample.sources]
        trims = _trims(sample, sources)
        sources = [source for source in sources if not is_clip(source)]
        if not sources:
            raise InputError(f"{', '.join(sample.sources) or sample.sequence}: no landmark file. Add one.")
        yield Request(features, reading, sources, trims, fps, sample.fps or reading.fps)


def _read(sample: Sample, features: Features, reading: Reading, fps: float | None, add_blendshapes: bool) -> Recording:
    with _requested(sample, features, reading, fps) as request:
        trims, given_fps = request.trims, request.timeless_fps
        chooser = Chooser(request)
        source, track = chooser.choose()
        with source.blamed():
            line = timeline(track, given_fps, bool(trims))
        if add_blendshapes and track.points is not None and (found := chooser.find("blendshapes")):
            shapes_source, shapes = found
            with shapes_source.blamed():
                cleaned = clean(shapes, timeline(shapes, given_fps, bool(trims)), [], None, reading.max_gap)
            track = _with_blendshapes(track, line, cleaned)
        notes = track.notes + request.unneeded()
        if sample.fps and abs(sample.fps * line.period - 1) > SAME_RATE:
            notes.append(f"`fps` changes nothing here: the source's own times give {1 / line.period:.4g} a second.")
        track = replace(track, notes=notes)
        with source.blamed():
            return clean(track, line, trims, fps, reading.max_gap)


def _with_blendshapes(track: Track, line: Timeline, shapes: Recording) -> Track:
    """The track with these blendshapes at its own times. Frames that are far from any of them fail."""
    times = np.zeros(len(track.numbers))
    times[line.rows] = line.times
    assert shapes.blendshape_values is not None
    values = interpolate(shapes.times, shapes.blendshape_values, np.arange(len(shapes)), times)
    absent = distance_to_nearest(shapes.times, times) > 0.75 / shapes.fps
    return replace(track, blendshapes=values, failures=track.failures | {"no blendshapes": absent})


def _trims(sample: Sample, sources: Sequence[Source]) -> list[Trim]:
    trims = [read_clip(source) for source in sources if is_clip(source)]
    if sample.start is not None or sample.end is not None:
        trims.append(Trim(sample.start, sample.end, "`start` and `end`"))
    return trims
