"""What a face and a head do during a clip."""

from dataclasses import dataclass

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPES
from paintrace.simulate.face import blend, posed_face
from paintrace.simulate.people import Actor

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
# The mouth's shapes in "ah", "ee", "oo" and "oh". They part the lips by up to 13 mm, as RAVDESS's speakers do.
_VOWELS = np.array(
    [
        blend(jawOpen=0.36, mouthLowerDown=0.3, mouthUpperUp=0.15),
        blend(jawOpen=0.15, mouthStretch=0.3, mouthSmile=0.15, mouthUpperUp=0.25, mouthLowerDown=0.3),
        blend(jawOpen=0.1, mouthPucker=0.5, mouthFunnel=0.3),
        blend(jawOpen=0.28, mouthFunnel=0.5),
    ]
)
BLINK_SECONDS = 0.3
SYLLABLE_SECONDS = 0.25
OTHER_ACTIONS_PER_SECOND = 0.2
STRENGTH_SPREAD = 0.2  # of one person's expression, between clips with the same label
# Where the camera is held for one clip: pitch, yaw and roll, then x, y and z in metres.
ANGLE_SPREAD = np.radians([3, 6, 2.5])
PLACE_SPREAD = np.array([0.01, 0.01, 0.05])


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


def act(person: Actor, pain: float, frames: int, fps: float, rng: np.random.Generator) -> Performance:
    """One clip with one pain expression. `pain` is 0 for none and 1 for the worst, and changes no draw."""
    times = np.arange(frames) / fps
    seconds = frames / fps
    length = max(1, round(frames * rng.uniform(0.25, 0.45)))
    first = int(rng.integers((frames - length) // 8, (frames - length) * 7 // 8 + 1))
    expression = np.minimum(1, 1.5 * _pulses(np.arange(frames), first + (length - 1) / 2, length))[:, 0]
    strength = pain * rng.lognormal(0, STRENGTH_SPREAD)
    weights = (
        person.resting
        + 0.015 * _sway(times, BLENDSHAPES.size, rng)
        + np.outer(strength * expression, person.pain_face)
        + _eye_movements(person, times, seconds, rng)
        + _other_actions(times, seconds, rng)
        + _speech(person, times, seconds, rng)
    ).clip(0, 1)
    angles = person.posture + rng.normal(0, ANGLE_SPREAD) + np.radians(2) * _sway(times, 3, rng)
    shifts = rng.normal(0, PLACE_SPREAD) + 0.006 * _sway(times, 3, rng)
    points = posed_face(person.shape, weights)
    return Performance(fps, weights, points, _rotations(angles), shifts, (first, first + length))


def _eye_movements(person: Actor, times: np.ndarray, seconds: float, rng: np.random.Generator) -> np.ndarray:
    """(times, 52): blinks and gaze."""
    blink_times = rng.uniform(0, seconds, rng.poisson(person.blinks_per_second * seconds))
    blinks = _pulses(times, blink_times, BLINK_SECONDS).sum(axis=1)
    gaze = 0.25 * _sway(times, 1, rng)
    return np.outer(blinks, _BLINK) + np.maximum(gaze, 0) * _LOOK_LEFT + np.maximum(-gaze, 0) * _LOOK_RIGHT


def _other_actions(times: np.ndarray, seconds: float, rng: np.random.Generator) -> np.ndarray:
    """(times, 52): smiles, frowns and the like, which have nothing to do with pain."""
    count = rng.poisson(OTHER_ACTIONS_PER_SECOND * seconds)
    pulses = _pulses(times, rng.uniform(0, seconds, count), rng.uniform(0.6, 2, count))
    return (pulses * rng.uniform(0.3, 1, count)) @ rng.choice(_OTHER_ACTIONS, count)


def _speech(person: Actor, times: np.ndarray, seconds: float, rng: np.random.Generator) -> np.ndarray:
    """(times, 52): remarks of 4 to 12 syllables, each of which runs into the next."""
    weights = np.zeros((len(times), BLENDSHAPES.size))
    for middle in rng.uniform(0, seconds, rng.poisson(person.remarks_per_second * seconds)):
        count = rng.integers(4, 13)
        centres = middle + SYLLABLE_SECONDS * (np.arange(count) - count / 2)
        syllables = _pulses(times, centres, 1.6 * SYLLABLE_SECONDS) * rng.uniform(0.5, 1, count)
        weights = np.maximum(weights, syllables @ rng.choice(_VOWELS, count))
    return weights


def _pulses(times: np.ndarray, centres: np.ndarray | float, widths: np.ndarray | float) -> np.ndarray:
    """(times, centres): smooth rises to 1 that are exactly 0 outside their width."""
    phase = (times[:, None] - centres) / widths
    return np.where(np.abs(phase) < 0.5, np.cos(np.pi * phase) ** 2, 0)


def _sway(times: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """(times, count): slow wandering of unit variance, as a sum of three waves."""
    hertz, phases = rng.uniform(0.05, 0.6, (count, 3)), rng.uniform(0, 1, (count, 3))
    angles = 2 * np.pi * (np.outer(hertz.T, times) + phases.T.reshape(-1, 1))
    waves = np.sin(angles, dtype=np.float32).reshape(3, count, len(times))  # many times faster than in float64
    return waves.sum(axis=0).T / np.sqrt(1.5)


def _rotations(vectors: np.ndarray) -> np.ndarray:
    """(frames, 3, 3) from small rotation vectors, by the Cayley transform."""
    skew = np.cross(np.eye(3), vectors[:, None, :] / 2)
    return np.linalg.solve(np.eye(3) - skew, np.eye(3) + skew)
