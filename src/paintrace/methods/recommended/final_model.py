"""The stage that trains the recommended model on everyone in `dataset`, and saves it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from paintrace.evaluation.cohort import cohort_and_labels, load_roster, to_model_scale
from paintrace.files.storage import PathLike
from paintrace.methods.base import Encoded, decode_in_job
from paintrace.methods.recommended.about import About
from paintrace.methods.recommended.action_model import VERSION, Labelled, train_model
from paintrace.methods.recommended.method import Recommended
from paintrace.study.data import Reading
from paintrace.trajectories.regions import CustomRegions
from paintrace.trajectories.subject import load_descriptions


class ModelJob(Struct, frozen=True):
    method: Encoded
    regions: CustomRegions
    reading: Reading


def write_model(job: ModelJob, cohort: PathLike, trajectories: Sequence[PathLike], model: PathLike) -> None:
    roster, method = load_roster(cohort), decode_in_job(job.method)
    assert isinstance(method, Recommended)
    by_subject, layout = load_descriptions(trajectories, method.features)
    everyone, labels = cohort_and_labels(roster)
    own = ~everyone.external
    labelled = Labelled(
        everyone.sequences[own].tolist(), everyone.subjects[own], to_model_scale(labels[own], roster.scale)
    )
    about = About(
        paintrace_model=VERSION,
        layout=layout.name,
        dimensions=int(next(iter(by_subject[0].values())).dimensions),
        regions=job.regions,
        reading=replace(job.reading, image_size=None, column_order=None),  # those describe the training files
        label=roster.label_name,
        scale=roster.scale,
        coverage=method.ridges.coverage,
        simulated=roster.simulated,
    )
    train_model(about, method.ridges.inputs, by_subject, set(roster.references), labelled).save(model)
