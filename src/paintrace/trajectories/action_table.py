"""The table that `paintrace actions` writes: a row for each frame of each recording."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from paintrace.datasets import marked_simulated
from paintrace.errors import InputError, raise_problems
from paintrace.files.csv_files import csv_text
from paintrace.files.progress import progress
from paintrace.recordings.readers import read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading
from paintrace.trajectories.actions import action_columns

DECIMALS = 4
FRAMES_AT_ONCE = 10_000  # that are turned into text


class Measured(NamedTuple):
    sample: Sample
    columns: dict[str, np.ndarray]


def action_table(samples: Sequence[Sample], **reading: Any) -> tuple[Iterator[str], list[str]]:
    """The CSV's text in pieces, and notes on how the recordings were read. All are read before any text is made."""
    measured, notes, problems = [], [], []
    for sample in progress(samples, "measuring"):
        try:
            recording = read_sample(sample, "auto", Reading(**reading), own_rate=True)
        except InputError as error:
            problems.append(str(error))
            continue
        notes += [f"{sample.sequence}: {note}" for note in recording.notes]
        if not recording.timed:
            notes.append(f"{sample.sequence} has no times. If its frame rate is not {recording.fps:g}, give `--fps`.")
        measured.append(Measured(sample, {"time": recording.times} | action_columns(recording)))
    raise_problems(problems)
    return _pieces(measured), notes


def _pieces(measured: list[Measured]) -> Iterator[str]:
    names = dict.fromkeys(name for each in measured for name in each.columns)
    header = ["sequence", "subject", *names, "simulated"]
    first_line = csv_text(header, [])
    yield first_line
    for sample, columns in measured:
        shared = {"sequence": sample.sequence, "subject": sample.subject, "simulated": marked_simulated(sample.sources)}
        values = np.column_stack(list(columns.values())).round(DECIMALS)
        for start in range(0, len(values), FRAMES_AT_ONCE):
            frames = values[start : start + FRAMES_AT_ONCE].tolist()
            rows = (shared | dict(zip(columns, frame, strict=True)) for frame in frames)
            yield csv_text(header, rows).removeprefix(first_line)
