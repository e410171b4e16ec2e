"""Apply a saved model to new recordings."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from msgspec.structs import replace

from paintrace.datasets import marked_simulated
from paintrace.errors import InputError, Problem, raise_problems
from paintrace.evaluation.cohort import TOP, to_study_scale
from paintrace.evaluation.conformal import bounds
from paintrace.evaluation.keys import Row
from paintrace.files.progress import progress
from paintrace.methods.recommended.model import Model, ScoredWindow
from paintrace.methods.recommended.windows import Window
from paintrace.numerics.threads import thread_map
from paintrace.recordings.read import ReadJob, read_outcome
from paintrace.recordings.readers.choice import MISSING_ADVICE
from paintrace.recordings.sample import Sample

NOTICE = "Research software, not a medical device."


def columns_of(model: Model) -> list[str]:
    return [
        *("sequence", "subject", "start", "end", "prediction", "lower", "upper", "unfamiliar", "intercept"),
        *(f"contribution_{part}" for part in model.parts),
        *("strongest_action", "strongest_at", "strongest_percentile", "reasons"),
        *("calibration", "simulated", "notes", "notice"),
    ]


def score_samples(
    model: Model,
    samples: Sequence[Sample],
    references: Collection[str] = (),
    *,
    window: float | None = None,
    threads: int = 1,
    **reading: Any,
) -> list[Row]:
    """Read and score recordings, as `paintrace predict` does. Each gets the same score in any company.

    Parameters
    ----------
    model : Model
        From `load_model`.
    samples : list of Sample
        Where the recordings are, as `paintrace.datasets.list_unlabelled` gives them for a sheet.
    references : collection of str
        The sequences that are references. They are not scored.
    window : float, optional
        Score windows of this many seconds. Without it, only a recording far longer than those in training is cut, into
        windows of their typical length.
    threads : int, default=1
        How many threads to track, read and score on.
    **reading
        Keys of a study's `dataset.reading`, in place of the model's. `fps` is the rate of files without times.

    Returns
    -------
    rows : list of dict
        One for each recording or window, in order, with the columns of `paintrace predict`.

    Raises
    ------
    InputError
        Listing every recording that cannot be scored.

    Examples
    --------
    >>> import tempfile
    >>> import numpy as np
    >>> from paintrace import RecommendedRegressor
    >>> from paintrace.simulate import simulate_cohort
    >>> cohort = simulate_cohort(subjects=4, sequences=3, frames=60)
    >>> model = RecommendedRegressor().fit(cohort.recordings, cohort.labels, groups=cohort.subjects).model_
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     np.save(f"{folder}/new.npy", cohort.recordings[0].points)
    ...     rows = score_samples(model, [Sample("new", "", (f"{folder}/new.npy",))], window=1, fps=30)
    >>> [(row["start"], row["end"]) for row in rows]
    [(0.0, 1.0), (1.0, 2.0)]
    """
    needs_subjects = model.calibration == "reference" or (model.calibration == "subject" and len(samples) > 1)
    if needs_subjects and not all(sample.subject for sample in samples):
        raise InputError(
            f"This model uses `{model.calibration}` calibration, so it needs a sheet with a `subject` column."
        )
    by_subject: dict[str, list[Sample]] = {}
    for sample in samples:
        by_subject.setdefault(sample.sequence if model.calibration == "none" else sample.subject, []).append(sample)
    job = ReadJob([], model.about.features, replace(model.about.reading, **reading), fps=model.about.fps)
    groups = list(by_subject.values())
    rows: dict[str, list[Row]] = {}
    problems: list[str] = []
    with thread_map(threads) as parallel_map:  # each thread holds one subject's recordings at a time
        over_subjects, within_one = (parallel_map, map) if len(groups) >= threads else (map, parallel_map)
        results = over_subjects(lambda own: _score_subject(model, own, references, job, window, within_one), groups)
        for scored, found in progress(results, "scoring", len(groups)):
            rows |= scored
            problems += found
    raise_problems(problems)
    return [row for sample in samples for row in rows.get(sample.sequence, [])]


def _score_subject(
    model: Model,
    own: list[Sample],
    references: Collection[str],
    job: ReadJob,
    window: float | None,
    parallel_map: Callable,
) -> tuple[dict[str, list[Row]], list[str]]:
    """The rows of each of their samples, or else the problems."""
    windows, doubts, problems = {}, {}, []
    for sample in own:
        try:
            windows[sample.sequence], doubts[sample.sequence] = _read(model, sample, job, window)
        except InputError as error:
            problems.append(error.args[0])  # a `Problem` stays one, so that repeats are worded once
    if problems:
        return {}, problems
    try:
        scored = model.score_windows(windows, references, parallel_map)
    except InputError as error:
        return {}, [f"{own[0].subject or own[0].sequence} {error}"]
    rows = {}
    for sample in own:
        name, shared = sample.sequence, _cells_of_sample(model, sample)
        notes = windows[name][0].recording.notes
        rows[name] = [_row(model, shared, each, notes, doubts[name]) for each in scored.get(name, [])]
    return rows, []


def _read(model: Model, sample: Sample, job: ReadJob, window: float | None) -> tuple[list[Window], tuple[str, ...]]:
    """The recording's windows, and the model's doubts about it."""
    outcome, recording = read_outcome(sample, job)
    if recording is None:
        lack = outcome.missing.replace(MISSING_ADVICE, "Give a file that has them, or train a model on such files.")
        raise InputError(outcome.problem or f"The model needs {model.about.form}. {lack}")
    try:
        return model.cut(recording, window, bool(sample.fps or job.reading.fps)), model.doubts_about(recording)
    except InputError as error:
        raise InputError(Problem(outcome.source, str(error))) from None


def _cells_of_sample(model: Model, sample: Sample) -> Row:
    return {
        "sequence": sample.sequence,
        "subject": sample.subject,
        "calibration": model.calibration,
        "simulated": model.about.simulated or marked_simulated(sample.sources),
        "notice": NOTICE,
    }


def _row(model: Model, shared: Row, scored: ScoredWindow, notes: tuple[str, ...], doubts: tuple[str, ...]) -> Row:
    scale, score = model.about.scale, scored.score
    unit = (scale[1] - scale[0]) / TOP
    lower, upper = bounds(score.prediction, score.half_width, scale)
    cells: Row = {
        **shared,
        "start": round(scored.start, 3),
        "end": round(scored.end, 3),
        "prediction": float(to_study_scale(score.prediction, scale)),
        "lower": float(lower),
        "upper": float(upper),
        "unfamiliar": score.unfamiliar or bool(doubts),
        "intercept": scale[0] + model.intercept * unit,
        "reasons": " ".join(map(str, score.reasons)),
        "notes": " ".join([*doubts, *score.notes, *notes]),
    }
    for part, contribution in zip(model.parts, score.contributions, strict=True):
        cells[f"contribution_{part}"] = float(contribution * unit)
    if score.reasons:
        action, _, time, percentile = score.reasons[0]
        cells |= {"strongest_action": action, "strongest_at": round(time, 3), "strongest_percentile": percentile}
    return {column: cells.get(column) for column in columns_of(model)}
