"""The table that `paintrace actions` writes: a row for each frame of each recording."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from paintrace.datasets import marked_simulated
from paintrace.errors import InputError, raise_problems
from paintrace.files.csv_files import csv_text
from paintrace.files.progress import progress
from paintrace.numerics.threads import thread_map
from paintrace.recordings.readers import read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading
from paintrace.trajectories.actions import action_columns

DECIMALS = 4
FRAMES_AT_ONCE = 10_000  # that are turned into text


class Measured(NamedTuple):
    sample: Sample
    columns: dict[str, np.ndarray]
    notes: list[str]


def action_table(samples: Sequence[Sample], threads: int = 1, **reading: Any) -> tuple[Iterator[str], list[str]]:
    """The CSV's text in pieces, and notes on how the recordings were read. All are read before any text is made."""
    with thread_map(threads) as parallel_map:
        found = parallel_map(partial(_measure, reading=Reading(**reading)), samples)
        results = list(progress(found, "measuring", len(samples)))
    raise_problems([str(result) for result in results if isinstance(result, InputError)])
    return _pieces(results), [note for result in results for note in result.notes]


def _measure(sample: Sample, reading: Reading) -> Measured | InputError:
    try:
        recording = read_sample(sample, "auto", reading, own_rate=True)
    except InputError as error:
        return error
    notes = [f"{sample.sequence}: {note}" for note in recording.notes]
    if not recording.timed:
        notes.append(f"{sample.sequence} has no times. If its frame rate is not {recording.fps:g}, give `--fps`.")
    return Measured(sample, {"time": recording.times} | action_columns(recording), notes)


def _pieces(measured: list[Measured]) -> Iterator[str]:
    names = dict.fromkeys(name for each in measured for name in each.columns)
    header = ["sequence", "subject", *names, "simulated"]
    first_line = csv_text(header, [])
    yield first_line
    for sample, columns, _ in measured:
        shared = {"sequence": sample.sequence, "subject": sample.subject, "simulated": marked_simulated(sample.sources)}
        values = np.column_stack(list(columns.values())).round(DECIMALS)
        for start in range(0, len(values), FRAMES_AT_ONCE):
            frames = values[start : start + FRAMES_AT_ONCE].tolist()
            rows = (shared | dict(zip(columns, frame, strict=True)) for frame in frames)
            yield csv_text(header, rows).removeprefix(first_line)
