"""Which tables and figures a study gives, and what each needs. Planning imports this, so it stays light."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from msgspec import Struct

from paintrace.evaluation.splits import Protocol
from paintrace.study.settings import Study

SIMULATED = "SIMULATED"


class Item(Struct, frozen=True):
    name: str
    function: str  # within this package; it takes the results, then the arguments
    needs: str  # result files, by stem
    arguments: tuple[str, ...] = ()

    def make(self, results: Any) -> Any:
        module, name = self.function.rsplit(".", 1)
        return getattr(import_module(f"paintrace.report.{module}"), name)(results, *self.arguments)


class ReportJob(Struct, frozen=True):
    study: Study
    protocols: list[Protocol]
    items: list[Item]
    checksums: dict[str, str] = {}  # of label files and outside predictions


def is_unbc_vas(study: Study) -> bool:
    return study.dataset.kind == "unbc" and (study.dataset.label or "VAS").upper() == "VAS"


def tables_of(study: Study) -> Iterator[Item]:
    methods = set(study.methods)
    yield Item("comparison", "tables.comparison.comparison", "metrics comparisons")
    if study.dataset.covariates or (study.test_dataset and study.test_dataset.covariates):
        yield Item("strata", "tables.comparison.strata", "strata")
    if methods & {"gram_gak", "recommended"}:
        yield Item("region_weights", "tables.regions.region_weights", "metrics choices")
    if "gram_gak" in methods and is_unbc_vas(study):
        for name, protocol in (("szczapa_table1", "loso"), ("szczapa_table2", "5-fold")):
            if protocol in study.protocols:
                yield Item(name, "tables.grid.validation_grid", "metrics validation", (protocol,))
        yield Item("szczapa_table3", "tables.unbc.fusions", "metrics")
        if {"openpose", "openpose66"} & set(study.features[1:]):
            yield Item("szczapa_table4", "tables.unbc.trackers", "metrics")
        yield Item("szczapa_table5", "tables.unbc.times", "timings")
        yield Item("szczapa_table6", "tables.unbc.other_work", "metrics")
    if "gram_gak" in methods and study.dataset.kind == "biovid" and study.dataset.label in (None, "class_id"):
        yield Item("szczapa_table7", "tables.biovid.fusions", "metrics")
        yield Item("szczapa_table8", "tables.biovid.other_work", "metrics")
        yield Item("biovid_accuracy", "tables.biovid.accuracies", "metrics predictions")
    if "deepfacelift" in methods:
        yield Item("lee_table1", "tables.lee.errors", "metrics")
    if methods & {"deepfacelift", "misvm"}:
        yield Item("lee_table2", "tables.lee.areas", "metrics")


def data_figures_of(study: Study) -> Iterator[Item]:
    """Those that need no prediction."""
    yield Item("data", "figures.counts.overview", "")
    if study.dataset.kind == "unbc":
        yield Item("szczapa_figure2", "figures.faces.gram_trajectory", "trajectories")
        yield Item("szczapa_figure3", "figures.faces.regions_and_speeds", "trajectories")
        yield Item("szczapa_figure4", "figures.counts.labels", "")
        yield Item("szczapa_figure5", "figures.counts.recordings_per_subject", "")
        if study.gram_gak.augment_from is not None:
            yield Item("szczapa_figure6", "figures.counts.augmented_labels", "")
    else:
        name = "szczapa_figure9" if study.dataset.kind == "biovid" else "face"
        yield Item(name, "figures.faces.regions_and_speeds", "trajectories")


def result_figures_of(study: Study) -> Iterator[Item]:
    methods, scored = set(study.methods), "metrics predictions"
    yield Item("comparison", "figures.comparison.methods_and_controls", "metrics comparisons")
    yield Item("predicted_against_true", "figures.errors.predicted_against_true", scored)
    yield Item("error_by_intensity", "figures.errors.by_intensity", scored)
    yield Item("error_by_subject", "figures.errors.by_subject", scored)
    if methods & {"gram_gak", "recommended"}:
        yield Item("region_weights", "figures.settings.region_shares", "metrics choices")
    if "recommended" in methods:
        yield Item("coverage", "figures.errors.coverage_by_subject", "intervals")
    if "gram_gak" in methods:
        gram = study.gram_gak
        if len(gram.lambdas) * len(gram.sigma) * len(gram.sampling) > 1:
            yield Item("grid", "figures.settings.grid", "validation")
        yield Item("kernel_health", "figures.settings.kernel_health", "health")
        for name, protocol in (("szczapa_figure7", "loso"), ("szczapa_figure8", "5-fold")):
            if study.dataset.kind == "unbc" and protocol in study.protocols:
                yield Item(name, "figures.errors.augmented_by_intensity", scored, (protocol,))
        if study.dataset.kind == "biovid":
            yield Item("szczapa_figure10", "figures.errors.protocols_by_intensity", scored)
    if methods & {"deepfacelift", "misvm"}:
        yield Item("lee_roc", "figures.frames.roc_curves", f"{scored} choices")
        yield Item("lee_frame_scores", "figures.frames.frame_scores", "predictions traces")
    if "misvm" in methods and study.misvm.bag_sizes:
        yield Item("lee_bag_size", "figures.frames.bag_sizes", "metrics")
