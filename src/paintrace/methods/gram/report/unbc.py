"""Szczapa et al.'s Tables 3 to 6, on UNBC-McMaster."""

from paintrace.evaluation.keys import Row
from paintrace.methods.gram.report import published, variants
from paintrace.methods.gram.report.variants import GramLine, fixed
from paintrace.report.phrases import counted
from paintrace.report.results import Results
from paintrace.report.tables.table import ACROSS, SECTION, Column, Table
from paintrace.report.wording import FEATURES

STEPS = {
    "smoothed_trajectories": "Trajectories, smoothed",
    "plain_trajectories": "Trajectories, not smoothed",
    "kernels": "Kernels",
    "svr_training": "SVR training",
    "prediction": "Prediction",
}


def fusions(results: Results) -> Table:
    entries = variants.fusion_entries(results, published.UNBC_FUSIONS)
    augmented = "late_fusion_augmented"
    entries.append(GramLine("Late fusion, augmented", augmented, published.UNBC_FUSIONS[augmented]))
    if fixed(results):
        entries.append(GramLine("Late fusion, setting nested", "late_fusion", {}))
    return variants.beside_published(results, "Test error of each fusion", "Fusion", entries)


def trackers(results: Results) -> Table:
    entries = [
        GramLine(
            "AAM, 66 points" if features in ("auto", "2d") else FEATURES[features],
            f"late_fusion{fixed(results)}{results.suffix_of(features)}",
            published.UNBC_TRACKERS.get(features, {}),
        )
        for features in results.study.features
    ]
    return variants.beside_published(results, "Test error of late fusion with each tracker", "Landmarks", entries)


def times(results: Results) -> Table:
    measured = results.read("timings").to_dict("records")
    rows = [
        {"step": step, "name": name, "sampling": row["sampling"], "threads": row["threads"], "seconds": row[step]}
        | {ACROSS: f"{row['sampling']:.0%}"}
        | {"published_seconds": published.SECONDS[step][published.SAMPLINGS.index(row["sampling"])]}
        for step, name in STEPS.items()
        for row in measured
    ]
    columns = [*map(Column, ["step", "sampling", "threads"]), Column("name", "Step")]
    columns += [Column("seconds", "{} of frames", ".3g"), Column("published_seconds", "Published", ",g")]
    note = (
        f"Not like for like: ours were measured once, on the machine that ran this study, with "
        f"{counted(measured[0]['threads'], 'thread')}; the paper's in MATLAB, on a laptop with 6 cores. "
        "Our SVR times are for one fold and one C, with a model for each region."
    )
    return Table("Seconds for each step", columns, rows, [note, variants.source_note(results)])


def other_work(results: Results) -> Table:
    keys = ("name", "protocol", "input", "training_labels", "published_mae", "published_pspi_mae")
    rows: list[Row] = list(variants.our_methods(results, [results.preferring("5-fold")], published.UNBC_FUSIONS))
    rows += [
        dict(zip(keys, cells, strict=True)) | {SECTION: "Other work, as listed by Szczapa et al."}
        for cells in published.UNBC_OTHER_WORK
    ]
    columns = [Column("method"), Column("variant"), Column("calibration"), Column("name", "Method")]
    columns += [Column("protocol", "Protocol"), Column("input", "Input"), Column("training_labels", "Trained on")]
    columns += [*variants.error_columns(results)[:2], Column("published_pspi_mae", "Published MAE of PSPI", ".2f")]
    note = "Not like for like: other work has its own folds, inputs and labels, and PSPI rates frames, not recordings."
    notes = [note, *variants.notes(results)]
    return Table("MAE of VAS beside other work", columns, rows, notes)
