"""Szczapa et al.'s Tables 1 and 2: validation error at every setting."""

import pandas as pd

from paintrace.evaluation.keys import Row, estimate
from paintrace.methods.gram.report import published
from paintrace.methods.gram.report.variants import source_note
from paintrace.methods.gram.report.wording import smoothing_name
from paintrace.report.results import Results
from paintrace.report.tables.common import NAMED, control_rows, error_column, usual_notes
from paintrace.report.tables.table import ACROSS, SECTION, Column, Table
from paintrace.report.wording import protocol_name

SETTING = ["sigma", "lambda", "sampling"]


def validation_sums(results: Results, protocol: str) -> pd.DataFrame:
    """Recordings and absolute error of late fusion, by setting and subject, in the paper's order."""
    rows = results.rows("validation", ("gram_gak", "late_fusion", protocol))
    # No smoothing counts as λ = 0 for a moment, so that it sorts first.
    rows = rows.assign(**{"lambda": pd.to_numeric(rows["lambda"], errors="coerce").fillna(0)})
    sums = rows.groupby([*SETTING, "subject"], as_index=False)[["recordings", "absolute_error"]].sum()
    return sums.assign(**{"lambda": [smoothing_name(value or None) for value in sums["lambda"]]})


def validation_grid(results: Results, protocol: str) -> Table:
    sums = validation_sums(results, protocol)
    rows: list[Row] = []
    resampling = results.resampling(sums)
    for (sigma, smoothing, sampling), own in sums.groupby(SETTING, sort=False):
        errors, counts = resampling.sums(own, own["absolute_error"].to_numpy(), own["recordings"].to_numpy())
        theirs = dict(zip(published.SAMPLINGS, published.GRID[protocol].get((sigma, smoothing), ()), strict=False))
        rows.append(
            {"method": "gram_gak", "variant": "late_fusion", "protocol": protocol, "calibration": "none"}
            | dict(zip(SETTING, (sigma, smoothing, sampling), strict=True))
            | {"name": f"σ = {sigma:g}, λ = {smoothing}", ACROSS: f"{sampling:.0%}", "scored_on": "validation"}
            | {"published_mae": theirs.get(sampling), SECTION: "Late fusion, on validation subjects"}
            | estimate("mae", resampling.interval(errors / counts))
        )
    least = min(rows, key=lambda row: row["mae"])
    tested = {SECTION: "Controls, on test subjects; sampling does not affect them", "scored_on": "test"}
    columns = [*NAMED, *map(Column, [*SETTING, "scored_on"]), Column("name", "Setting")]
    columns += [error_column(results, "mae", "{} of frames"), Column("published_mae", "Published", ".2f")]
    note = (
        f"Ours is least at {least['name']} and {least[ACROSS]} of frames. C and the weights were chosen on these "
        "same validation recordings, so the errors are optimistic, and the controls' are not."
    )
    return Table(
        f"Validation MAE by setting, {protocol_name(protocol)}",
        columns,
        rows + [row | tested for row in control_rows(results, protocol)],
        [note, source_note(results), *usual_notes(results)],
    )
