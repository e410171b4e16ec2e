"""Which methods a study runs."""

import hashlib
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from paintrace.cohort import Roll, to_model_scale
from paintrace.datasets.sheets import column_name
from paintrace.errors import InputError
from paintrace.layouts import REGIONS
from paintrace.methods.base import Method
from paintrace.methods.controls import Control, Faceless, SummarySVR
from paintrace.methods.deepfacelift import DeepFaceLIFTMethod, FrameNetwork
from paintrace.methods.gram import EARLY, LATE, GramGAK, KernelSVRs
from paintrace.methods.misvm import BagSVMs, MISVMMethod
from paintrace.methods.own import Estimator, OwnMethod
from paintrace.methods.recommended import Recommended, RegionRidges
from paintrace.recommended.components import LADDER, LENGTH
from paintrace.study import Study
from paintrace.study.checks import is_outside_predictions
from paintrace.study.gram import PAPER_LAMBDA, PAPER_SAMPLING, PAPER_SIGMA, GramSettings, step_of
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, AlignedSpec, GramSpec

OTHER_TRACKERS = ("openpose", "openpose66")  # as further features, these are for Szczapa et al.'s Table 4 alone


def methods_of(study: Study, roll: Roll) -> list[Method]:
    """The study's methods in its order, each on all of its features, and then the controls."""
    methods: list[Method] = []
    for name, features in product(study.methods, study.features):
        is_main = features == study.features[0]
        if not is_outside_predictions(name) and (is_main or name == "gram_gak" or features not in OTHER_TRACKERS):
            found = _BUILDERS.get(name, _own)(name, study, features, roll)
            methods += [m if is_main else replace(m, suffix=f"{m.suffix}@{features}") for m in found]
    return methods + list(_controls(study, roll))


def region_names(study: Study) -> tuple[str, ...]:
    return tuple(study.regions or REGIONS)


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
        for smoothing, step, sigma in product(dict.fromkeys(settings.lambdas), steps, sigmas)
    )


def _gram(_: str, study: Study, features: str, roll: Roll) -> Iterator[Method]:
    settings, regions = study.gram_gak, region_names(study)
    paper = replace(settings, lambdas=[PAPER_LAMBDA], sigma=[PAPER_SIGMA], sampling=[PAPER_SAMPLING])
    late_alone = _grid(replace(paper if settings.paper_setting else settings, fusions=[]), features, regions)
    if features != study.features[0] and features in OTHER_TRACKERS:
        yield GramGAK(features=features, grid=late_alone, suffix="_fixed" * settings.paper_setting, only=(LATE,))
        return
    grid = _grid(settings, features, regions)
    yield GramGAK(features=features, grid=grid)
    if settings.paper_setting:
        fixed = _grid(paper, features, regions)
        shared = tuple(learner for learner in grid if learner.setting == fixed[0].setting)
        yield GramGAK(features=features, grid=shared or fixed, suffix="_fixed")
    if settings.augment_from is not None:
        threshold = to_model_scale(settings.augment_from, roll.scale)
        augmented = tuple(
            replace(one, spec=replace(one.spec, mirror=True), augment_from=threshold) for one in late_alone
        )
        yield GramGAK(features=features, grid=augmented, suffix="_augmented", only=(LATE,))
    if settings.extremes:
        yield GramGAK(features=features, grid=grid, suffix="_extremes", only=(LATE,), extremes=True)


def _recommended(_: str, study: Study, features: str, roll: Roll) -> Iterator[Method]:
    settings = study.recommended
    prototypes = settings.prototypes_for(sum(member.label is not None for member in roll.members))
    spec = AlignedSpec(
        features=features,
        channels=region_names(study),
        sigmas=LADDER,
        length=LENGTH,
        calibration=study.calibration,
        pool=bool(prototypes),
    )
    ridges = RegionRidges(features=features, spec=spec, prototypes=prototypes, use_length=settings.use_length)
    yield Recommended(features=features, ridges=ridges, coverage=settings.coverage)


def _deepfacelift(_: str, study: Study, features: str, roll: Roll) -> Iterator[Method]:
    columns = {key: list(map(column_name, getattr(study.deepfacelift, key))) for key in ("extra_labels", "personal")}
    threshold = to_model_scale(roll.significant_above, roll.scale)
    network = FrameNetwork(
        features=features,
        settings=replace(study.deepfacelift, **columns),
        significant_above=threshold,
        seed=study.seed,
    )
    yield DeepFaceLIFTMethod(features=features, network=network)


def _misvm(_: str, study: Study, features: str, roll: Roll) -> Iterator[Method]:
    settings, threshold = study.misvm, to_model_scale(roll.significant_above, roll.scale)
    kinds = [(sampling, settings.bag_size) for sampling in settings.sampling]
    if features == study.features[0]:
        kinds += product(settings.sampling, settings.bag_sizes)
    shared = replace(settings, sampling=["cluster"], bag_sizes=[])  # so that adding a size refits no other
    bags = (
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
    yield MISVMMethod(features=features, bags=tuple(bags))


def _own(name: str, study: Study, features: str, roll: Roll) -> Iterator[Method]:
    module = name.split(":")[0].split(".")[0]
    found = PathFinder.find_spec(module, [*study.python_path, *sys.path])
    if found is None:
        raise InputError(f"Cannot find the module of the method `{name}`. Put {module}.py beside the study.")
    # Its neighbours count too, as it may import them.
    folders = [*map(Path, study.python_path)]
    files = {Path(found.origin)} if found.origin else set()
    files |= {file for folder in folders for file in folder.glob("*.py")}
    files |= {file for folder in found.submodule_search_locations or [] for file in Path(folder).rglob("*.py")}
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
    estimator = Estimator(
        features=features,
        target=name,
        python_path=tuple(study.python_path),
        source_digest=digest,
        seed=study.seed,
    )
    yield OwnMethod(features=features, estimator=estimator)


_BUILDERS = {"gram_gak": _gram, "recommended": _recommended, "deepfacelift": _deepfacelift, "misvm": _misvm}


def _controls(study: Study, roll: Roll) -> Iterator[Method]:
    features = study.features[0]
    coverage = study.recommended.coverage if "recommended" in study.methods else None
    controls = [
        Control(features=features, faceless=Faceless(features=features, kind="training_mean"), coverage=coverage),
        Control(features=features, faceless=Faceless(features=features, kind="training_median")),
        Control(features=features, faceless=Faceless(features=features, kind="clip_length")),
        Control(features=features, summary=SummarySVR(features=features, calibration="none")),
    ]
    yield from controls
    if study.calibration != "none":
        summary = SummarySVR(features=features, calibration=study.calibration)
        yield Control(features=features, summary=summary, suffix="_calibrated")
    if roll.covariates:
        covariates = Faceless(features=features, kind="covariates", covariates=tuple(roll.covariates))
        for learner in (covariates, replace(covariates, kind="covariates_and_length")):
            yield Control(features=features, faceless=learner)
    if study.gram_gak.extremes and "gram_gak" in study.methods:
        yield from (replace(control, suffix="_extremes", extremes=True, coverage=None) for control in controls)
