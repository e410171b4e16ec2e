"""A mesh of ARKit's size that follows the face model. Only its 68 landmarks sit where ARKit's do."""

from functools import cache

import numpy as np

from paintrace.recordings.layouts import ARKIT1220
from paintrace.simulate.face import HALF_HEIGHT, HALF_WIDTH, neutral_face, on_surface

_LANDMARKS = list(ARKIT1220.face)
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@cache
def neutral_mesh() -> np.ndarray:
    """(1220, 3): a sunflower spiral over the face, which spreads the vertices evenly."""
    turns = np.arange(ARKIT1220.size)
    spiral = np.sqrt((turns + 0.5) / ARKIT1220.size) * np.exp(1j * _GOLDEN_ANGLE * turns)
    mesh = on_surface(np.column_stack([spiral.real * HALF_WIDTH, spiral.imag * HALF_HEIGHT]))
    mesh[_LANDMARKS] = neutral_face()[:68]
    return mesh


@cache
def _skin_weights() -> np.ndarray:
    """(1220, 68): each vertex follows its nearest landmarks, and a landmark's own vertex only that one."""
    distances = np.linalg.norm(neutral_mesh()[:, None] - neutral_face()[:68], axis=2)
    weights = (distances + 1e-9) ** -4
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def mesh_through(points: np.ndarray) -> np.ndarray:
    """The mesh whose landmarks are the (frames, 70, 3) points; (frames, 1220, 3) float32."""
    shifts = (points - neutral_face())[:, :68].astype(np.float32)
    return neutral_mesh().astype(np.float32) + _skin_weights() @ shifts
