"""How well the labels above the threshold are told from the rest."""

import numpy as np

from paintrace.evaluation.keys import Row
from paintrace.evaluation.threshold import margins
from paintrace.report.phrases import number, sentence_case
from paintrace.report.results import Results, is_missing
from paintrace.report.tables import common
from paintrace.report.tables.common import AUC, METHOD, NAMED, POOLED_AUC
from paintrace.report.tables.table import Column, Table
from paintrace.report.wording import AUC_NOTE, POOLED_AUC_NOTE, name_in_sentence, protocol_name, row_name


def calling_rule(results: Results, rows: list[Row]) -> str:
    """When these rows of metrics.csv call a recording positive."""
    rule = f"An estimate above {number(results.threshold, 'g')} is called positive."
    if any(is_missing(row["mae"]) for row in rows):
        rule += " A classifier's score is held against a threshold that its fold chose on other subjects."
    return rule


def detection(results: Results) -> Table:
    rows, (negative, positive) = common.method_and_control_rows(results), results.classes
    columns = [*NAMED, METHOD, AUC, POOLED_AUC, Column("sensitivity", "Sensitivity", ".0%", interval=True)]
    columns.append(Column("specificity", "Specificity", ".0%", interval=True))
    leader = detectors(results, results.protocols[0])[0]
    if is_missing(leader["sensitivity"]) or is_missing(leader["specificity"]):
        finding = "The tested labels all lie on one side of the threshold, so there is nothing to tell apart."
    else:
        finding = (
            f"{sentence_case(name_in_sentence(leader))} finds {leader['sensitivity']:.0%} of the recordings with "
            f"{positive}, and gives a false alarm for {1 - leader['specificity']:.0%} of those with {negative} "
            f"({protocol_name(leader['protocol'])})."
        )
    notes = [calling_rule(results, rows), AUC_NOTE, POOLED_AUC_NOTE, *common.usual_notes(results)]
    return Table(f"Telling {positive} from {negative}", columns, rows, notes, [finding])


def detectors(results: Results, protocol: str) -> list[Row]:
    """The methods, and the simple use of the face with the least MAE."""
    return [*results.mains(protocol), results.best_control(protocol, uses_face=True)]


def confusion_matrix(results: Results, row: Row) -> np.ndarray:
    """(2, 2) counts of test predictions: a row for each true class, the negative first."""
    tested, counts = results.predictions(row), np.zeros((2, 2), int)
    positive, called = tested["label"] > results.threshold, margins(tested, results.threshold) > 0
    np.add.at(counts, (positive.astype(int), called.astype(int)), 1)
    return counts


def confusion(results: Results) -> Table:
    shown = [row for protocol in results.protocols for row in detectors(results, protocol)]
    rows = []
    for row in shown:
        for name, (negative, positive) in zip(results.classes, confusion_matrix(results, row).tolist(), strict=True):
            counts = {"truth": name, "called_negative": negative, "called_positive": positive}
            rows.append(row | {"name": row_name(row)} | counts | common.section_of(row["protocol"]))
    columns = [*NAMED, METHOD, Column("truth", "Truth")]
    columns.append(Column("called_negative", f"Called {results.classes[0]}", ",.0f"))
    columns.append(Column("called_positive", f"Called {results.classes[1]}", ",.0f"))
    notes = ["A recording counts once for each time that it was tested.", calling_rule(results, shown)]
    return Table("Confusion matrix", columns, rows, notes, folded=not results.two_valued)
