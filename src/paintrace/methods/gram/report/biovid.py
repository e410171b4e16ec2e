"""Szczapa et al.'s Tables 7 and 8, and the accuracies that work on BioVid quotes."""

import numpy as np

from paintrace.evaluation.keys import Row, estimate
from paintrace.methods.gram.report import published, variants
from paintrace.report.results import Results, is_missing
from paintrace.report.tables import common
from paintrace.report.tables.table import SECTION, Column, Table
from paintrace.report.wording import protocol_name, row_name

TASKS = {False: "All levels", True: "Baseline against PA4"}


def fusions(results: Results) -> Table:
    entries = variants.fusion_entries(results, published.BIOVID_FUSIONS)
    return variants.beside_published(results, "Test error of each fusion", "Fusion", entries)


def other_work(results: Results) -> Table:
    rows: list[Row] = list(variants.our_methods(results, results.protocols, published.BIOVID_FUSIONS))
    for cells in published.BIOVID_OTHER_WORK:
        row = dict(zip(("name", "protocol", "input", "published_mae", "published_rmse"), cells, strict=True))
        rows.append(row | {SECTION: "Other work, leave-one-subject-out, as listed by Szczapa et al."})
    columns = [*common.NAMED, Column("name", "Method"), Column("input", "Input"), *variants.error_columns(results)]
    note = "Not like for like: other work has its own inputs and preparation, and most of it reads the body's signals."
    notes = [note, *variants.notes(results)]
    return Table("Error beside other work", columns, rows, notes)


def accuracies(results: Results) -> Table:
    rows = []
    for extremes, task in TASKS.items():
        for protocol in results.protocols:
            for row in _methods(results, protocol, extremes) + results.controls(protocol, extremes):
                if not is_missing(row["mae"]):
                    about = {"name": row_name(row), "task": task, SECTION: f"{task}, {protocol_name(protocol)}"}
                    rows.append(row | about | _accuracy(results, row, extremes))
    columns = [*common.NAMED, Column("task"), Column("name", "Method"), Column("recordings", "Recordings", ",.0f")]
    columns += [Column("accuracy", "Accuracy", ".1%", interval=True), Column("auc", "AUC", ".3f", interval=True)]
    note = (
        "A prediction counts as the nearest level, and a tie as the lower. Baseline against PA4 is trained and "
        "tested on those two alone. Szczapa et al. publish no accuracy."
    )
    return Table("Accuracy", columns, rows, [note, *common.usual_notes(results)])


def _methods(results: Results, protocol: str, extremes: bool) -> list[Row]:
    if not extremes:
        return results.mains(protocol)
    key = "gram_gak", "late_fusion_extremes", protocol
    return [results.metrics[key]] if key in results.metrics else []


def _accuracy(results: Results, row: Row, extremes: bool) -> Row:
    tested, (low, high) = results.predictions(row), results.roster.scale
    step = high - low if extremes else 1
    nearest = low + step * np.ceil((tested["prediction"] - low) / step - 0.5)
    return estimate("accuracy", results.mean(tested, (nearest == tested["label"]).to_numpy(float)))
