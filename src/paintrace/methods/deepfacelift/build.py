"""From a study's settings to DeepFaceLIFT as a method."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from paintrace.datasets.sheets import column_name
from paintrace.evaluation.cohort import Roster, to_model_scale
from paintrace.methods.base import Method
from paintrace.methods.deepfacelift.method import DeepFaceLIFTMethod, FrameNetwork

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def methods_of(study: "Study", features: str, roster: Roster) -> Iterator[Method]:
    columns = {key: list(map(column_name, getattr(study.deepfacelift, key))) for key in ("extra_labels", "personal")}
    threshold = to_model_scale(roster.significant_above, roster.scale)
    network = FrameNetwork(
        features=features,
        settings=replace(study.deepfacelift, **columns),
        significant_above=threshold,
        seed=study.seed,
    )
    yield DeepFaceLIFTMethod(features=features, network=network)
