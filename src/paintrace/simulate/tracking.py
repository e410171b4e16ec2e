"""What cameras and trackers make of a clip, noise included."""

from dataclasses import dataclass

import numpy as np

from paintrace.simulate.acting import Performance
from paintrace.simulate.face import MILLIMETRE
from paintrace.simulate.mesh import mesh_through

# From the head's axes (y up, z out of the face) to the camera's (y down, z away from it).
TO_CAMERA = np.array([1, -1, -1], dtype=np.float32)
LANDMARK_NOISE = 0.35 * MILLIMETRE
MESH_NOISE = 0.1 * MILLIMETRE
BLENDSHAPE_NOISE = 0.008


@dataclass(frozen=True)
class Camera:
    width: int
    height: int
    focal_length: float  # pixels
    distance: float  # metres to the head


WEBCAM = Camera(640, 480, 800, 0.6)


def track_3d(clip: Performance, camera: Camera, rng: np.random.Generator) -> np.ndarray:
    """(frames, 70, 3) in the camera's axes, in millimetres."""
    rotations = np.ascontiguousarray(clip.rotations.mT * TO_CAMERA)
    places = clip.shifts * TO_CAMERA + [0, 0, camera.distance]
    noise = rng.normal(0, LANDMARK_NOISE, clip.points.shape)
    return (clip.points @ rotations + places[:, None] + noise) / MILLIMETRE


def track_2d(clip: Performance, camera: Camera, rng: np.random.Generator) -> np.ndarray:
    """(frames, 70, 2) in pixels."""
    x, y, z = np.moveaxis(track_3d(clip, camera, rng), 2, 0)
    zoom = camera.focal_length / z
    return np.dstack([camera.width / 2 + zoom * x, camera.height / 2 + zoom * y])


def track_confidences(clip: Performance, rng: np.random.Generator) -> np.ndarray:
    """(frames, 70), lower along the jaw, which has no sharp features."""
    return np.where(np.arange(70) < 17, 0.7, 0.85) + rng.uniform(-0.08, 0.08, (len(clip), 70))


def track_mesh(clip: Performance, rng: np.random.Generator) -> np.ndarray:
    """(frames, 1220, 3) float32 metres in the head's own axes, as ARKit gives it."""
    return mesh_through(clip.points + rng.normal(0, MESH_NOISE, clip.points.shape))


def track_blendshapes(clip: Performance, rng: np.random.Generator) -> np.ndarray:
    return (clip.weights + rng.normal(0, BLENDSHAPE_NOISE, clip.weights.shape)).clip(0, 1)
