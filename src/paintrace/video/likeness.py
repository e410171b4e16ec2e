"""Whether a face looks as one did earlier in the same video. It compares pictures, and recognises nobody."""

from collections import deque

import numpy as np

from paintrace.video.mesh import MARGIN, FittedFace
from paintrace.video.picture import Picture

_CELLS, _PIXELS_PER_CELL = 24, 4
_MOST_REMEMBERED = 120
_LEAST_CORRELATION = 0.9  # ten people in one studio's light reached 0.84 with each other, and 0.92 with themselves


class Likeness:
    """The latest thumbnails of one face."""

    def __init__(self) -> None:
        self._thumbnails: deque[np.ndarray] = deque(maxlen=_MOST_REMEMBERED)

    def remember(self, picture: Picture, face: FittedFace) -> None:
        self._thumbnails.append(_thumbnail(picture, face))

    def fits(self, picture: Picture, face: FittedFace) -> bool:
        thumbnail = _thumbnail(picture, face)
        return any(thumbnail @ earlier >= _LEAST_CORRELATION for earlier in self._thumbnails)


def _thumbnail(picture: Picture, face: FittedFace) -> np.ndarray:
    """The upright face, with zero mean and unit length, so that a product of two is their correlation."""
    pixels = np.empty((_CELLS * _PIXELS_PER_CELL, _CELLS * _PIXELS_PER_CELL, 3), np.float32)
    picture.cut(face.square._replace(side=face.square.side / MARGIN), pixels)
    cells = pixels.reshape(_CELLS, _PIXELS_PER_CELL, _CELLS, _PIXELS_PER_CELL, 3).mean(axis=(1, 3))
    centred = (cells - cells.mean(axis=(0, 1))).ravel()
    return centred / max(np.linalg.norm(centred), 1e-9)
