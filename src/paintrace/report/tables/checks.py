"""The report's own tables: the quality of the data, the coverage of intervals, and the kernels' health."""

from collections import Counter

import pandas as pd

from paintrace.evaluation.keys import KEY, Row
from paintrace.report.results import Results, estimate
from paintrace.report.tables.common import section_of
from paintrace.report.tables.table import Column, Table
from paintrace.report.wording import INTERVALS, counted, method_name, smoothing_name

SEVERE = 0.7  # of the scale, as 7 is of 10
MOST_NOTES = 200


def quality(results: Results) -> Table:
    rows = [
        {"features": features, "status": status, "recordings": len(own), "subjects": own["subject"].nunique()}
        | {"layout": ", ".join(map(str, own["layout"].dropna().unique())), "fps": own["fps"].median()}
        | own[["frames", "filled", "left_out"]].sum(min_count=1).to_dict()
        for (features, status), own in results.read("quality").groupby(["features", "status"], sort=False, dropna=False)
    ]
    columns = [Column("features", "Features"), Column("status", "Status"), Column("layout", "Layout")]
    counts = {"recordings": "Recordings", "subjects": "Subjects", "frames": "Frames"}
    counts |= {"filled": "Frames filled", "left_out": "Frames left out"}
    columns += [
        *(Column(key, heading, ",.0f") for key, heading in counts.items()),
        Column("fps", "Frames a second", "g"),
    ]
    return Table("What was read", columns, rows, ["quality.csv has a row for each recording."])


def remarks(results: Results) -> Table:
    """Recordings that were left out come first."""
    noted = results.read("quality").dropna(subset="notes")
    noted = noted.sort_values("status", key=lambda status: status != "left out", kind="stable")
    columns = [Column(key, key.capitalize()) for key in ("sequence", "features", "status", "notes")]
    notes = [f"These are the first {MOST_NOTES} of {len(noted):,} in quality.csv."] * (len(noted) > MOST_NOTES)
    return Table("Notes on recordings", columns, noted.head(MOST_NOTES).to_dict("records"), notes)


def is_covered(rows: pd.DataFrame) -> pd.Series:
    return rows["label"].between(rows["lower"], rows["upper"]).astype(float)


def coverage(results: Results) -> Table:
    low, high = results.roster.scale
    severe_from, rows = round(low + SEVERE * (high - low), 9), []
    for (method, variant, protocol), own in results.read("intervals").groupby(KEY, sort=False):
        if "@" in variant:
            continue
        severe, covered = own[own["label"] >= severe_from], is_covered(own)
        row: Row = {"name": method_name(method), "severe_recordings": severe["sequence"].nunique()}
        row |= {"worst": covered.groupby(own["subject"]).mean().min()} | section_of(protocol)
        row |= estimate("all", results.mean(own, covered))
        row |= estimate("width", results.mean(own, own["upper"] - own["lower"]))
        rows.append(row | (estimate("severe", results.mean(severe, is_covered(severe))) if len(severe) else {}))
    columns = [Column("name", "Method"), Column("all", "All recordings", ".0%", True)]
    columns += [Column("severe", "Severe pain", ".0%", True), Column("severe_recordings", "Severe recordings", ",.0f")]
    columns += [Column("worst", "Worst subject", ".0%"), Column("width", "Mean width", f".{results.digits}f", True)]
    note = (
        f"The intervals aim to hold {results.study.recommended.coverage:.0%} of labels over all recordings, and "
        f"promise nothing for one subject or one level of pain. Severe means a label of {severe_from:g} or more."
    )
    return Table("How often the prediction interval holds the label", columns, rows, [note, INTERVALS])


def health(results: Results) -> Table:
    """At the setting that late fusion chose most often."""
    chosen = results.choices(("gram_gak", "late_fusion", results.protocols[0]))
    usual, folds = Counter(map(_setting, chosen.to_dict("records"))).most_common(1)[0]
    rows = [row for row in results.read("health").to_dict("records") if _setting(row) == usual]
    columns = [Column("kernel", "Kernel"), Column("p05", "5th percentile", ".3g"), Column("median", "Median", ".3g")]
    columns += [Column("p95", "95th percentile", ".3g"), Column("least_eigenvalue", "Least eigenvalue", ".3g")]
    columns.append(Column("length_share", "Explained by clip length", ".1%"))
    findings = {
        "is close to the identity, so its model can do little but predict a constant": lambda row: row["p95"] < 0.01,
        "is close to constant, so it hardly tells recordings apart": lambda row: row["p05"] > 0.99,
        "is not positive semi-definite": lambda row: row["least_eigenvalue"] < -1e-4,
        "measures mostly the length of the clips": lambda row: row["length_share"] > 0.5,
    }
    notes = [f"This setting was chosen most often: in {folds} of {counted(len(chosen), 'fold')}."]
    for finding, holds in findings.items():
        if names := [str(row["kernel"]) for row in rows if holds(row)]:
            notes.append(f"Warning: the kernel {finding} ({', '.join(names)}).")
    return Table(f"Kernel values between recordings at {usual}", columns, rows, notes)


def _setting(row: Row) -> str:
    return f"λ = {smoothing_name(row['lambda'])}, σ = {float(row['sigma']):g}, {float(row['sampling']):.0%} of frames"
