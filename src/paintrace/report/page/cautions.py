"""What undermines an answer, and so stands beside it."""

from collections.abc import Iterator

from paintrace.evaluation.keys import Row
from paintrace.evaluation.quality import LEFT_OUT
from paintrace.report.contents import reporting_of
from paintrace.report.items import function_named
from paintrace.report.phrases import counted, number
from paintrace.report.results import Results, is_missing
from paintrace.report.wording import CALIBRATIONS, is_outside

MUCH_LEFT_OUT = 0.1  # of the listed recordings
SIGNIFICANT = 0.05


def about_method(results: Results, row: Row) -> list[str]:
    """Why a row of metrics.csv may not show what the face tells."""
    if is_outside(row["variant"]):
        return [
            "These predictions were made elsewhere. It is unchecked whether they use only the face, and whether they "
            "kept to the folds."
        ]
    reporting = reporting_of(results.study).get(row["method"])
    return function_named(reporting.cautions)(results) if reporting and reporting.cautions else []


def about_design(results: Results, row: Row, is_win: bool) -> Iterator[str]:
    """Why the primary result may not hold for the next patient."""
    if row["calibration"] in CALIBRATIONS:
        yield CALIBRATIONS[row["calibration"]]
    if is_win and not is_missing(row["within_p"]) and row["within_p"] >= SIGNIFICANT:
        yield (
            f"It was not shown to follow changes within a person (r = {number(row['within_r'], '.2f')}, "
            f"p = {row['within_p']:.2f}), so its gain may come from differences between people."
        )
    if "quality" in results.paths:  # an early answer does not wait for it
        left_out = results.read("quality").drop_duplicates("sequence")["status"] == LEFT_OUT
        if left_out.mean() >= MUCH_LEFT_OUT:
            yield (
                f"{left_out.sum():,} of the {counted(len(left_out), 'listed recording')} were left out, and the "
                "answer may not hold for recordings like those."
            )
