"""From a study's settings to the Gram method's grid and variants."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from paintrace.evaluation.cohort import Roster, to_model_scale
from paintrace.methods.base import Method
from paintrace.methods.gram.method import EARLY, LATE, GramGAK, KernelSVRs
from paintrace.methods.gram.settings import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA, GramSettings, step_of
from paintrace.study.data import OTHER_TRACKERS
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def _grid(settings: GramSettings, features: str, regions: tuple[str, ...]) -> tuple[KernelSVRs, ...]:
    channels = regions + tuple(name for name in (PRODUCT, WHOLE_FACE) if name in settings.fusions)
    sigmas, steps = tuple(sorted(set(settings.sigma))), dict.fromkeys(map(step_of, settings.sampling))
    return tuple(
        KernelSVRs(
            features=features,
            spec=GramSpec(features=features, channels=channels, sigmas=sigmas, step=step, smoothing=smoothing),
            sigma=sigma,
            early=EARLY in settings.fusions,
            C=tuple(sorted(set(settings.C))),
            epsilon=settings.epsilon,
        )
        for smoothing, step, sigma in product(dict.fromkeys(settings.smoothings), steps, sigmas)
    )


def methods_of(study: "Study", features: str, roster: Roster) -> Iterator[Method]:
    settings, regions = study.gram_gak, study.region_names
    paper = replace(settings, smoothings=[PAPER_LAMBDA], sigma=[PAPER_SIGMA], sampling=[PAPER_SAMPLING])
    late_alone = _grid(replace(paper if settings.paper_setting else settings, fusions=[]), features, regions)
    if features != study.features[0] and features in OTHER_TRACKERS:
        suffix = "_fixed" if settings.paper_setting else ""
        yield GramGAK(features=features, grid=late_alone, suffix=suffix, only=(LATE,))
        return
    grid = _grid(settings, features, regions)
    yield GramGAK(features=features, grid=grid)
    if settings.paper_setting:
        fixed = _grid(paper, features, regions)
        shared = tuple(learner for learner in grid if learner.setting == fixed[0].setting)
        yield GramGAK(features=features, grid=shared or fixed, suffix="_fixed")
    if settings.augment_from is not None:
        threshold = to_model_scale(settings.augment_from, roster.scale)
        augmented = tuple(
            replace(one, spec=replace(one.spec, mirror=True), augment_from=threshold) for one in late_alone
        )
        yield GramGAK(features=features, grid=augmented, suffix="_augmented", only=(LATE,))
    if settings.extremes:
        yield GramGAK(features=features, grid=grid, suffix="_extremes", only=(LATE,), extremes=True)
