"""Faces turned to the front and brought to one size, so that what is left is the face's own movement.

The head's pose comes from *anchors*: points that expressions hardly move. A 2D point has no depth, so it borrows that
of a generic face. Points are named by their standard (iBUG) numbers.
"""

from typing import NamedTuple

import numpy as np

from paintrace.recordings.generic_face import GENERIC_FACE
from paintrace.recordings.layouts import Layout

ANCHORS = (0, 1, 15, 16, 27, 28, 29, 30, 36, 39, 42, 45)  # beside the ears, the ridge of the nose, the eyes' corners
LONGEST_STEP = 0.5  # radians, or the log of a size: on points that are no face, a longer one would be wild
LEAST_FORESHORTENING = 0.3  # a face turned further than about 70° is not stretched any more
SHAPE_FRAMES = 50  # that a recording's own shape is estimated from
_CROSS_PRODUCT = np.cross(np.eye(3), np.eye(3)[:, None]).reshape(3, 9)  # from a vector v to the matrix of v × ·


class Frontal(NamedTuple):
    points: np.ndarray  # (frames, points, 2), in the generic face's millimetres, from the anchors' centre
    rotations: np.ndarray  # (frames, 3, 3), from the face's axes to the camera's


def frontal(points: np.ndarray, layout: Layout) -> Frontal:
    """Turn each frame of (frames, points, 2 or 3) to the front."""
    anchors = [layout.standard[number] for number in ANCHORS]
    seen = points - points[:, anchors].mean(axis=1, keepdims=True, dtype=float)
    some = seen[:: 1 + len(seen) // SHAPE_FRAMES]
    generic = _generic_shape(some.mean(axis=0), layout)
    generic -= generic[anchors].mean(axis=0)
    if np.linalg.det(some.mT @ generic[:, : seen.shape[2]]).sum() < 0:
        seen[..., 0] *= -1  # a mirror image that kept the points' numbers; `some` is a view of it
    # The person's own shape fits better than the generic one, so that a turn of the head is less often misread.
    own = generic.copy()
    own[:, : seen.shape[2]] = _turned(some, generic, anchors)[0].mean(axis=0)
    turned, rotations = _turned(seen, own, anchors)
    return Frontal(turned[..., :2], rotations)


def _generic_shape(face: np.ndarray, layout: Layout) -> np.ndarray:
    """(points, 3). A point that the generic face lacks, such as a pupil, takes the place of the nearest in `face`."""
    known = [layout.standard[number] for number in GENERIC_FACE]
    shape, others = np.empty((layout.size, 3)), sorted(set(range(layout.size)).difference(known))
    shape[known] = list(GENERIC_FACE.values())
    shape[others] = shape[known][np.linalg.norm(face[others, None] - face[known], axis=2).argmin(axis=1)]
    return shape


def _turned(seen: np.ndarray, shape: np.ndarray, anchors: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The points in the axes and size of `shape`, and the rotations that show them as seen."""
    if seen.shape[2] == 3:
        rotations, sizes = _pose_in_3d(seen[:, anchors], shape[anchors])
        return seen @ (rotations / sizes[:, None, None]), rotations
    rotations, sizes = _pose_in_2d(seen[:, anchors], shape[anchors])
    # seen / size = R[:2, :2] · (x, y) + R[:2, 2] · z, solved for x and y. The 2 × 2 block's determinant is R[2, 2].
    determinants = np.maximum(rotations[:, 2:, 2:], LEAST_FORESHORTENING)
    inverses = rotations[:, 1::-1, 1::-1] * [[1, -1], [-1, 1]] / determinants  # transposed, as points are rows
    return seen @ (inverses / sizes[:, None, None]) - shape[:, 2:] @ (rotations[:, None, :2, 2] @ inverses), rotations


def _pose_in_3d(seen: np.ndarray, shape: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rotations and sizes under which `shape` best matches each frame (Kabsch)."""
    left, values, right = np.linalg.svd(seen.mT @ shape)
    reflects = np.linalg.det(left @ right) < 0
    left[reflects, :, 2] *= -1
    values[reflects, 2] *= -1
    return left @ right, _positive(values.sum(axis=1) / _positive(np.sum(shape**2)))


def _pose_in_2d(seen: np.ndarray, shape: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rotations and sizes under which `shape`, seen from afar, best matches each frame.

    The best linear camera is nearly that, but it may also stretch the face. One Gauss-Newton step mends the rest.
    """
    rotations, sizes = _nearest_rigid(seen.mT @ np.linalg.pinv(shape).T)
    x, y, z = np.moveaxis(rotations @ shape.T, 1, 0)
    zero = np.zeros_like(x)
    # How the image's x and y change with a turn about each of the camera's axes, and with the log of the size.
    slopes = np.stack([zero, -z, z, zero, -y, x, x, y], axis=1).reshape(len(seen), 4, -1)
    misses = (seen.mT / sizes[:, None, None] - np.stack([x, y], axis=1)).reshape(len(seen), -1, 1)
    step = np.linalg.solve(slopes @ slopes.mT + np.eye(4), slopes @ misses)[..., 0].clip(-LONGEST_STEP, LONGEST_STEP)
    return _rotations(step[:, :3]) @ rotations, sizes * np.exp(step[:, 3])


def _nearest_rigid(cameras: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rotation and size nearest to each (2, 3) camera: its polar decomposition, in closed form."""
    first, second = cameras[:, 0], cameras[:, 1]
    normal = np.cross(first, second)
    normal /= _positive(np.linalg.norm(normal, axis=1))[:, None]
    # In the rows' own plane, the second row turned back by a right angle should equal the first. Their mean does best.
    across = (first + np.cross(second, normal)) / 2
    sizes = _positive(np.linalg.norm(across, axis=1))
    across /= sizes[:, None]
    return np.stack([across, np.cross(normal, across), normal], axis=1), sizes


def _rotations(vectors: np.ndarray) -> np.ndarray:
    """Rodrigues' formula, for (frames, 3) rotation vectors."""
    angles = np.linalg.norm(vectors, axis=1)[:, None, None]
    cross = (vectors @ _CROSS_PRODUCT).reshape(-1, 3, 3)
    return np.eye(3) + np.sinc(angles / np.pi) * cross + np.sinc(angles / (2 * np.pi)) ** 2 / 2 * cross @ cross


def _positive(sizes: np.ndarray) -> np.ndarray:
    """A frame whose anchors coincide has no size; any will do for it."""
    return np.where(sizes > 0, sizes, 1)
