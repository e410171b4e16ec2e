"""Track the patient's face through a clip."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.recordings.people import SEVERAL_FACES
from paintrace.video import limits
from paintrace.video.clips import Frame, open_clip
from paintrace.video.detector import Detector
from paintrace.video.face_model import TRACKER, face_model_path
from paintrace.video.follower import Follower
from paintrace.video.landmark_file import POINTS, LandmarkHeader, Landmarks
from paintrace.video.mesh import Mesh
from paintrace.video.picture import SMALLEST_SIDE, Picture
from paintrace.video.wanted import EVERY_FRAME, Selection, Wanted

_IMAGE_FPS = 30.0  # only paces the searches for faces, among images of unknown rate
_FACE_BYTES = POINTS * 3 * 4


class Tracker:
    """The face model, loaded once for any number of clips. Give each thread its own.

    Raises
    ------
    SetupError
        If the `video` extra or the face model is missing.
    """

    def __init__(self) -> None:
        face_model = face_model_path()
        self._detector, self._mesh = Detector(face_model), Mesh(face_model)

    def track(self, path: str | Path, wanted: Wanted = EVERY_FRAME) -> Landmarks:
        """The landmarks of the person who starts largest.

        Parameters
        ----------
        path : str or Path
            A video file or a folder of images.
        wanted : Wanted
            The frames to track.

        Raises
        ------
        InputError
            If it is no video, is cut off, is over a limit or shows no face. The message leaves out the path.
        """
        follower = Follower(self._detector, self._mesh)
        header = LandmarkHeader(tracker=TRACKER, wanted=wanted)
        # Who the patient is shows only at the end, and the candidates of a long video would not all fit in memory.
        with TemporaryFile() as spill:
            log = _Log(spill, header)
            log.follow(Path(path), follower)
            _check_result(log, follower)
            points = log.points_of(follower.people.chosen())
        if len(follower.people) > 1:
            header.notes.append(SEVERAL_FACES)
        if header.fps and (stride := Selection(wanted, 1 / header.fps).stride) > 1:
            header.notes.append(f"Tracked one frame in {stride}, of {header.fps:.4g} a second.")
        times = np.array(log.times, float) if header.fps else None
        return Landmarks(header, np.array(log.numbers), times, points, np.array(log.damaged))


class _Log:
    """The frames of a clip as they were seen. Their points go to the file `spill`, and its facts into `header`."""

    def __init__(self, spill: IO[bytes], header: LandmarkHeader) -> None:
        self._spill, self.header = spill, header
        self._faces: list[tuple[int, int]] = []  # the row and the person of each face in the file
        self.numbers: list[int] = []
        self.times: list[float | None] = []
        self.damaged: list[bool] = []

    def follow(self, path: Path, follower: Follower) -> None:
        with open_clip(path, self.header.wanted) as clip:
            for frame in progress(clip.frames(), f"Tracking {path.name}", clip.wanted_frames):
                self._add(frame, clip.pixel_aspect, follower)
            self.header.fps, self.header.duration = clip.fps, clip.duration

    def _add(self, frame: Frame, pixel_aspect: float, follower: Follower) -> None:
        row = len(self.numbers)
        limits.check_tracked(row + 1)  # a file's header can understate them
        self.numbers.append(frame.number)
        self.times.append(frame.time)
        self.damaged.append(frame.pixels is None)
        if frame.pixels is None or min(frame.pixels.width, frame.pixels.height) < SMALLEST_SIDE:
            return
        picture = Picture(frame.pixels, pixel_aspect)
        self.header.width, self.header.height = picture.width, picture.height
        time = frame.number / _IMAGE_FPS if frame.time is None else frame.time
        for person, points in follower.see(picture, time).items():
            self._faces.append((row, person))
            self._spill.write(points.tobytes())

    def points_of(self, chosen: int) -> np.ndarray:
        points = np.full((len(self.numbers), POINTS, 3), np.nan, np.float32)
        self._spill.seek(0)
        for row, person in self._faces:
            face = self._spill.read(_FACE_BYTES)
            if person == chosen:
                points[row] = np.frombuffer(face, np.float32).reshape(POINTS, 3)
        return points


def _check_result(log: _Log, follower: Follower) -> None:
    if not log.numbers:
        raise InputError(
            f"has no frame between the start and the end, and lasts {log.header.duration:.2f} s. "
            "Give a start and a later end in seconds from its beginning."
        )
    if all(log.damaged):
        raise InputError("has no picture that can be decoded. Check that it plays, and copy it again.")
    if not follower.people:
        raise InputError(
            "shows no face that the tracker can find. Film the face from the front, lit and uncovered, "
            "or leave this video out."
        )
