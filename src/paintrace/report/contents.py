"""Which tables and figures a study gives, and what each needs. Planning imports this, so it stays light."""

from collections.abc import Iterator

from msgspec import Struct

from paintrace.evaluation.splits import Protocol
from paintrace.methods.catalogue import BUILT_IN
from paintrace.report.items import AGREEMENT, COMPARISON, DATA, DETECTION, ERRORS, FACE, MORE_SUBJECTS, Item, Reporting
from paintrace.study.settings import Study

SIMULATED = "SIMULATED"
_BEFORE_PREDICTIONS = {"quality", "trajectories"}
_FACE = Item("figure", "face", FACE, "report.figures.faces.regions_and_speeds", "trajectories")


class ReportJob(Struct, frozen=True):
    study: Study
    protocols: list[Protocol]
    items: list[Item]
    checksums: dict[str, str] = {}  # of label files and outside predictions


def reporting_of(study: Study) -> dict[str, Reporting]:
    """What each of the study's built-in methods brings, by its name."""
    return {name: BUILT_IN[name].report for name in study.methods if name in BUILT_IN}


def items_of(study: Study, two_valued: bool = False) -> list[Item]:
    """Every table and figure, in the order of the report within each section.

    Parameters
    ----------
    study : Study
    two_valued : bool
        Whether the labels take only two values.
    """
    brought = [item for entry in BUILT_IN.values() for item in entry.report.dataset_items(study)]
    brought += [item for reporting in reporting_of(study).values() for item in reporting.items(study)]
    items = [*_general_items(study, two_valued), *brought]
    if not any(item.function == _FACE.function for item in brought):
        items.append(_FACE)
    return list(dict.fromkeys(items))  # two methods may share an item


def tables_of(study: Study, two_valued: bool = False) -> list[Item]:
    return [item for item in items_of(study, two_valued) if item.kind == "table"]


def data_figures_of(study: Study, two_valued: bool = False) -> list[Item]:
    """The figures that need no prediction."""
    figures = (item for item in items_of(study, two_valued) if item.kind == "figure")
    return [item for item in figures if set(item.needs.split()) <= _BEFORE_PREDICTIONS]


def result_figures_of(study: Study, two_valued: bool = False) -> list[Item]:
    """All other figures."""
    early = data_figures_of(study, two_valued)
    return [item for item in items_of(study, two_valued) if item.kind == "figure" and item not in early]


def modules_of(study: Study) -> list[str]:
    """The modules that the study's report calls by name, which no import statement shows."""
    functions = [item.function for two_valued in (False, True) for item in items_of(study, two_valued)]
    functions += [path for each in reporting_of(study).values() for path in (each.weighting, each.cautions) if path]
    return sorted({f"paintrace.{function.rpartition('.')[0]}" for function in functions})


def _table(name: str, section: str, function: str, needs: str) -> Item:
    return Item("table", name, section, f"report.tables.{function}", needs)


def _figure(name: str, section: str, function: str, needs: str) -> Item:
    return Item("figure", name, section, f"report.figures.{function}", needs)


def _general_items(study: Study, two_valued: bool) -> Iterator[Item]:
    compared, scored = "metrics comparisons", "metrics predictions"
    yield _figure("comparison", COMPARISON, "comparison.methods_and_controls", compared)
    yield _table("comparison", COMPARISON, "comparison.comparison", compared)
    yield _table("variants", COMPARISON, "comparison.all_variants", "metrics")

    yield _table("flow", DATA, "people.flow", "quality")
    yield _figure("flow", DATA, "flow.diagram", "quality")
    yield _table("participants", DATA, "people.participants", "quality")
    yield _figure("data", DATA, "counts.overview", "")
    yield _table("quality", DATA, "reading.quality", "quality")
    yield _table("remarks", DATA, "reading.remarks", "quality")

    if not two_valued:
        yield _table("agreement", AGREEMENT, "agreement.agreement", "metrics")
        yield _figure("bland_altman", AGREEMENT, "agreement.bland_altman", scored)
    yield _table("calibration", AGREEMENT, "agreement.calibration", "metrics")
    yield _figure("calibration", AGREEMENT, "agreement.calibration", scored)

    yield _table("detection", DETECTION, "detection.detection", "metrics")
    yield _figure("roc", DETECTION, "detection.roc_curves", scored)
    yield _table("confusion", DETECTION, "detection.confusion", scored)
    if two_valued:
        yield _figure("confusion", DETECTION, "detection.confusion_matrices", scored)

    yield _figure("predicted_against_true", ERRORS, "errors.predicted_against_true", scored)
    yield _figure("error_by_intensity", ERRORS, "errors.by_intensity", scored)
    yield _figure("error_by_subject", ERRORS, "errors.by_subject", scored)
    yield _table("subjects", ERRORS, "subjects.subjects", scored)
    if study.dataset.covariates or (study.test_dataset and study.test_dataset.covariates):
        yield _table("strata", ERRORS, "comparison.strata", "metrics strata")

    yield _table("actions", FACE, "actions.actions", "associations")
    yield _figure("actions", FACE, "actions.actions", "associations")
    if any(reporting.weighting for reporting in reporting_of(study).values()):
        yield _table("region_weights", FACE, "regions.region_weights", "metrics choices")
        yield _figure("region_weights", FACE, "regions.region_shares", "metrics choices")

    yield _table("more_subjects", MORE_SUBJECTS, "comparison.more_subjects", compared)
