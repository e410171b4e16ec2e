"""Score faces with a trained model. Each gets the same score, to the last bit, in any batch."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paintrace.methods.recommended.components import Rows, vectors_of
from paintrace.methods.recommended.fusion import by_region
from paintrace.methods.recommended.model import About, Model
from paintrace.trajectories.calibration import calibrated_summaries
from paintrace.trajectories.subject import SubjectFaces


class Clip(NamedTuple):
    """All that the model needs of one recording. Its size does not grow with the recording's length."""

    regions: list[np.ndarray]  # each (frames, features)
    vectors: list[np.ndarray]  # each (1, features)


class Score(NamedTuple):
    prediction: float  # unclipped
    contributions: np.ndarray  # by region
    unfamiliar: bool


def clips_of(about: About, person: SubjectFaces, references: Collection[str] = ()) -> dict[str, Clip]:
    """Each of the person's faces but the references, calibrated as the model's were."""
    channels = list(replace(about.spec, references=tuple(references)).channels_of([person]))
    summaries = calibrated_summaries(person, about.spec.calibration, references, logarithms=True)
    clips = {}
    for i, (name, face) in enumerate(person.faces.items()):
        if name not in references:
            lengths = np.array([len(face.points)]) if about.use_length else None
            vectors = vectors_of(summaries[name][None], person.layout, lengths)
            clips[name] = Clip([channel.sequences[i] for channel in channels], vectors)
    return clips


def score_clips(model: Model, clips: Sequence[Clip], parallel_map: Callable = map) -> Iterator[Score]:
    distances = [_distances(model, clips, region, parallel_map) for region in range(len(model.prototypes))]
    vectors = [np.vstack(each) for each in zip(*(clip.vectors for clip in clips), strict=True)]
    rows, fusion = Rows(lambda region, _: distances[region], vectors), model.fusion
    for i in range(len(clips)):  # one at a time, since a matrix product's rounding depends on its shape
        outputs = model.components.outputs(rows, np.array([i]))
        parts = by_region(fusion.contributions(outputs), len(distances))[0]
        yield Score(fusion.predict(outputs).item(), parts, fusion.is_unfamiliar(outputs).item())


def _distances(model: Model, clips: Sequence[Clip], region: int, parallel_map: Callable) -> np.ndarray:
    """Δ, shaped (clips, prototypes)."""
    from paintrace.kernel.apart import log_gak_apart

    sequences = np.array([clip.regions[region] for clip in clips])
    logs, own = log_gak_apart(sequences, model.prototypes[region], model.components.sigmas[region], parallel_map)
    return own[:, None] / 2 + model.self_logs[region] / 2 - logs
