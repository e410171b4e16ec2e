"""Time each step of the Gram method on the study's own data, as in Szczapa et al.'s Table 5."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from paintrace.evaluation.cohort import cohort_and_labels, load_roster, to_model_scale
from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike
from paintrace.kernel.blocks import distances_of, similarities
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SIGMA
from paintrace.trajectories.faces import Face
from paintrace.trajectories.specs import GramSpec
from paintrace.trajectories.subject import load_subject

COLUMNS = (
    "sampling",
    "smoothed_trajectories",
    "plain_trajectories",
    "kernels",
    "svr_training",
    "prediction",
    "threads",
    "simulated",
)


def write_timings(cohort: PathLike, trajectories: Sequence[PathLike], timings: PathLike, threads: int = 1) -> None:
    """Seconds for all regions and recordings. The SVRs leave the first subject out, and predict them."""
    from paintrace.kernel import log_gak
    from paintrace.numerics.svr import fit_svr, padded

    roster = load_roster(cohort)
    members, labels = cohort_and_labels(roster)
    people = [person for path in trajectories if (person := load_subject(path))]
    by_name, layout = (
        {name: face for person in people for name, face in person.faces.items()},
        people[0].layout,
    )
    tested = members.subjects == members.subjects[0]
    training = np.where(tested, np.nan, to_model_scale(labels, roster.scale))

    def kernel(sequences: list[np.ndarray]) -> np.ndarray:
        logs = log_gak(sequences, sigmas=PAPER_SIGMA, threads=threads)[0]
        return padded(similarities(distances_of(logs)))

    def measure(faces: list[Face], step: int) -> list[float]:
        def channels(smoothing: float | None) -> list:
            spec = GramSpec(features="", channels=tuple(layout.regions), sigmas=(), step=step, smoothing=smoothing)
            return list(spec.channels_of_faces(faces, layout))

        seconds: list[float] = []
        smoothed = _timed(seconds, lambda: channels(PAPER_LAMBDA))
        _timed(seconds, lambda: channels(None))
        kernels = _timed(seconds, lambda: [kernel(channel.sequences) for channel in smoothed])
        fits = _timed(seconds, lambda: [fit_svr(each, training, [10.0], 0.1) for each in kernels])
        _timed(
            seconds,
            lambda: [
                k[tested, : len(k)] @ fit.weights[0] + fit.biases[0] for k, fit in zip(kernels, fits, strict=True)
            ],
        )
        return seconds

    faces = [by_name[name] for name in members.sequences]
    measure([Face(face.points[:3], np.zeros(3)) for face in faces], 1)  # loads the compiled code
    rows = [
        dict(zip(COLUMNS, [1 / step, *measure(faces, step), threads, roster.simulated], strict=True))
        for step in (4, 2, 1)
    ]
    write_csv(timings, COLUMNS, rows)


def _timed(seconds: list[float], work: Callable[[], Any]) -> Any:
    start = perf_counter()
    result = work()
    seconds.append(perf_counter() - start)
    return result
