"""A clip as Lee et al.'s iPhone app saves it: video information, and face data in ten-second chunks."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.simulate.acting import Performance
from paintrace.simulate.mesh import neutral_mesh
from paintrace.simulate.tracking import Camera, track_blendshapes, track_mesh

CHUNK_SECONDS = 10
TRIANGLES = 2304
FACE_FRAME_BYTES = 58_500
# The app writes browDownLeft as browDown_L, but keeps the four names that are directions and not sides.
_DIRECTIONS = ("jawLeft", "jawRight", "mouthLeft", "mouthRight")
_LOCATIONS = [
    name if name in _DIRECTIONS else name.replace("Left", "_L").replace("Right", "_R") for name in BLENDSHAPE_NAMES
]


def video_information(header: dict[str, Any], timestamps: np.ndarray, fps: float) -> bytes:
    times = {"duration": round(len(timestamps) / fps, 3), "timestamp": float(timestamps[0])}
    return msgspec.json.encode(header | times | {"frameTimestamps": timestamps.tolist()})


def face_chunks(
    header: dict[str, Any], timestamps: np.ndarray, clip: Performance, camera: Camera, rng: np.random.Generator
) -> Iterator[bytes]:
    """msgspec writes the buffers as Base64."""
    vertices = np.pad(track_mesh(clip, rng), [(0, 0), (0, 0), (0, 1)]).astype("<f4")  # simd_float3
    blendshapes = track_blendshapes(clip, rng).astype("<f4")
    transforms = np.tile(np.eye(4), (len(clip), 1, 1))  # the inner lists are columns
    transforms[:, :3, :3] = clip.rotations.mT
    transforms[:, 3, :3] = clip.shifts - [0, 0, camera.distance]
    frames = [
        {
            "timestamp": float(timestamps[frame]),
            "transform": transforms[frame].round(6).tolist(),
            "blendShapes": blendshapes[frame].tobytes(),
            "vertices": vertices[frame].tobytes(),
            **_constants(),
        }
        for frame in range(len(clip))
    ]
    size = round(CHUNK_SECONDS * clip.fps)
    for first in range(0, len(frames), size):
        yield msgspec.json.encode(header | {"blendShapeLocations": _LOCATIONS, "data": frames[first : first + size]})


@cache
def _constants() -> dict[str, Any]:
    """What the app repeats in every frame."""
    from scipy.spatial import Delaunay

    flat = neutral_mesh()[:, :2]

    def moved(x: float, y: float, z: float) -> list[list[float]]:
        return [*np.eye(4)[:3].tolist(), [x, y, z, 1]]

    return {
        "cameraTransform": moved(0, 0, 0),
        "leftEyeTransform": moved(0.032, 0.0265, 0.025),
        "rightEyeTransform": moved(-0.032, 0.0265, 0.025),
        "lookAtPoint": [0, 0, 0.5],
        "textureCoordinates": ((flat - flat.min(axis=0)) / np.ptp(flat, axis=0)).astype("<f4").tobytes(),
        "triangleIndices": Delaunay(flat).simplices[:TRIANGLES].astype("<i2").tobytes(),
    }
