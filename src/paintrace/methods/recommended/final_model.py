"""Train the recommended model on everyone, with weights and intervals from subjects held out in turn."""

from collections.abc import Sequence
from dataclasses import replace as with_fields

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from paintrace.evaluation.cohort import load_roster, to_model_scale
from paintrace.evaluation.conformal import half_width
from paintrace.evaluation.folds import SavedFits
from paintrace.evaluation.splits import FINAL, Protocol
from paintrace.files.storage import PathLike
from paintrace.methods.base import Encoded, decode_part
from paintrace.methods.data import Data
from paintrace.methods.recommended.fusion import fit_fusion
from paintrace.methods.recommended.method import Recommended
from paintrace.methods.recommended.model import VERSION, About, Model
from paintrace.study.data import Reading
from paintrace.trajectories.regions import CustomRegions


class ModelJob(Struct, frozen=True):
    method: Encoded
    regions: CustomRegions
    reading: Reading


def train_model(
    job: ModelJob,
    cohort: PathLike,
    fits: Sequence[PathLike],
    blocks: Sequence[PathLike],
    trajectories: Sequence[PathLike],
) -> Model:
    from paintrace.kernel.apart import log_gak_apart

    roster, method = load_roster(cohort), decode_part(job.method)
    assert isinstance(method, Recommended)
    experiment, folds = SavedFits(roster, fits).folds(method, Protocol(FINAL))
    fold, ridges = next(folds).fold, method.ridges
    fusion, held_out = fit_fusion(fold.validation[0], fold.labels, fold.subjects)
    data = Data(experiment.cohort, set(roster.references), blocks, trajectories)
    rows, candidates = ridges.inputs(data)
    components = ridges.fit(rows, candidates, to_model_scale(experiment.labels, roster.scale))

    basis = experiment.cohort.sequences[candidates.rows[components.basis]].tolist()
    people = data.people(ridges.features, set(basis))
    position = {name: i for i, name in enumerate(name for person in people for name in person.faces)}
    channels = replace(ridges.spec, references=tuple(roster.references)).channels_of(people)
    prototypes = [np.array(channel.sequences)[[position[name] for name in basis]] for channel in channels]
    # By the code that will score against them, which is then compiled before the first `predict`.
    self_logs = np.array(
        [log_gak_apart(clips, clips[:1], sigma)[1] for clips, sigma in zip(prototypes, components.sigmas, strict=True)]
    )
    about = About(
        paintrace_model=VERSION,
        layout=people[0].layout.name,
        dimensions=next(iter(people[0].summaries.values())).shape[2],
        regions=job.regions,
        reading=replace(job.reading, image_size=None, column_order=None),  # those describe the training files
        spec=ridges.spec,
        use_length=ridges.use_length,
        label=roster.label_name,
        scale=roster.scale,
        coverage=method.coverage,
        half_width=half_width(held_out, fold.labels, method.coverage),
        simulated=roster.simulated,
    )
    return Model(about, with_fields(components, basis=np.arange(len(basis))), fusion, prototypes, self_logs)


def write_model(
    job: ModelJob,
    cohort: PathLike,
    fits: Sequence[PathLike],
    blocks: Sequence[PathLike],
    trajectories: Sequence[PathLike],
    model: PathLike,
) -> None:
    train_model(job, cohort, fits, blocks, trajectories).save(model)
