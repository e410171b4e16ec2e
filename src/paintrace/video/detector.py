"""Find roughly where faces are, with the face model's BlazeFace network."""

import math
from pathlib import Path

import numpy as np

from paintrace.video.mesh import MARGIN
from paintrace.video.network import TrackerNetwork
from paintrace.video.picture import Picture, Square

_PIXELS = 128
# The network answers once for each anchor: for each cell of a 16 × 16 grid twice, and of an 8 × 8 grid six times.
_GRIDS = ((16, 2), (8, 6))
_TILE_SHARE = 0.4  # of the picture's longer side


class Detector:
    """It finds faces that are roughly upright in a view, and at least about a tenth as wide as it."""

    def __init__(self, face_model: Path) -> None:
        self._network = TrackerNetwork(face_model, "face_detector.tflite")
        self._anchors = np.array(
            [
                ((column + 0.5) * _PIXELS / cells, (row + 0.5) * _PIXELS / cells)
                for cells, repeats in _GRIDS
                for row in range(cells)
                for column in range(cells)
                for _ in range(repeats)
            ]
        )

    def find(self, picture: Picture, view: Square) -> list[Square]:
        """A square around each face in the view, the surest first."""
        self._show(picture, view)
        answers, logits = (output[0] for output in self._network.run())
        hits = np.flatnonzero(logits > 0)
        # An answer begins with four pairs: the centre, the width and height, and the two eyes.
        pairs, anchors = answers[hits, :8].reshape(-1, 4, 2), self._anchors[hits]
        centres, sides, eye_lines = pairs[:, 0] + anchors, pairs[:, 1].max(axis=1), pairs[:, 3] - pairs[:, 2]
        weights = 1 / (1 + np.exp(-logits[hits, 0]))

        squares = []
        left = sides > 0
        while left.any():  # many anchors see each face; those near the surest are averaged
            surest = np.flatnonzero(left)[weights[left].argmax()]
            same = left & (np.linalg.norm(centres - centres[surest], axis=1) < sides[surest] / 2)
            left &= ~same
            shares = weights[same] / weights[same].sum()
            x, y, _ = view.mapping(_PIXELS) @ (*(shares @ centres[same]), 1)
            across, down = shares @ eye_lines[same]
            side = MARGIN * float(shares @ sides[same]) * view.side / _PIXELS
            squares.append(Square(x, y, side, view.angle + math.atan2(down, across)))
        return squares

    def _show(self, picture: Picture, view: Square) -> None:
        """The network takes colours from -1 to 1, and black beyond the picture."""
        pixels = self._network.input
        picture.cut(view, pixels)
        pixels[~picture.covers(view, _PIXELS)] = 0
        pixels *= 2
        pixels -= 1


def whole(picture: Picture, quarter_turns: int = 0) -> Square:
    return Square(
        picture.width / 2, picture.height / 2, max(picture.width, picture.height), quarter_turns * math.pi / 2
    )


def tiles(picture: Picture) -> list[Square]:
    """Views that overlap by half, in which small faces are large enough."""
    side = _TILE_SHARE * max(picture.width, picture.height)

    def centres(length: int) -> list[float]:
        if length <= side:
            return [length / 2]
        return np.linspace(side / 2, length - side / 2, math.ceil(2 * length / side - 1)).tolist()

    return [Square(x, y, side) for y in centres(picture.height) for x in centres(picture.width)]
