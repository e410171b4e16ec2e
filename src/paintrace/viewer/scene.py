"""One recording as the page needs it. It is shown whole, so that an earlier trim can also be widened."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from paintrace.datasets.folders import marked_simulated, trim_files
from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.video.kinds import is_video
from paintrace.viewer.drawn import FrameSeries, bars_of, face_alone, face_in_picture
from paintrace.viewer.pictures import Pictures, pictures_of, tracked_once

if TYPE_CHECKING:
    from paintrace.viewer.curves import Curves, CurveScorer


@dataclass(frozen=True)
class PageSettings:
    """What holds for every recording of a page."""

    reading: dict[str, Any]  # keywords of `read_recording`
    picture_stride: int
    scorer: "CurveScorer | None"


class TrimFile(Struct):
    """Where a saved trim belongs."""

    name: str
    folder: str
    exists: bool


class Scene(Struct):
    about: str
    notes: list[str]
    starts: list[float]  # of each frame, in seconds
    ends: list[float]  # a trim's end is not included
    stretches: list[int]
    filled: list[int]  # frame numbers
    marks: tuple[int, int]  # the first and last frame that the present trim keeps
    trim: TrimFile | None  # None without times to trim by
    face: FrameSeries | None
    bars: FrameSeries | None
    pictures: Pictures | None
    curves: "Curves | None"


def scene_of(sample: Sample, settings: PageSettings) -> Scene:
    if not is_video(sample.sources[0]):
        return _scene(sample, sample, settings)
    with tracked_once(sample) as tracked:
        return _scene(sample, tracked, settings)


def _scene(given: Sample, landmarks: Sample, settings: PageSettings) -> Scene:
    """`landmarks` is the given sample, with a video's landmark file in the video's place."""
    reading = settings.reading
    trims = trim_files(given.sources)
    # A trim that is named alone is left for the reader to refuse.
    untrimmed = [source for source in landmarks.sources if source not in trims] or trims
    recording = read_recording(*untrimmed, **reading)
    notes = [f"{trim} trims it too. Delete that file, or only the overlap is kept." for trim in trims[1:]]
    if not recording.timed and given.fps:
        reading = reading | {"fps": given.fps}
        recording = read_recording(*untrimmed, **reading)
        notes.append(f"The file holds no times. A study that uses its trim must set `fps` to {given.fps:g}.")
    elif not recording.timed:
        notes.append("The file holds no times. To trim it, give `paintrace view` its frame rate with --fps.")

    marks = 0, len(recording) - 1
    if trims:
        try:
            marks = _nearest_frames(recording, read_recording(*landmarks.sources, **reading))
        except InputError as error:  # noted, so that the trim can be replaced
            reason = str(error).replace(landmarks.sources[0], given.sources[0])
            notes.insert(0, f"The present trim cannot be used. {reason}")
            landmarks = replace(landmarks, sources=tuple(untrimmed))

    face, pictures = _face_and_pictures(given, recording, settings)
    if pictures and settings.picture_stride > 1:
        notes.append("To keep the page small, it holds only some of the pictures. Each is shown with its own points.")
    following = np.append(recording.times[1:], np.inf)
    return Scene(
        about=_about(recording, marked_simulated(given.sources)),
        notes=[*notes, *recording.notes],
        starts=recording.times.round(4).tolist(),
        ends=np.minimum(recording.times + 1 / recording.fps, following).round(4).tolist(),
        stretches=recording.stretches.tolist(),
        filled=np.flatnonzero(recording.filled).tolist(),
        marks=marks,
        trim=_trim_file(given, trims) if recording.timed else None,
        face=face,
        bars=bars_of(recording),
        pictures=pictures,
        curves=settings.scorer.curves(landmarks, recording) if settings.scorer else None,
    )


def _nearest_frames(whole: Recording, kept: Recording) -> tuple[int, int]:
    first, last = (int(np.abs(whole.times - time).argmin()) for time in kept.times[[0, -1]])
    return first, last


def _trim_file(sample: Sample, trims: list[str]) -> TrimFile:
    path = Path(trims[0] if trims else f"{sample.sources[0]}.clip.json")
    return TrimFile(path.name, str(path.parent), exists=bool(trims))


def _face_and_pictures(
    sample: Sample, recording: Recording, settings: PageSettings
) -> tuple[FrameSeries | None, Pictures | None]:
    """Points that were asked for in 3D are there to be turned, which a picture cannot follow."""
    if recording.points is None:
        return None, None
    if settings.reading["features"] in ("3d", "mesh") or not is_video(sample.sources[0]):
        return face_alone(recording.points, recording.layout), None
    pictures = pictures_of(sample.sources[0], recording.fps, settings.picture_stride)
    return face_in_picture(recording.points, recording.layout, pictures.width, pictures.height), pictures


def _about(recording: Recording, simulated: bool) -> str:
    contents = []
    if recording.points is not None:
        _, count, dimensions = recording.points.shape
        contents.append(f"{count} points in {dimensions}D")
    if recording.blendshape_values is not None:
        contents.append("blendshapes")
    text = " and ".join(contents) or "action units"
    if simulated:
        text += ", simulated"
    return f"{text}: {len(recording)} frames at {recording.fps:.4g} a second, {recording.filled.sum()} filled"
