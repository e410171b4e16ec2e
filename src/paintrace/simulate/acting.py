"""People, and what their faces and heads do during a clip."""

from dataclasses import dataclass

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPES
from paintrace.simulate.face import MILLIMETRE, blend, mirrored, neutral_face, posed_face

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
_OTHER_ACTIONS = np.array(
    [
        blend(mouthSmile=0.6, cheekSquint=0.3),
        blend(browInnerUp=0.5, browOuterUp=0.5, eyeWide=0.3),
        blend(jawOpen=0.25, mouthFunnel=0.2),
        blend(mouthPress=0.6, mouthDimple=0.3),
        blend(mouthPucker=0.4),
        blend(browDown=0.25, eyeLookDown=0.5),
    ]
)
_BLINK = blend(eyeBlink=1)
_LOOK_LEFT, _LOOK_RIGHT = blend(eyeLookOutLeft=1, eyeLookInRight=1), blend(eyeLookInLeft=1, eyeLookOutRight=1)
_FEATURES = [range(17), range(17, 27), range(27, 36), [*range(36, 48), 68, 69], range(48, 68)]
BLINK_SECONDS = 0.3
OTHER_ACTIONS_PER_SECOND = 0.2


@dataclass(frozen=True)
class Actor:
    shape: np.ndarray  # (70, 3), the face with every muscle slack
    resting: np.ndarray  # (52,), the weights that the face holds at rest
    pain_face: np.ndarray  # (52,), the weights that the worst pain adds
    blinks_per_second: float
    posture: np.ndarray  # (3,), the head's usual pitch, yaw and roll in radians


@dataclass(frozen=True)
class Performance:
    """The truth behind one recording, before any camera or tracker."""

    fps: float
    weights: np.ndarray  # (frames, 52)
    points: np.ndarray  # (frames, 70, 3), in the head's own axes
    rotations: np.ndarray  # (frames, 3, 3)
    shifts: np.ndarray  # (frames, 3), metres
    span: tuple[int, int]  # the pain expression's first frame, and the one after its last

    def __len__(self) -> int:
        return len(self.weights)


def draw_person(rng: np.random.Generator) -> Actor:
    shape = neutral_face().copy()
    for feature in _FEATURES:
        points = shape[feature]
        centre = points.mean(axis=0)
        moved = centre + rng.normal(0, [0, 1.2, 1.2]) * MILLIMETRE
        shape[feature] = moved + (points - centre) * rng.normal(1, 0.04, 3)
    detail = rng.normal(0, 0.4 * MILLIMETRE, (70, 3))
    shape = (shape + detail + 0.6 * mirrored(detail)) * rng.normal(1, 0.03, 3)
    expressiveness = rng.lognormal(0, 0.2)
    habits = rng.uniform(0.6, 1.2, len(_PAIN_ACTIONS))
    lopsidedness = rng.normal(1, 0.06, BLENDSHAPES.size)
    return Actor(
        shape=shape,
        resting=rng.uniform(0.01, 0.08, BLENDSHAPES.size),
        pain_face=expressiveness * lopsidedness * (habits @ _PAIN_ACTIONS),
        blinks_per_second=rng.uniform(0.15, 0.45),
        posture=rng.normal(0, np.radians([3, 3, 2])),
    )


def act(person: Actor, pain: float, frames: int, fps: float, rng: np.random.Generator) -> Performance:
    """One clip with one pain expression. `pain` is 0 for none and 1 for the worst, and changes no draw."""
    times = np.arange(frames) / fps
    seconds = frames / fps
    length = max(1, round(frames * rng.uniform(0.25, 0.45)))
    first = int(rng.integers((frames - length) // 8, (frames - length) * 7 // 8 + 1))
    expression = np.minimum(1, 1.5 * _pulses(np.arange(frames), first + (length - 1) / 2, length))[:, 0]
    strength = pain * rng.lognormal(0, 0.12)

    blink_times = rng.uniform(0, seconds, rng.poisson(person.blinks_per_second * seconds))
    count = rng.poisson(OTHER_ACTIONS_PER_SECOND * seconds)
    others = _pulses(times, rng.uniform(0, seconds, count), rng.uniform(0.6, 2, count))
    gaze = 0.25 * _sway(times, 1, rng)
    weights = (
        person.resting
        + 0.015 * _sway(times, BLENDSHAPES.size, rng)
        + np.outer(strength * expression, person.pain_face)
        + np.outer(_pulses(times, blink_times, BLINK_SECONDS).sum(axis=1), _BLINK)
        + (others * rng.uniform(0.3, 1, count)) @ rng.choice(_OTHER_ACTIONS, count)
        + np.maximum(gaze, 0) * _LOOK_LEFT
        + np.maximum(-gaze, 0) * _LOOK_RIGHT
    ).clip(0, 1)
    angles = person.posture + np.radians(rng.normal(0, 1.5, 3) + 2 * _sway(times, 3, rng))
    shifts = rng.normal(0, 0.01, 3) + 0.006 * _sway(times, 3, rng)
    points = posed_face(person.shape, weights)
    return Performance(fps, weights, points, _rotations(angles), shifts, (first, first + length))


def _pulses(times: np.ndarray, centres: np.ndarray | float, widths: np.ndarray | float) -> np.ndarray:
    """(times, centres): smooth rises to 1 that are exactly 0 outside their width."""
    phase = (times[:, None] - centres) / widths
    return np.where(np.abs(phase) < 0.5, np.cos(np.pi * phase) ** 2, 0)


def _sway(times: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """(times, count): slow wandering of unit variance, as a sum of three waves."""
    hertz, phases = rng.uniform(0.05, 0.6, (count, 3)), rng.uniform(0, 1, (count, 3))
    return np.sin(2 * np.pi * (times[:, None, None] * hertz + phases)).sum(axis=2) / np.sqrt(1.5)


def _rotations(vectors: np.ndarray) -> np.ndarray:
    """(frames, 3, 3) from small rotation vectors, by the Cayley transform."""
    skew = np.cross(np.eye(3), vectors[:, None, :] / 2)
    return np.linalg.solve(np.eye(3) - skew, np.eye(3) + skew)
