"""From a study's settings to MI-SVM as a method."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from paintrace.evaluation.cohort import Roster, to_model_scale
from paintrace.methods.base import Method
from paintrace.methods.misvm.method import BagSVMs, MISVMMethod

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def methods_of(study: "Study", features: str, roster: Roster) -> Iterator[Method]:
    settings, threshold = study.misvm, to_model_scale(roster.significant_above, roster.scale)
    kinds = [(sampling, settings.bag_size) for sampling in settings.sampling]
    if features == study.features[0]:
        kinds += product(settings.sampling, settings.bag_sizes)
    shared = replace(settings, sampling=["cluster"], bag_sizes=[])  # so that adding a size refits no other
    svms = (
        BagSVMs(
            features=features,
            settings=shared,
            sampling=sampling,
            size=size,
            significant_above=threshold,
            seed=study.seed,
        )
        for sampling, size in dict.fromkeys(kinds)
    )
    yield MISVMMethod(features=features, svms=tuple(svms))
