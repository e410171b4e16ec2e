"""Find the source that holds the features asked for."""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from paintrace.errors import InputError, MissingFeatureError, some_of
from paintrace.recordings.layouts import MEDIAPIPE468, MEDIAPIPE478, OPENPOSE70, UNBC66
from paintrace.recordings.readers import geometry
from paintrace.recordings.readers.formats import FORMATS, video
from paintrace.recordings.readers.formats.unsupported import refuse_unsupported
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track
from paintrace.study.data import Features

MISSING_ADVICE = "Add a source with them, or change `features`."
_AUTO_ORDER: tuple[Features, ...] = ("2d", "3d", "blendshapes", "action_units")  # a mesh counts as 3D


class NeedsTrackingError(Exception):
    """The choice has come to a video that it may not track. Its path is the one argument."""


class Chooser:
    """Reads each source at most once, and only if it can hold what is looked for."""

    def __init__(self, request: Request, may_track: bool = True) -> None:
        self._request, self._may_track = request, may_track
        self._possible: dict[Source, list[Format]] = {}
        self._tracks: dict[tuple[Source, Format], Track] = {}

    def choose(self) -> tuple[Source, Track]:
        """The first source with the request's features, and its track with nothing else in it."""
        asked = self._request.features
        for features in _AUTO_ORDER if asked == "auto" else (asked,):
            if found := self.find(features):
                return found
        paths = ", ".join(source.path for source in self._request.sources)
        what = "landmarks, blendshapes or action units" if asked == "auto" else f"`{asked}` features"
        reasons = [track.why_lacking[asked] for track in self._tracks.values() if asked in track.why_lacking]
        raise MissingFeatureError(" ".join([f"{paths}: no {what} here.", *reasons[:1], MISSING_ADVICE]))

    def find(self, features: Features) -> tuple[Source, Track] | None:
        for source in self._request.sources:
            with source.blamed():
                track = self._read(source, features)
                if track and (selected := self._select(track, features)):
                    return source, selected
        return None

    def _read(self, source: Source, features: Features) -> Track | None:
        if source not in self._possible:
            self._possible[source] = [kind for kind in FORMATS if kind.may_be(source)]
        possible = self._possible[source]
        if possible and not any(features in kind.offers for kind in possible):
            return None
        kind = _identify(source, possible, features)
        if features not in kind.offers:
            return None
        if kind is video.FORMAT and features == "2d" and self._request.features == "auto":
            return None  # its points will count as 3D, and an earlier source may have those
        if kind is video.FORMAT and not self._may_track:
            raise NeedsTrackingError(source.path)
        if (source, kind) not in self._tracks:
            self._tracks[source, kind] = kind.read(source, self._request)
        return self._tracks[source, kind]

    def _select(self, track: Track, features: Features) -> Track | None:
        if features == "blendshapes":
            return None if track.blendshapes is None else replace(track, points=None, confidences=None)
        if features == "action_units":
            return replace(track, points=None, confidences=None, blendshapes=None) if track.action_units else None
        points, confidences = track.points, track.confidences
        if points is None:
            return None
        geometry.check_layout(points.shape[1])
        _, size, dimensions = points.shape
        is_mesh = dimensions == 3 and size >= MEDIAPIPE468.size
        if self._request.features == "2d" and size in (MEDIAPIPE468.size, MEDIAPIPE478.size):
            points, is_mesh = points[..., :2], False  # MediaPipe's x and y are places in the image
        elif dimensions != (3 if features in ("3d", "mesh") else 2) or (features == "mesh" and not is_mesh):
            return None
        if features == "openpose66" and confidences is not None:
            kept = [OPENPOSE70.standard[number] for number in UNBC66.standard]
            points, confidences = points[:, kept], confidences[:, kept]
        points = points.astype(np.float32 if is_mesh else np.float64, copy=False)
        return replace(track, points=points, confidences=confidences, blendshapes=None)


def format_of(path: str) -> Format | None:
    """The format that a source's names and header show, without reading its frames."""
    with ExitStack() as cleanup:
        source = Source(path, cleanup)
        with source.blamed():
            refuse_unsupported(source)
            return next((kind for kind in FORMATS if kind.may_be(source) and kind.matches(source)), None)


def _identify(source: Source, possible: list[Format], features: Features) -> Format:
    refuse_unsupported(source)
    if not source.is_file:  # a folder may hold two formats side by side
        possible = sorted(possible, key=lambda kind: features not in kind.offers)
    for kind in possible:
        if kind.matches(source):
            return kind
    if not source.is_file and (tables := source.files(".csv")):
        raise InputError(f"holds tables, such as {tables[0]}, that are not the parts of one recording. Name one file.")
    if source.is_table and source.table.header:
        raise InputError(
            f"holds no landmarks in a known format: its columns are {some_of(source.table.header, 6)}. Points need "
            "names such as x_0 and y_0, or a row each with `frame`, `landmark`, `x` and `y`."
        )
    names = ", ".join(kind.name for kind in FORMATS)
    raise InputError(f"holds no landmarks in a known format. Give a file or folder in one of these: {names}.")
