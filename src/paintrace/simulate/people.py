"""How people differ: in the shape of the face, in how they show pain, and in their habits."""

from dataclasses import dataclass

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPES
from paintrace.simulate.face import FLIP_X, MILLIMETRE, MIRROR, blend, mirrored, neutral_face

_PAIN_ACTIONS = np.array(
    [
        blend(browDown=0.9),
        blend(eyeSquint=0.8, cheekSquint=0.8),
        blend(noseSneer=0.8),
        blend(mouthUpperUp=0.7),
        blend(eyeBlink=0.6),
        blend(mouthStretch=0.4, jawOpen=0.15),
    ]
)


@dataclass(frozen=True)
class _Part:
    """A part of the face, and its standard deviations between people along x, y and z."""

    points: list[int]
    place: tuple[float, float, float]  # millimetres
    size: tuple[float, float, float]  # as a share of its size
    detail: float  # millimetres, of each point by itself


# Rounded from the spread of ICT-FaceKit's scanned faces. The left eye and brow mirror the right ones.
_CENTRAL_PARTS = (
    _Part([*range(17)], place=(0, 1.4, 2.0), size=(0.04, 0.04, 0.07), detail=0.9),  # jaw
    _Part([*range(27, 36)], place=(0, 1.0, 2.1), size=(0.08, 0.04, 0.12), detail=0.5),  # nose
    _Part([*range(48, 68)], place=(0, 0.9, 1.8), size=(0.05, 0.15, 0.12), detail=0.5),  # mouth
)
_RIGHT_PARTS = (
    _Part([*range(17, 22)], place=(1.2, 1.2, 1.5), size=(0.04, 0.15, 0.11), detail=0.4),  # brow
    _Part([*range(36, 42), 68], place=(1.2, 1.4, 1.4), size=(0.07, 0.16, 0.16), detail=0.4),  # eye
)
SIZE_SPREAD = 0.046
ASYMMETRY = 0.3 * MILLIMETRE
EXPRESSIVENESS_SPREAD = 0.3
POSTURE_SPREAD = np.radians([5, 10, 3])


@dataclass(frozen=True)
class Actor:
    """What stays the same in all of a person's clips."""

    shape: np.ndarray  # (70, 3), the face with every muscle slack
    resting: np.ndarray  # (52,), the weights that the face holds at rest
    pain_face: np.ndarray  # (52,), the weights that the worst pain adds
    blinks_per_second: float
    remarks_per_second: float
    posture: np.ndarray  # (3,), the head's usual pitch, yaw and roll against the camera, in radians


def draw_person(rng: np.random.Generator) -> Actor:
    expressiveness = rng.lognormal(0, EXPRESSIVENESS_SPREAD)
    habits = rng.uniform(0.2, 1.3, len(_PAIN_ACTIONS))
    lopsidedness = rng.normal(1, 0.06, BLENDSHAPES.size)
    return Actor(
        shape=_draw_shape(rng),
        resting=rng.uniform(0.01, 0.12, BLENDSHAPES.size),
        pain_face=expressiveness * lopsidedness * (habits @ _PAIN_ACTIONS),
        blinks_per_second=rng.uniform(0.15, 0.45),
        remarks_per_second=rng.uniform(0, 0.25),
        posture=rng.normal(0, POSTURE_SPREAD),
    )


def _draw_shape(rng: np.random.Generator) -> np.ndarray:
    shape = neutral_face().copy()
    for part in _CENTRAL_PARTS:
        shape[part.points] = _varied(part, rng)
    for part in _RIGHT_PARTS:
        shape[part.points] = _varied(part, rng)
        shape[MIRROR[part.points]] = shape[part.points] * FLIP_X
    symmetric = (shape + mirrored(shape)) / 2
    return (symmetric + rng.normal(0, ASYMMETRY, shape.shape)) * rng.lognormal(0, SIZE_SPREAD)


def _varied(part: _Part, rng: np.random.Generator) -> np.ndarray:
    points = neutral_face()[part.points]
    centre = points.mean(axis=0)
    resized = centre + (points - centre) * rng.lognormal(0, part.size)
    return resized + (rng.normal(0, part.place) + rng.normal(0, part.detail, points.shape)) * MILLIMETRE
