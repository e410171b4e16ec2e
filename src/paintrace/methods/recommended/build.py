"""From a study's settings to the recommended model as a method."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paintrace.methods.base import Method
from paintrace.methods.recommended.inputs import Inputs
from paintrace.methods.recommended.method import FusedRidges, Recommended

if TYPE_CHECKING:
    from paintrace.evaluation.cohort import Roster
    from paintrace.study.settings import Study


def methods_of(study: "Study", features: str, roster: "Roster") -> Iterator[Method]:
    inputs = Inputs(calibration=study.calibration, use_length=study.recommended.use_length)
    ridges = FusedRidges(
        features=features, inputs=inputs, coverage=study.recommended.coverage, regions=study.region_names
    )
    yield Recommended(features=features, ridges=ridges)
