"""What was read, and what the readers noted."""

from paintrace.evaluation.quality import LEFT_OUT
from paintrace.report.results import Results
from paintrace.report.tables.common import RECORDINGS, SUBJECTS
from paintrace.report.tables.table import Column, Table
from paintrace.report.wording import layout_name

MOST_NOTES = 200
_FRAMES = {"frames": "Frames", "filled": "Frames filled", "left_out": "Frames left out"}


def quality(results: Results) -> Table:
    read = results.read("quality").dropna(subset="features")
    rows = []
    for (features, status), own in read.groupby(["features", "status"], sort=False):
        row = {"features": features, "status": status, "recordings": len(own), "subjects": own["subject"].nunique()}
        row["tracker"] = ", ".join(own["tracker"].dropna().unique())
        row["layout"] = ", ".join(map(layout_name, own["layout"].dropna().unique()))
        rows.append(row | {"fps": own["fps"].median()} | own[list(_FRAMES)].sum(min_count=1).to_dict())
    columns = [Column(key, key.capitalize()) for key in ("features", "status", "tracker", "layout")]
    columns += [RECORDINGS, SUBJECTS, *(Column(key, heading, ",.0f") for key, heading in _FRAMES.items())]
    columns.append(Column("fps", "Frames a second", "g"))
    note = (
        f"Tracking gaps of up to {results.study.dataset.reading.max_gap:g} s are filled, and the frames of longer ones "
        "are left out. quality.csv, beside this report, has a row for each recording."
    )
    return Table("What was read", columns, rows, [note])


def remarks(results: Results) -> Table:
    """Recordings that were left out come first."""
    noted = results.read("quality").dropna(subset="notes")
    noted = noted.sort_values("status", key=lambda status: status != LEFT_OUT, kind="stable")
    columns = [Column(key, key.capitalize()) for key in ("sequence", "features", "status", "notes")]
    notes = [f"These are the first {MOST_NOTES} of {len(noted):,} in quality.csv."] if len(noted) > MOST_NOTES else []
    rows = noted.head(MOST_NOTES).to_dict("records")
    return Table("Notes on recordings, and why any was left out", columns, rows, notes, folded=True)
