"""What the Gram method brings to the report: Szczapa et al.'s tables and figures, and its kernels' health."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paintrace.methods.gram.report.wording import REFERENCES, describe
from paintrace.report.items import MODELS, Item, Reporting

if TYPE_CHECKING:
    from paintrace.study.settings import Study

HERE = "methods.gram.report"
SECTION = "After Szczapa et al."
_FACES = "report.figures.faces.regions_and_speeds"
_SCORED = "metrics predictions"


def is_unbc_vas(study: "Study") -> bool:
    return study.dataset.kind == "unbc" and (study.dataset.label or "VAS").upper() == "VAS"


def _table(number: int, function: str, needs: str = "metrics", *arguments: str) -> Item:
    after = f"Szczapa et al., Table {number}"
    return Item("table", f"szczapa_table{number}", SECTION, f"{HERE}.{function}", needs, arguments, after, alone=True)


def _figure(number: int, function: str, needs: str = "", *arguments: str) -> Item:
    after = f"Szczapa et al., Figure {number}"
    return Item("figure", f"szczapa_figure{number}", SECTION, function, needs, arguments, after)


def items(study: "Study") -> Iterator[Item]:
    settings = study.gram_gak
    if len(settings.smoothings) * len(settings.sigma) * len(settings.sampling) > 1:
        yield Item("figure", "grid", MODELS, f"{HERE}.figures.grid", "validation")
    yield Item("table", "kernel_health", MODELS, f"{HERE}.health.health", "health choices")
    yield Item("figure", "kernel_health", MODELS, f"{HERE}.figures.kernel_health", "health")
    if is_unbc_vas(study):
        yield from _unbc_tables(study)
    if study.dataset.kind == "unbc":
        for number, protocol in ((7, "loso"), (8, "5-fold")):
            if protocol in study.protocols:
                yield _figure(number, f"{HERE}.figures.augmented_by_intensity", _SCORED, protocol)
    if study.dataset.kind == "biovid":
        if study.dataset.label in (None, "class_id"):
            yield _table(7, "biovid.fusions")
            yield _table(8, "biovid.other_work")
            yield Item("table", "biovid_accuracy", SECTION, f"{HERE}.biovid.accuracies", _SCORED, alone=True)
        yield _figure(10, f"{HERE}.figures.protocols_by_intensity", _SCORED)


def _unbc_tables(study: "Study") -> Iterator[Item]:
    for number, protocol in ((1, "loso"), (2, "5-fold")):
        if protocol in study.protocols:
            yield _table(number, "grid.validation_grid", "metrics validation", protocol)
    yield _table(3, "unbc.fusions")
    if {"openpose", "openpose66"} & set(study.features[1:]):
        yield _table(4, "unbc.trackers")
    yield _table(5, "unbc.times", "timings")
    yield _table(6, "unbc.other_work")


def dataset_items(study: "Study") -> Iterator[Item]:
    if study.dataset.kind == "unbc":
        yield _figure(2, f"{HERE}.data_figures.gram_trajectory", "trajectories")
        yield _figure(3, _FACES, "trajectories")
        yield _figure(4, f"{HERE}.data_figures.labels")
        yield _figure(5, f"{HERE}.data_figures.recordings_per_subject")
        if study.gram_gak.augment_from is not None:
            yield _figure(6, f"{HERE}.data_figures.augmented_labels")
    if study.dataset.kind == "biovid":
        yield _figure(9, _FACES, "trajectories")


REPORTING = Reporting(
    describe=describe,
    references=REFERENCES,
    items=items,
    dataset_items=dataset_items,
    weighting=f"{HERE}.weights.weighting",
    cautions=f"{HERE}.health.cautions",
)
