"""From a study's settings to the recommended model as a method."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paintrace.evaluation.cohort import Roster
from paintrace.methods.base import Method
from paintrace.methods.recommended.components import LADDER, LENGTH
from paintrace.methods.recommended.method import Recommended, RegionRidges
from paintrace.trajectories.specs import AlignedSpec

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def methods_of(study: "Study", features: str, roster: Roster) -> Iterator[Method]:
    settings = study.recommended
    prototypes = settings.prototypes_for(sum(member.label is not None for member in roster.members))
    spec = AlignedSpec(
        features=features,
        channels=study.region_names,
        sigmas=LADDER,
        length=LENGTH,
        calibration=study.calibration,
        pool=bool(prototypes),
    )
    ridges = RegionRidges(features=features, spec=spec, prototypes=prototypes, use_length=settings.use_length)
    yield Recommended(features=features, ridges=ridges, coverage=settings.coverage)
