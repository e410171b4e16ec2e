"""Which controls a study runs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from paintrace.evaluation.cohort import Roster
from paintrace.methods.base import Method
from paintrace.methods.controls.method import Control, Faceless, SummarySVR
from paintrace.methods.controls.pain_index import PainIndexLine
from paintrace.study.data import Calibration

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def controls_of(study: "Study", roster: Roster) -> Iterator[Method]:
    features = study.features[0]
    coverage = study.recommended.coverage if "recommended" in study.methods else None
    controls = [
        Control(features=features, faceless=Faceless(features=features, kind="training_mean"), coverage=coverage),
        Control(features=features, faceless=Faceless(features=features, kind="training_median")),
        Control(features=features, faceless=Faceless(features=features, kind="clip_length")),
        *_on_faces(features, "none", suffix=""),
    ]
    yield from controls
    if study.calibration != "none":
        yield from _on_faces(features, study.calibration, suffix="_calibrated")
    if roster.covariates:
        covariates = Faceless(features=features, kind="covariates", covariates=tuple(roster.covariates))
        for learner in (covariates, replace(covariates, kind="covariates_and_length")):
            yield Control(features=features, faceless=learner)
    if study.gram_gak.extremes and "gram_gak" in study.methods:
        yield from (replace(control, suffix="_extremes", extremes=True, coverage=None) for control in controls)


def _on_faces(features: str, calibration: Calibration, suffix: str) -> Iterator[Control]:
    yield Control(features=features, summary=SummarySVR(features=features, calibration=calibration), suffix=suffix)
    yield Control(features=features, index=PainIndexLine(features=features, calibration=calibration), suffix=suffix)
