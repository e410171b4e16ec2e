"""What the page draws in each frame: the face's points, and bars of blendshapes or action units."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, Layout
from paintrace.recordings.recording import Recording
from paintrace.report.outlines import outlines_of

STEPS = 16_000  # that stand for 1 in the page's 16-bit numbers, which so reach from -2 to 2
FACE_RADIUS = 0.95  # where the canvas's edge is 1
NO_REGION = "other"


class FrameSeries(Struct):
    """Values of shape (frames, items, width), where an item is a point or a bar."""

    packed: bytes
    width: int
    regions: list[str]  # of each item
    names: Sequence[str] = ()  # of bars
    lines: Sequence[list[int]] = ()  # through points
    steps: int = STEPS


def face_alone(points: np.ndarray, layout: Layout) -> FrameSeries:
    """Each frame is centred, and all share the scale that fits them into the canvas however they are turned."""
    centred = points - points.mean(axis=1, keepdims=True)
    radius = np.sqrt(np.einsum("fpa,fpa->fp", centred, centred).max())
    return _face(centred, radius / FACE_RADIUS, layout)


def face_in_picture(pixels: np.ndarray, layout: Layout, width: int, height: int) -> FrameSeries:
    """Measured from the picture's centre, so that its longer side reaches from -1 to 1."""
    centre = np.array([width, height], pixels.dtype) / 2
    return _face(pixels[..., :2] - centre, centre.max(), layout)


def _face(points: np.ndarray, edge: float, layout: Layout) -> FrameSeries:
    return FrameSeries(_packed(points, edge), points.shape[2], _regions(layout), lines=outlines_of(layout))


def bars_of(recording: Recording) -> FrameSeries | None:
    """The blendshapes, or the action units of a file that has nothing else."""
    if recording.blendshape_values is not None:
        return FrameSeries(_packed(recording.blendshape_values), 1, _regions(BLENDSHAPES), BLENDSHAPE_NAMES)
    if recording.points is not None:
        return None
    from paintrace.trajectories.action_units import unit_shares

    shares = unit_shares(recording)
    return FrameSeries(_packed(np.column_stack(list(shares.values()))), 1, [NO_REGION] * len(shares), list(shares))


def _regions(layout: Layout) -> list[str]:
    names = {index: name for name, members in layout.regions.items() for index in members}
    return [names.get(index, NO_REGION) for index in range(layout.size)]


def _packed(values: np.ndarray, one: float = 1) -> bytes:
    steps = values * float(STEPS / one)
    np.clip(steps, -2 * STEPS, 2 * STEPS, out=steps)
    return np.rint(steps, out=steps).astype("<i2").tobytes()
