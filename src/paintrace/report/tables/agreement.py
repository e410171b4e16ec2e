"""How near the estimates lie to the labels, and whether they mean what they say."""

from math import isclose

from paintrace.evaluation.keys import Row, with_interval
from paintrace.report.phrases import number, sentence_case
from paintrace.report.results import Results, is_missing, quoted
from paintrace.report.tables.common import METHOD, NAMED, error_column, method_and_control_rows, usual_notes
from paintrace.report.tables.table import Column, Table
from paintrace.report.wording import name_in_sentence, protocol_name

CONSTANTS = ("training_mean", "training_median")


def _estimate_rows(results: Results) -> list[Row]:
    return [row for row in method_and_control_rows(results) if not is_missing(row["mae"])]


def limits_of(results: Results, row: Row) -> str:
    return f"{number(row['loa_lower'], results.style)} to {number(row['loa_upper'], results.style)}"


def agreement(results: Results) -> Table:
    tenth = (results.roster.scale[1] - results.roster.scale[0]) / 10
    near, fairly_near = f"{tenth:g} point" if tenth == 1 else f"{tenth:g} points", f"{2 * tenth:g} points"
    columns = [*NAMED, METHOD, error_column(results, "bias", "Bias")]
    columns += [error_column(results, "loa_lower", "Lower limit"), error_column(results, "loa_upper", "Upper limit")]
    columns += [Column("within_1", f"Within {near}", ".0%", True)]
    columns += [Column("within_2", f"Within {fairly_near}", ".0%", True)]
    columns.append(error_column(results, "mae_by_subject", "MAE, each subject counting alike"))
    protocol = results.protocols[0]
    leader = results.estimates(protocol)[0]
    faceless = max((row for row in results.controls(protocol) if not row["uses_face"]), key=lambda row: row["within_2"])
    finding = (
        f"Under {protocol_name(protocol)}, {name_in_sentence(leader)} comes within {fairly_near} of the label for "
        f"{leader['within_2']:.0%} of recordings, and its limits of agreement are {limits_of(results, leader)} points. "
        f"Without the face, {name_in_sentence(faceless)} comes as near for {faceless['within_2']:.0%}."
    )
    note = (
        f"All in {results.unit}. Bias is the mean of prediction less label. The limits of agreement should hold 95% of "
        "those differences, and allow for several recordings of one subject."
    )
    return Table("Agreement with the label", columns, _estimate_rows(results), [note, *usual_notes(results)], [finding])


def _is_constant(results: Results, row: Row) -> bool:
    """A line on what never varies, such as the length of equal clips, is the training mean under another name."""
    mean = next(each for each in results.controls(row["protocol"]) if each["method"] == "training_mean")
    return row["method"] in CONSTANTS or (row["role"] == "control" and isclose(row["rmse"], mean["rmse"]))


def calibration(results: Results) -> Table:
    """Without the constants, which differ between folds only by the labels that each fold holds out."""
    rows = [row for row in _estimate_rows(results) if not _is_constant(results, row)]
    columns = [*NAMED, METHOD, Column("calibration_slope", "Calibration slope", ".2f", interval=True)]
    columns.append(error_column(results, "calibration_intercept", "Calibration intercept"))
    columns.append(Column("icc", "ICC(3,1)", ".2f", interval=True))
    note = (
        "The line is that of labels on predictions: at best its slope is 1 and its intercept 0. A slope below 1 means "
        "that predictions are too extreme, and one above 1 that they are too timid. Holding a subject out moves the "
        "training mean away from them, so a method that hardly varies can get a negative slope. This sense of "
        "“calibration” has nothing to do with calibration to the person."
    )
    findings = _slope_findings(results.estimates(results.protocols[0])[0])
    return Table("Calibration of the predictions", columns, rows, [note, *usual_notes(results)], findings)


def _slope_findings(row: Row) -> list[str]:
    _, low, high = (row[column] for column in with_interval("calibration_slope"))
    if is_missing(low):
        return []
    if high < 0:
        meaning = "its higher predictions go with lower labels"
    elif high < 1:
        meaning = "its predictions are more extreme than the labels bear out"
    elif low > 1:
        meaning = "its predictions stay too near the middle"
    elif low <= 0:
        meaning = "that is too uncertain to judge"
    else:
        meaning = "the interval includes the ideal of 1"
    slope = quoted(row, "calibration_slope", ".2f")
    return [f"{sentence_case(name_in_sentence(row))} has a calibration slope of {slope}: {meaning}."]
