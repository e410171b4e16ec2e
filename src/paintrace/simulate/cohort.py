"""A simulated cohort in memory, for tests and notebooks."""

import math
from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS
from paintrace.recordings.recording import Recording
from paintrace.simulate import tracking
from paintrace.simulate.acting import Performance
from paintrace.simulate.design import SUBJECT_SPREAD, Simulation, latent_pain, scores_by_rank

FEATURES = ("2d", "3d", "mesh", "blendshapes")


@dataclass(frozen=True)
class SimulatedCohort:
    """What `simulate_cohort` returns: lists with one item a clip, in order of subject.

    Attributes
    ----------
    subjects, sequences : list of str
        The name of the clip's subject, and its own.
    labels : list of float
        Whole numbers from 0 to 10.
    recordings : list of Recording
        The tracked faces.
    spans : list of (int, int)
        The pain expression's first frame, and the one after its last.
    references : list of bool
        True for a rest clip, whose label is 0.

    Examples
    --------
    >>> cohort = simulate_cohort(subjects=1, sequences=2, frames=30, reference=True)
    >>> cohort.sequences, cohort.references
    (['s01_00', 's01_01', 's01_02'], [True, False, False])
    """

    subjects: list[str]
    sequences: list[str]
    labels: list[float]
    recordings: list[Recording]
    spans: list[tuple[int, int]]
    references: list[bool]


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
    subject_spread: float = SUBJECT_SPREAD,
) -> SimulatedCohort:
    """Simulate people in pain, without writing any file.

    Parameters
    ----------
    subjects, sequences : int
        The number of people, and of clips of each.
    frames : int or (int, int)
        The length of a clip, or the least and greatest. Lengths never depend on labels.
    features : {"2d", "3d", "mesh", "blendshapes"}, default="2d"
        What is tracked: points in pixels or in millimetres, ARKit's mesh in metres, or its 52 blendshapes.
    signal : float, default=1.0
        The strength of the pain expression. At 0 the recordings are the same whatever the labels are.
    seed : int, default=0
        The same seed gives the same cohort.
    landmarks : {66, 68, 70}, default=68
        The number of points for "2d" and "3d". With 70 come confidences.
    fps : float, default=30.0
        Frames a second.
    reference : bool, default=False
        Give each subject one more clip, at rest.
    subject_spread : float, default=1.0
        The standard deviation of the subjects' mean pain, relative to that within a subject.

    Returns
    -------
    cohort : SimulatedCohort
        The clips, with labels that are spread evenly over 0 to 10.

    Raises
    ------
    InputError
        If a setting is out of range.

    Examples
    --------
    >>> cohort = simulate_cohort(subjects=4, sequences=3, frames=60, features="3d")
    >>> len(cohort.recordings), cohort.recordings[0].points.shape
    (12, (60, 68, 3))
    """
    least, most = frames if isinstance(frames, tuple | list) else (frames, frames)
    design = Simulation(subjects=subjects, sequences=sequences, frames=least, signal=signal, seed=seed)
    if features not in FEATURES:
        raise InputError(f"`features` is {features!r}. Use one of {', '.join(FEATURES)}.")
    if landmarks not in (66, 68, 70):
        raise InputError(f"`landmarks` is {landmarks}. Use 66, 68 or 70.")
    if most < least:
        raise InputError(f"`frames` is {frames}. Give the least length first.")
    if not 0 < fps < math.inf:
        raise InputError(f"`fps` is {fps}. Give the frames per second, above 0.")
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
