"""How a stored frame is turned, mirrored and stretched to be shown upright."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from av import VideoFrame


@dataclass(frozen=True)
class Orientation:
    """The upright picture is the stored one with square pixels, then transposed if so, then flipped if so."""

    stored_size: tuple[int, int]  # width and height
    pixel_aspect: float = 1.0
    transposed: bool = False
    flipped_x: bool = False
    flipped_y: bool = False

    @classmethod
    def of(cls, frame: "VideoFrame", pixel_aspect: float) -> "Orientation":
        from av.sidedata.sidedata import SideDataContainer

        size = frame.width, frame.height
        # `frame.rotation` takes a mirror for half a turn, and `frame.side_data` keeps the frame from being freed.
        display = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
        if display is None:
            return cls(size, pixel_aspect)
        # A stored (x, y) is shown at (a x + c y, b x + d y). Other angles count as the nearest quarter turn.
        a, b, _, c, d = np.frombuffer(bytes(display), np.int32)[:5].tolist()
        if abs(b) > abs(a):
            return cls(size, pixel_aspect, transposed=True, flipped_x=c < 0, flipped_y=b < 0)
        return cls(size, pixel_aspect, flipped_x=a < 0, flipped_y=d < 0)

    @property
    def size(self) -> tuple[int, int]:
        """The upright width and height."""
        width, height = max(round(self.stored_size[0] * self.pixel_aspect), 1), self.stored_size[1]
        return (height, width) if self.transposed else (width, height)

    def to_stored(self) -> np.ndarray:
        """The (3, 3) matrix that takes an upright (x, y, 1) to its stored place. Pixels' centres are whole numbers."""
        matrix = np.eye(3)
        if self.flipped_x:
            matrix[0] = -1, 0, self.size[0] - 1
        if self.flipped_y:
            matrix[1] = 0, -1, self.size[1] - 1
        if self.transposed:
            matrix = matrix[[1, 0, 2]]
        return shrinking(self.pixel_aspect, 1) @ matrix

    def upright(self, image: np.ndarray) -> np.ndarray:
        """Turn and mirror an image of shape (rows, columns, colours), without stretching it."""
        if self.transposed:
            image = image.swapaxes(0, 1)
        if self.flipped_x:
            image = image[:, ::-1]
        if self.flipped_y:
            image = image[::-1]
        return np.ascontiguousarray(image)


def shrinking(x_factor: float, y_factor: float) -> np.ndarray:
    """The (3, 3) matrix that takes a place to the same one in a picture that is smaller by these factors."""
    return np.array([[1 / x_factor, 0, 0.5 / x_factor - 0.5], [0, 1 / y_factor, 0.5 / y_factor - 0.5], [0, 0, 1]])
