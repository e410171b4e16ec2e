"""Simulated wards of scanned faces, from ICT-FaceKit's 68 landmarks: `neutral`, `identities`, `expressions`, `names`.

Patients differ in face, mean pain, expressiveness, the actions that they use and the camera's angle. They wince, and
they also talk, smile, blink, raise their brows and move their heads. A clip's *strength* is how hard it winces.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from paintrace import Recording

FPS, SECONDS = 30, 8
PAIN_ACTIONS = {
    **{"browDown": 1.0, "cheekSquint": 0.8, "eyeSquint": 0.8, "eyeBlink": 0.5},
    **{"noseSneer": 0.6, "mouthUpperUp": 0.5, "mouthStretch": 0.3, "jawOpen": 0.15},
}
USUAL_USE = np.array(list(PAIN_ACTIONS.values()))
FACE_PIXELS = 325
CAMERA_DISTANCE = 70  # centimetres


class Habits(NamedTuple):
    """What a whole ward has in common."""

    wince_seconds: tuple[float, float] = (0.8, 2.5)
    most_winces: int = 3  # in a clip
    use_spread: float = 0.5  # between patients, of each action's logarithm
    distraction: float = 1.0  # the size of speech, smiles and raised brows
    head_degrees: float = 4.0
    jitter_pixels: float = 0.7
    lasting: float = 0.0  # the share of a wince's strength that stays on the face between winces


# The easiest to the hardest: long winces on a tense face; brief ones; and briefer, more personal ones amid more noise.
WARDS = {
    "lasting": Habits((2, 5), 3, 0.5, 1.0, 3.0, 0.5, 0.25),
    "brief": Habits(),
    "noisy": Habits((0.6, 1.5), 2, 0.8, 1.5, 7.0, 1.2),
}


class Patient(NamedTuple):
    face: np.ndarray
    mean_pain: float
    expressiveness: float
    use: np.ndarray  # of each of PAIN_ACTIONS
    angles: np.ndarray  # yaw, pitch and roll


class Ward(NamedTuple):
    recordings: list[Recording]
    labels: np.ndarray
    subjects: np.ndarray
    strengths: np.ndarray


def recording_of(points: np.ndarray, fps: float = FPS) -> Recording:
    return Recording(np.arange(len(points)) / fps, fps, np.zeros(len(points), bool), points)


class ScannedFaces:
    def __init__(self, path: Path, seed: int, habits: Habits = WARDS["brief"]) -> None:
        self.model, self.rng, self.habits = dict(np.load(path)), np.random.default_rng(seed), habits

    def expression(self, name: str) -> np.ndarray:
        """Of both sides."""
        return self.model["expressions"][[each.split("_")[0] == name for each in self.model["names"]]].sum(axis=0)

    def patient(self) -> Patient:
        rng = self.rng
        face = self.model["neutral"] + np.tensordot(rng.normal(size=100), self.model["identities"], 1)
        use = USUAL_USE * rng.lognormal(0, self.habits.use_spread, len(USUAL_USE))
        use *= USUAL_USE.sum() / use.sum()
        return Patient(face, rng.normal(4, 1.7), rng.lognormal(0, 0.22), use, rng.normal(0, [12, 6, 4]))

    def filmed(self, faces: np.ndarray, angles: np.ndarray) -> np.ndarray:
        """(frames, 68, 3) faces at these angles, in pixels and in perspective."""
        neutral = self.model["neutral"]
        turned = (faces - neutral.mean(axis=0)) @ Rotation.from_euler("yxz", angles, degrees=True).as_matrix().mT
        pixels = turned[..., :2] * [1, -1] / (1 - turned[..., 2:] / CAMERA_DISTANCE)
        return 500 + pixels * FACE_PIXELS / np.ptp(neutral[:, 0])

    def clip(self, patient: Patient, strength: float, held: bool = False) -> np.ndarray:
        """(frames, 68, 2). A `held` grimace never lets up."""
        rng, habits = self.rng, self.habits
        winces = self._bumps(rng.integers(1, habits.most_winces + 1), habits.wince_seconds, least=0.6, first=1)
        pain = strength * np.maximum(winces, 1 if held else habits.lasting)
        use = patient.use * rng.lognormal(0, 0.15, len(USUAL_USE))
        weights = {name: pain * share for name, share in zip(PAIN_ACTIONS, use, strict=True)}
        talk = habits.distraction * self._bumps(rng.poisson(0.7), (2, 6)) * np.abs(self._wander(0.07))
        smile = habits.distraction * self._bumps(rng.poisson(0.5), (1.5, 4), least=0.3) * 0.7
        raised = habits.distraction * self._bumps(rng.poisson(0.4), (0.6, 2), least=0.3) * 0.5
        others = [("jawOpen", 0.15 * talk), ("mouthUpperUp", 0.1 * talk), ("mouthPucker", 0.2 * np.roll(talk, 3))]
        others += [("mouthSmile", smile), ("cheekSquint", 0.5 * smile)]
        others += [("browInnerUp", raised), ("browOuterUp", raised)]
        others += [("eyeBlink", self._bumps(rng.poisson(2.5), (0.2, 0.4)))]
        others += [(name, 0.03 * np.abs(self._wander(0.6))) for name in PAIN_ACTIONS]
        for name, weight in others:
            weights[name] = weights.get(name, 0) + weight
        expressions = np.array([self.expression(name) for name in weights])
        faces = patient.face + np.tensordot(np.clip(list(weights.values()), 0, 1.1).T, expressions, 1)
        sway = habits.head_degrees * np.column_stack([self._wander(0.8) for _ in range(3)]) * [1, 0.7, 0.4]
        points = self.filmed(faces, patient.angles + rng.normal(0, 3, 3) + sway)
        return points + rng.normal(0, habits.jitter_pixels, points.shape)

    def ward(self, patients: int = 40) -> Ward:
        rng, rows = self.rng, []
        for number in range(patients):
            patient = self.patient()
            for _ in range(rng.integers(1, 7)):
                label = np.clip(np.round(rng.normal(patient.mean_pain, 2)), 0, 10)
                strength = max(patient.expressiveness * label / 10 + rng.normal(0, 0.07), 0)
                rows.append((recording_of(self.clip(patient, strength)), label, f"p{number:03}", strength))
        recordings, *columns = zip(*rows, strict=True)
        return Ward(list(recordings), *map(np.array, columns))

    def _bumps(self, count: int, seconds: tuple[float, float], least: float = 1, first: float = 0) -> np.ndarray:
        """Smooth rises and falls at random times, from `least` to 1 high. The first one reaches at least `first`."""
        times, curve = np.arange(FPS * SECONDS) / FPS, np.zeros(FPS * SECONDS)
        for number in range(count):
            phase = (times - self.rng.uniform(0.5, SECONDS - 0.5)) / self.rng.uniform(*seconds)
            height = self.rng.uniform(least if number else max(least, first), 1)
            curve = np.maximum(curve, height * np.cos(np.pi * np.clip(phase, -0.5, 0.5)) ** 2)
        return curve

    def _wander(self, seconds: float) -> np.ndarray:
        """Smooth noise with a standard deviation of 1."""
        frames = seconds * FPS
        return gaussian_filter1d(self.rng.normal(size=FPS * SECONDS), frames) * np.sqrt(2 * np.sqrt(np.pi) * frames)
