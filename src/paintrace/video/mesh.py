"""Fit the face model's 478 points to a face whose place is roughly known."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paintrace.video.network import TrackerNetwork
from paintrace.video.picture import Picture, Square

MARGIN = 1.5  # the network was trained on squares this much larger than the face
_PIXELS = 256
_RIGHT_EYE_CORNER, _LEFT_EYE_CORNER = 33, 263
_MOST_FITS = 5
_FAST, _SETTLED = 0.04, 0.005  # moves of a square, as shares of its side
_SURE = 12.0  # a face that is fitted upside down still counts as present, but with a logit under this


@dataclass(frozen=True)
class FittedFace:
    points: np.ndarray  # (478, 3), in pixels of the upright picture, with z away from the camera
    square: Square  # around the points, where the next frame is cut
    presence: float  # how sure the network is that this is a face, as a logit


class Mesh:
    """The points depend a little on the square that they were fitted in, so a poor square is corrected."""

    def __init__(self, face_model: Path) -> None:
        self._network = TrackerNetwork(face_model, "face_landmarks_detector.tflite")

    def settle(self, picture: Picture, square: Square) -> FittedFace | None:
        """Fit a newly detected face. The detector's square is not the points' own, and one fit would jump."""
        face = self._fit_until_settled(picture, square)
        if face is None or face.presence >= _SURE:
            return face
        turned = self._fit_until_settled(picture, square._replace(angle=face.square.angle + math.pi))
        return turned if turned and turned.presence >= _SURE else face

    def follow(self, picture: Picture, last: FittedFace) -> FittedFace | None:
        """Fit a face of the frame before: once, unless it moved fast."""
        face = self._fit(picture, last.square)
        if face and _move(last.square, face.square) > _FAST:
            return self._fit_until_settled(picture, face.square)
        return face

    def _fit_until_settled(self, picture: Picture, square: Square) -> FittedFace | None:
        for _ in range(_MOST_FITS):
            face = self._fit(picture, square)
            if face is None or _move(square, face.square) < _SETTLED:
                break
            square = face.square
        return face

    def _fit(self, picture: Picture, square: Square) -> FittedFace | None:
        picture.cut(square, self._network.input)
        in_cut, presence, _ = self._network.run()
        if not presence.item() > 0:
            return None
        mapping = square.mapping(_PIXELS)
        offset = (mapping[0, 2], mapping[1, 2], 0)
        mapping[:, 2] = 0, 0, square.side / _PIXELS  # depth is only scaled
        x, y, z = mapping @ in_cut.reshape(-1, 3).T + np.reshape(offset, (3, 1))
        left, right, top, bottom = float(x.min()), float(x.max()), float(y.min()), float(y.max())
        angle = math.atan2(y[_LEFT_EYE_CORNER] - y[_RIGHT_EYE_CORNER], x[_LEFT_EYE_CORNER] - x[_RIGHT_EYE_CORNER])
        around = Square((left + right) / 2, (top + bottom) / 2, MARGIN * max(right - left, bottom - top), angle)
        return FittedFace(np.stack([x, y, z], axis=1, dtype=np.float32), around, presence.item())


def _move(old: Square, new: Square) -> float:
    """The change of place and size, as a share of the side."""
    return math.dist((old.x, old.y, old.side), (new.x, new.y, new.side)) / old.side
