"""A recording at unit size, and the frames of its Gram trajectory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording
from paintrace.trajectories.action_units import every_unit

# A blendshape's whole range then moves the face about as far as it moves unit-size landmarks.
BLENDSHAPE_SCALE = 0.1
LEAST_FRAMES = 5  # of a trajectory; a cubic smoothing spline needs them


class Face(NamedTuple):
    points: np.ndarray  # (frames, points, d), where blendshapes have d = 1
    stretches: np.ndarray  # (frames,), as in Recording


def centred(points: np.ndarray) -> np.ndarray:
    """Each frame of (frames, points, d) less its centroid. Blendshapes have no position to remove."""
    return points if points.shape[2] == 1 else points - points.mean(axis=1, keepdims=True)


def unit_size(points: np.ndarray) -> np.ndarray:
    """Centre each frame, and divide all by the median of their Frobenius norms."""
    if points.shape[2] == 1:
        return points * BLENDSHAPE_SCALE
    points = centred(points)
    size = np.median(np.linalg.norm(points, axis=(1, 2)))
    if not size > 0:
        raise InputError("In most frames all points coincide or are not numbers, so there is no face.")
    return points / size


def face_of(recording: Recording, indices: Sequence[int]) -> Face:
    values = recording.blendshape_values if recording.points is None else recording.points
    if values is None:
        values = every_unit(recording)
    points = unit_size(np.atleast_3d(values).take(indices, axis=1).astype(np.float64))
    return Face(points.astype(np.float32), recording.stretches.astype(np.int32))


def mirrored(face: Face, layout: Layout) -> Face:
    """Negate x and swap left and right. Without the swap, the Gram matrix would not change."""
    if len(layout.mirror) < layout.size:
        raise InputError(
            f"Mirror partners in {layout.name} data are known for its 68 standard points only. Keep `regions` "
            "to those, or set `gram_gak.augment_from: none`."
        )
    points = face.points[:, [layout.mirror[i] for i in range(layout.size)]]
    if points.shape[2] > 1:
        points[..., 0] *= -1
    return Face(points, face.stretches)


def has_velocity(stretches: np.ndarray, step: int) -> np.ndarray:
    """For each kept frame but the last, whether the next follows it with no tracking gap between."""
    return np.diff(stretches[::step]) == 0


def gram_frames(face: Face, members: Sequence[int], step: int) -> np.ndarray:
    """(frames, 2 · members, d): a region's centred positions Z_i over its velocities Z_{i+1} − Z_i."""
    positions = centred(face.points[::step, members].astype(np.float64))
    frames = np.concatenate([positions[:-1], np.diff(positions, axis=0)], axis=1)
    return frames[has_velocity(face.stretches, step)]
