"""Time each step of the Gram method on the study's own data, as in Szczapa et al.'s Table 5."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

import numpy as np

from paintrace.evaluation.cohort import cohort_and_labels, load_roster, to_model_scale
from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike
from paintrace.methods.gram.channels import compare
from paintrace.methods.gram.fit import fit_svrs, kernels_of
from paintrace.methods.gram.late_fusion import fuse
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SIGMA
from paintrace.recordings.layouts import Layout
from paintrace.trajectories.faces import Face
from paintrace.trajectories.specs import Channel, GramSpec
from paintrace.trajectories.subject import load_subject

STEPS = ("smoothed_trajectories", "plain_trajectories", "kernels", "svr_training", "prediction")
COLUMNS = ("sampling", *STEPS, "threads", "simulated")
C, EPSILON = 10.0, 0.1


def write_timings(cohort: PathLike, trajectories: Sequence[PathLike], timings: PathLike, threads: int = 1) -> None:
    """Seconds for all regions and recordings. The SVRs leave the first subject out, and predict them."""
    roster = load_roster(cohort)
    members, labels = cohort_and_labels(roster)
    subjects = [subject for subject in map(load_subject, trajectories) if subject is not None]
    by_name = {name: face for subject in subjects for name, face in subject.faces.items()}
    faces, layout = [by_name[name] for name in members.sequences], subjects[0].layout
    training = np.where(members.subjects == members.subjects[0], np.nan, to_model_scale(labels, roster.scale))
    _measure([Face(face.points[:3], np.zeros(3)) for face in faces], layout, training, 1, threads)  # loads the code
    rows = [
        _measure(faces, layout, training, step, threads)
        | {"sampling": 1 / step, "threads": threads, "simulated": roster.simulated}
        for step in (4, 2, 1)
    ]
    write_csv(timings, COLUMNS, rows)


def _measure(faces: list[Face], layout: Layout, training: np.ndarray, step: int, threads: int) -> dict[str, float]:
    seconds: dict[str, float] = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        seconds[name] = perf_counter() - start

    def channels(smoothing: float | None) -> list[Channel]:
        spec = GramSpec(features="", channels=tuple(layout.regions), sigmas=(), step=step, smoothing=smoothing)
        return list(spec.channels_of_faces(faces, layout))

    with timed("plain_trajectories"):
        channels(None)
    with timed("smoothed_trajectories"):
        smoothed = channels(PAPER_LAMBDA)
    with timed("kernels"):
        kernels = list(kernels_of(compare(channel, PAPER_SIGMA, threads)[1] for channel in smoothed))
    with timed("svr_training"):
        svrs = fit_svrs(kernels, training, C, EPSILON)
    with timed("prediction"):
        fuse(svrs.outputs(kernel[np.isnan(training), : len(faces)] for kernel in kernels), np.ones(len(kernels)))
    return seconds
