"""A simulated cohort in memory, for tests and notebooks."""

from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS
from paintrace.recordings.recording import Recording
from paintrace.simulate import tracking
from paintrace.simulate.acting import Performance
from paintrace.simulate.design import Simulation, latent_pain, scores_by_rank

FEATURES = ("2d", "3d", "mesh", "blendshapes")


@dataclass(frozen=True)
class SimulatedCohort:
    """Lists with one item a clip, in order of subject."""

    subjects: list[str]
    sequences: list[str]
    labels: list[float]  # whole numbers from 0 to 10
    recordings: list[Recording]
    spans: list[tuple[int, int]]  # the pain expression is in frames [first, last)
    references: list[bool]  # True for a rest clip, whose label is 0


def simulate_cohort(
    *,
    subjects: int,
    sequences: int,
    frames: int | tuple[int, int],
    features: str = "2d",
    signal: float = 1.0,
    seed: int = 0,
    landmarks: int = 68,
    fps: float = 30.0,
    reference: bool = False,
    subject_spread: float = 0.6,
) -> SimulatedCohort:
    """Simulate `sequences` clips of each subject, and with `reference` one more at rest.

    `frames` is a length or a (least, most) range; lengths never depend on labels. `landmarks` is 66, 68 or
    70 (with confidences), for 2d and 3d. `subject_spread` is the deviation of the subjects' mean pain,
    relative to that within a subject.
    """
    least, most = frames if isinstance(frames, tuple | list) else (frames, frames)
    design = Simulation(subjects=subjects, sequences=sequences, frames=least, signal=signal, seed=seed)
    if features not in FEATURES:
        raise InputError(f"`features` is {features!r}. Use one of {', '.join(FEATURES)}.")
    if landmarks not in (66, 68, 70):
        raise InputError(f"`landmarks` is {landmarks}. Use 66, 68 or 70.")
    if most < least:
        raise InputError(f"`frames` is {frames}. Give the least length first.")
    latent = latent_pain(np.repeat(np.arange(subjects), sequences), design.label_stream(), subject_spread)
    labels = scores_by_rank(latent, np.ones(11)).reshape(subjects, sequences)
    lengths = design.layout_stream().integers(least, most + 1, (subjects, sequences + 1))
    cohort = SimulatedCohort([], [], [], [], [], [])
    for subject in range(subjects):
        name = f"s{subject + 1:0{max(2, len(str(subjects)))}}"
        for take in range(0 if reference else 1, sequences + 1):
            label = float(labels[subject, take - 1]) if take else 0.0
            clip, rng = design.film(subject, take, label / 10, lengths[subject, take], fps)
            cohort.subjects.append(name)
            cohort.sequences.append(f"{name}_{take:0{max(2, len(str(sequences)))}}")
            cohort.labels.append(label)
            cohort.recordings.append(_record(clip, features, landmarks, rng))
            cohort.spans.append(clip.span)
            cohort.references.append(take == 0)
    return cohort


def _record(clip: Performance, features: str, landmarks: int, rng: np.random.Generator) -> Recording:
    timing = np.arange(len(clip)) / clip.fps, clip.fps, np.zeros(len(clip), dtype=bool)
    if features == "blendshapes":
        return Recording(*timing, blendshape_values=tracking.track_blendshapes(clip, rng))
    if features == "mesh":
        return Recording(*timing, points=tracking.track_mesh(clip, rng) * tracking.TO_CAMERA)
    track = tracking.track_2d if features == "2d" else tracking.track_3d
    points = track(clip, tracking.WEBCAM, rng).take(list(POINT_LAYOUTS[landmarks].standard), axis=1)
    confidences = tracking.track_confidences(clip, rng) if landmarks == 70 else None
    return Recording(*timing, points=points, confidences=confidences)
