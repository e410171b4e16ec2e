"""A methods paragraph, built from the study's settings."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from paintrace.evaluation.measures import DRAWS
from paintrace.evaluation.splits import Protocol
from paintrace.recordings.layouts import REGIONS
from paintrace.report.results import Results
from paintrace.report.wording import CALIBRATIONS, counted, listed, method_name, size_of, smoothing_name
from paintrace.study.checks import is_outside_predictions
from paintrace.study.settings import Study


def methods_paragraph(results: Results, protocols: list[Protocol]) -> str:
    return " ".join(_sentences(results, protocols))


def _sentences(results: Results, protocols: list[Protocol]) -> Iterator[str]:
    study, roster = results.study, results.roster
    for is_external, own in results.members.groupby("external"):
        size = size_of(len(own), own["subject"].nunique())
        if is_external:
            yield f"A further {size}, from another data set, served only as an external test."
        else:
            scale = f"{roster.scale[0]:g} to {roster.scale[1]:g}"
            yield f"We predicted “{roster.label_name}” ({scale}) from {size}{', all simulated' * roster.simulated}."
    layouts = results.read("quality")["layout"].dropna().unique()
    yield f"We read faces as {listed(layouts)}, with tracking gaps of up to {study.dataset.reading.max_gap:g} s filled."
    for method in study.methods:
        yield _DESCRIPTIONS[method](study) if method in _DESCRIPTIONS else _foreign(method)
    if "recommended" in study.methods or study.calibration != "none":
        yield CALIBRATIONS[study.calibration]
    controls = [method_name(row["method"], row["variant"]).lower() for row in results.controls(protocols[0].name)]
    yield f"The controls were: {'; '.join(controls)}."
    if roster.covariates:
        yield f"The covariates were {listed(roster.covariates)}."
    yield f"We tested with {listed(map(_protocol, protocols))}. No fold trained on a subject that it tested."
    yield "Within each test fold, whatever was tuned was chosen on other subjects" + (
        f" (for the Gram method and the controls, on up to {study.validation_subjects} who follow the fold)."
        if study.validation_subjects
        else "."
    )
    yield (
        f"Errors were pooled over test recordings. The 95% intervals are expanded percentile intervals from {DRAWS:,} "
        f"resamplings of the subjects (seed {study.seed}), with the same draws for both sides of a comparison."
    )


def _protocol(protocol: Protocol) -> str:
    if protocol.name.endswith("-fold"):
        repeated = f", repeated {protocol.repeats} times" * (protocol.repeats > 1)
        return (
            f"{protocol.name} cross-validation over {'shuffled' if protocol.shuffle else 'sorted'} subjects{repeated}"
        )
    splits = f"{counted(protocol.repeats, 'random split')} with a quarter of the subjects held out"
    return {
        "loso": "leave-one-subject-out cross-validation",
        "splits": splits,
        "external": "one pass over the external set",
    }[protocol.name]


def _among(values: Iterable[float], style: str = "g") -> str:
    return f"{{{', '.join(format(value, style) for value in values)}}}"


def _gram(study: Study) -> str:
    gram = study.gram_gak
    text = (
        f"Following Szczapa et al., each region ({', '.join(study.regions or REGIONS)}) became a trajectory of Gram "
        f"matrices of positions and velocities, keeping a share of the frames in {_among(gram.sampling, '.0%')}, "
        f"smoothed with λ in {{{', '.join(map(smoothing_name, gram.lambdas))}}}. A normalised global alignment kernel "
        f"with σ in {_among(gram.sigma)} fed a support vector regression for each region (ε = {gram.epsilon:g}, C in "
        f"{_among(gram.C)}), and late fusion weighted their outputs."
    )
    if gram.augment_from is not None:
        text += f" One variant also trained on mirror images of the recordings rated {gram.augment_from:g} or more."
    return text


def _recommended(study: Study) -> str:
    settings = study.recommended
    return (
        "The recommended model fused, with non-negative weights and an intercept, kernel ridge regressions on each "
        f"region's aligned motion and summary statistics, {'with' if settings.use_length else 'without'} the clip's "
        f"length; its {settings.coverage:.0%} conformal intervals came from errors on held-out subjects."
    )


def _deepfacelift(study: Study) -> str:
    settings = study.deepfacelift
    extras = f", with the extra outputs {listed(settings.extra_labels)}" if settings.extra_labels else ""
    extras += f", with the extra inputs {listed(settings.personal)}" if settings.personal else ""
    return (
        f"DeepFaceLIFT scored frames with a network ({'-'.join(map(str, settings.layers))} units, "
        f"{settings.dropout:.0%} dropout, {counted(settings.epochs, 'epoch')} of {settings.frames_per_epoch:,} frames"
        f"{extras}), and a second level turned statistics of {settings.second_level_scores.replace('_', '-')} scores "
        "into one for each recording."
    )


def _misvm(study: Study) -> str:
    settings = study.misvm
    return (
        f"MI-SVM ({settings.kernel} kernel, C in {_among(settings.C)}) classified bags of {settings.bag_size} frames, "
        f"with {listed(settings.sampling)} sampling{', and a second start of our own' * settings.second_start}."
    )


def _foreign(method: str) -> str:
    if is_outside_predictions(method):
        return (
            f"The predictions in {Path(method).name} were made elsewhere; what follows on tuning does not cover them."
        )
    return f"The estimator {method} was tuned and fitted on the same folds."


_DESCRIPTIONS = {"gram_gak": _gram, "recommended": _recommended, "deepfacelift": _deepfacelift, "misvm": _misvm}
