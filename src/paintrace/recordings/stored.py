"""The file of one subject's recordings. Later stages import this, and so start without the readers."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from paintrace.files.storage import PathLike, load_header, open_arrays, save_arrays
from paintrace.recordings.outcome import Outcome, Outcomes
from paintrace.recordings.recording import Recording
from paintrace.study.data import Features

_ARRAYS = ("times", "filled", "points", "confidences", "blendshape_values", "action_unit_values")


class Contents(Struct):
    features: Features
    outcomes: list[Outcome]


def save_recordings(path: PathLike, features: Features, read: Iterable[tuple[Outcome, Recording | None]]) -> None:
    outcomes = []
    arrays: dict[str, np.ndarray] = {}
    for position, (outcome, recording) in enumerate(read):
        outcomes.append(outcome)
        if recording is not None:
            present = [name for name in _ARRAYS if getattr(recording, name) is not None]
            arrays |= {f"{name}_{position}": getattr(recording, name) for name in present}
    save_arrays(path, Contents(features, outcomes), arrays)


def load_recordings(path: PathLike) -> Iterator[tuple[str, Recording]]:
    """Each sequence that was read, with its recording, one at a time."""
    with open_arrays(path, Contents) as (contents, arrays):
        for position, outcome in enumerate(contents.outcomes):
            if not outcome.frames:
                continue
            values = {name: arrays[f"{name}_{position}"] for name in _ARRAYS if f"{name}_{position}" in arrays}
            recording = Recording(
                fps=outcome.fps,
                notes=outcome.notes,
                frames_left_out=outcome.left_out,
                action_unit_names=outcome.action_unit_names,
                tracker=outcome.tracker,
                timed=outcome.timed,
                **values,
            )
            yield outcome.sequence, recording


def load_outcomes(recordings: Sequence[PathLike]) -> Outcomes:
    outcomes: Outcomes = {}
    for path in recordings:
        contents = load_header(path, Contents)
        outcomes.setdefault(contents.features, []).extend(contents.outcomes)
    return outcomes
