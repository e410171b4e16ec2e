"""One feature vector a frame (Lee et al., §4.1.1)."""

import numpy as np

from paintrace.recordings.layouts import ARKIT1220
from paintrace.recordings.recording import Recording
from paintrace.trajectories.action_units import every_unit


def frame_features(recording: Recording) -> np.ndarray:
    """(frames, features) in float32, from the points if there are any, else the blendshapes, else the action units.

    2D points are scaled to each frame's bounding box and followed by their confidences, if any.
    3D points are centred frame by frame, except ARKit's mesh, which is already relative to the head.
    """
    points = recording.points
    if points is None:
        features = every_unit(recording) if recording.blendshape_values is None else recording.blendshape_values
    elif points.shape[2] == 2:
        features = _in_bounding_box(points).reshape(len(points), -1)
        if recording.confidences is not None:
            features = np.hstack([features, recording.confidences])
    else:
        if recording.layout is not ARKIT1220:
            points = points - points.mean(axis=1, keepdims=True, dtype=np.float64)
        features = points.reshape(len(points), -1)
    return np.ascontiguousarray(features, dtype=np.float32)


def frame_megabytes(features: str) -> float:
    """Roughly what one frame's features take: those of ARKit's mesh, or of 70 points with their confidences."""
    points = ARKIT1220.size if features == "mesh" else 70
    return 4e-6 * 3 * points


def _in_bounding_box(points: np.ndarray) -> np.ndarray:
    """(p − min) / (max − min) for each frame and axis; 0 along an axis without extent."""
    from_corner = points - points.min(axis=1, keepdims=True)
    extent = from_corner.max(axis=1, keepdims=True)
    return from_corner / np.where(extent > 0, extent, 1)
