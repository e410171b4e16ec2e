"""Apply a saved model to new recordings."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from paintrace.datasets import marked_simulated
from paintrace.errors import InputError, raise_problems
from paintrace.evaluation.cohort import TOP, to_study_scale
from paintrace.evaluation.conformal import bounds
from paintrace.files.progress import progress
from paintrace.methods.recommended.components import CLIP_LENGTH
from paintrace.methods.recommended.model import About, Model
from paintrace.methods.recommended.scoring import Clip, Score, clips_of, score_clips
from paintrace.numerics.threads import thread_map
from paintrace.recordings.check import too_short
from paintrace.recordings.layouts import LAYOUTS
from paintrace.recordings.read import ReadJob, form_of, on_points_of, read_outcome
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample
from paintrace.study.data import Features
from paintrace.trajectories.subject import subject_faces_of

NOTICE = "Research software, not a medical device."
BATCH = 128  # recordings that are scored in one go
_FEATURES: dict[int, Features] = {1: "blendshapes", 2: "2d", 3: "3d"}


class _Prepared(NamedTuple):
    sample: Sample
    clip: Clip
    notes: tuple[str, ...]


def columns_of(about: About) -> list[str]:
    parts = [*about.spec.channels, *[CLIP_LENGTH] * about.use_length]
    first = ["sequence", "subject", "prediction", "lower", "upper", "unfamiliar", "intercept"]
    return [*first, *(f"contribution_{part}" for part in parts), "calibration", "simulated", "notes", "notice"]


def score_samples(
    model: Model, samples: Sequence[Sample], references: Collection[str] = (), *, threads: int = 1, **reading: Any
) -> list[dict[str, Any]]:
    """A row of `columns_of` for each sample but the references. `reading` overrides the model's reading keys."""
    job = ReadJob([], _FEATURES[model.about.dimensions], replace(model.about.reading, **reading))
    prepared = _prepared(samples, references, job, model.about)
    rows: dict[str, dict[str, Any]] = {}
    with thread_map(threads) as parallel_map:
        while batch := list(islice(prepared, BATCH)):
            scores = score_clips(model, [each.clip for each in batch], parallel_map)
            rows |= {each.sample.sequence: _row(model, each, score) for each, score in zip(batch, scores, strict=True)}
    return [rows[sample.sequence] for sample in samples if sample.sequence not in references]


def _prepared(
    samples: Sequence[Sample], references: Collection[str], job: ReadJob, about: About
) -> Iterator[_Prepared]:
    """One person's recordings are in memory at a time. After a problem, the rest are only read, to list all."""
    calibration = about.spec.calibration
    if calibration != "none" and not all(sample.subject for sample in samples):
        raise InputError(f"This model uses `{calibration}` calibration, so it needs a sheet with a `subject` column.")
    key = (lambda sample: sample.sequence) if calibration == "none" else (lambda sample: sample.subject)
    people = [list(group) for _, group in groupby(sorted(samples, key=key), key)]
    problems: list[str] = []
    for own in progress(people, "scoring"):
        recordings, found = _read(own, job, about)
        problems += found or _calibration_problems(own, references, calibration)
        if not problems:
            clips = clips_of(about, subject_faces_of(recordings, about.regions), references)
            yield from (
                _Prepared(s, clips[s.sequence], recordings[s.sequence].notes) for s in own if s.sequence in clips
            )
    raise_problems(problems)


def _calibration_problems(own: list[Sample], references: Collection[str], calibration: str) -> Iterator[str]:
    if calibration == "reference" and not any(sample.sequence in references for sample in own):
        yield f"{own[0].subject} has no reference recording. Mark one with `yes` in the `reference` column."
    if calibration == "subject" and len(own) == 1:
        yield f"{own[0].subject} has one recording, which `subject` calibration would compare with itself. Add more."


def _read(samples: list[Sample], job: ReadJob, about: About) -> tuple[dict[str, Recording], list[str]]:
    recordings, problems, layout = {}, [], LAYOUTS[about.layout]
    wanted = layout.name + (f" {about.dimensions}D" if about.dimensions > 1 else "")
    for sample in samples:
        outcome, recording = read_outcome(sample, job)
        if recording is None:
            problems.append(outcome.problem or f"The model needs {wanted}. {outcome.missing}")
        elif too_short(outcome, [1]):
            problems.append(f"{outcome.source} is too short, with {outcome.frames} usable frames. Leave it out.")
        elif recording.layout is layout:
            recordings[sample.sequence] = recording
        elif len(layout.standard) == layout.size and layout.standard.keys() <= recording.layout.standard.keys():
            recordings[sample.sequence] = on_points_of(layout, recording)
        else:
            problems.append(
                f"{outcome.source} has the layout {form_of(recording)}, which lacks points of the model's {wanted}. "
                "Track it with the model's tracker, or train a model on this layout."
            )
    return recordings, problems


def _row(model: Model, prepared: _Prepared, score: Score) -> dict[str, Any]:
    about, sample = model.about, prepared.sample
    unit = (about.scale[1] - about.scale[0]) / TOP
    estimates = to_study_scale(score.prediction, about.scale), *bounds(score.prediction, about.half_width, about.scale)
    intercept = about.scale[0] + float(model.fusion.intercept) * unit
    cells = [sample.sequence, sample.subject, *map(float, estimates), score.unfamiliar, intercept]
    cells += [
        *(score.contributions * unit).tolist(),
        about.spec.calibration,
        about.simulated or marked_simulated(sample.sources),
        " ".join(prepared.notes),
        NOTICE,
    ]
    return dict(zip(columns_of(about), cells, strict=True))
