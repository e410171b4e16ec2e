"""How large a face is in the picture and how it is turned, so that users can see a badly placed camera."""

import numpy as np
from msgspec import Struct

from paintrace.recordings.generic_face import GENERIC_FACE
from paintrace.recordings.recording import Recording

_STEADY_POINTS = (
    36,
    45,
    39,
    42,
    27,
    30,
    33,
    48,
    54,
)  # the eyes' outer and inner corners, the nose, the mouth's corners
_MOST_FRAMES = 20


class FaceView(Struct, frozen=True):
    """Medians over a recording. The angles are degrees, and rough, since no face is quite like the generic one."""

    size: float  # between the outer eye corners, in the points' unit
    yaw: float  # positive if the nose points to the picture's right
    pitch: float  # positive if it points up
    roll: float  # positive clockwise


def view_of(recording: Recording) -> FaceView | None:
    """From x and y alone, by the linear camera that best maps a generic face onto each frame. None without points."""
    if recording.points is None:
        return None
    indices = [recording.layout.standard[number] for number in _STEADY_POINTS]
    points = recording.points[:: 1 + len(recording) // _MOST_FRAMES, indices, :2].astype(float)
    generic = np.array([GENERIC_FACE[number] for number in _STEADY_POINTS], float)
    # Where the face's own three axes point in the picture: (frames, 3, 2). The nearest rotation has no stretch.
    axes = np.linalg.pinv(generic - generic.mean(axis=0)) @ points
    left, _, right = np.linalg.svd(axes, full_matrices=False)
    across, down = np.moveaxis(left @ right, 2, 0)
    away = np.cross(across, down)
    angles = (
        np.arcsin(np.clip(away[:, 0], -1, 1)),
        np.arctan2(-away[:, 1], away[:, 2]),
        np.arctan2(down[:, 0], across[:, 0]),
    )
    yaw, pitch, roll = np.degrees(np.median(angles, axis=1)).tolist()
    size = np.median(np.linalg.norm(points[:, 0] - points[:, 1], axis=1))
    return FaceView(float(size), yaw, pitch, roll)
