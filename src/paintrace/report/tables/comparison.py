"""Every method and control on the same folds: overall, by stratum, and variant by variant."""

from collections.abc import Iterator

from paintrace.evaluation.keys import PERMUTATIONS, TOO_FEW, UNCLEAR, Row, key_of, with_interval
from paintrace.files.csv_files import from_text
from paintrace.report.phrases import listed, sentence_case
from paintrace.report.results import Results, is_missing
from paintrace.report.tables import common
from paintrace.report.tables.common import AUC, METHOD, NAMED, POOLED_AUC, RECORDINGS, SUBJECTS, error_column
from paintrace.report.tables.table import IDENTITY, SECTION, Column, Table
from paintrace.report.wording import AUC_NOTE, MEASURES, POOLED_AUC_NOTE, RIVALS, method_name, protocol_name, row_name

_SHOWN_GAINS = ("without_face", "simple_face", "main_method")
_GAINS = ("strongest_control", *_SHOWN_GAINS)
MOST_UNFOLDED_STRATA = 40  # rows
MOST_EXTRAPOLATED = 2000  # subjects


def comparison(results: Results) -> Table:
    rows = common.method_and_control_rows(results)
    for row in rows:
        for question in _GAINS:
            if paired := results.comparisons.get((question, key_of(row))):
                row.update(_gain(question, paired))
    is_calibrated = any(row["calibration"] != "none" for row in rows)
    is_pooled = any(paired["measure"] == "auc_pooled" for paired in results.comparisons.values())
    columns = [*IDENTITY, METHOD, Column("calibration", "Calibrated to" if is_calibrated else "")]
    columns += [Column("recordings"), Column("subjects"), error_column(results, "mae"), error_column(results, "rmse")]
    columns += [Column("icc", interval=True), AUC, POOLED_AUC if is_pooled else POOLED_AUC._replace(heading="")]
    columns.append(Column("within_r", "Within-subject r", ".2f", interval=True))
    columns.append(Column("within_p", "p-value of that r", ".3f"))
    for question in _GAINS:
        heading = f"Gain over {RIVALS[question]}" if question in _SHOWN_GAINS else ""
        columns.append(Column(f"{question}_gain", heading, results.gain_style, True, f"{question}_measure"))
        columns += [Column(f"{question}_against"), Column(f"{question}_verdict")]
    return Table("Every method and control", columns, rows, [*_notes(results), *common.usual_notes(results)])


def _gain(question: str, paired: Row) -> Row:
    cells = {column: paired[column] for column in (*with_interval("gain"), "verdict")}
    cells["measure"] = MEASURES[paired["measure"]]
    cells["against"] = f"{paired['against_method']}/{paired['against_variant']}"
    return {f"{question}_{key}": value for key, value in cells.items()}


def _auc_note(results: Results) -> str:
    return f"Positive means {results.classes[1]}. {AUC_NOTE}"


def _notes(results: Results) -> Iterator[str]:
    yield (
        "Every row is tested on the same folds and recordings. MAE is the mean absolute error and RMSE the root mean "
        f"squared error, in {results.unit}. Within-subject r is how predictions follow one person's labels; its "
        f"one-sided p-value is from {PERMUTATIONS} shuffles of the labels within subjects."
    )
    yield _auc_note(results)
    for uses_face, kind in ((False, "Controls without the face"), (True, "Simple uses of the face")):
        controls = [row for row in results.controls(results.protocols[0]) if row["uses_face"] == uses_face]
        uses = dict.fromkeys(f"“{method_name(row['method']).lower()}” {results.uses(row)}" for row in controls)
        yield f"{kind}: {'; '.join(uses)}."
    yield "A gain is paired over subjects, and above 0 where the row is better."
    for question in _SHOWN_GAINS[:2]:
        rivals = dict.fromkeys(
            f"“{method_name(paired['against_method'], paired['against_variant']).lower()}” "
            f"(by {MEASURES[paired['measure']]}, {protocol_name(paired['protocol'])})"
            for paired in results.comparisons.values()
            if paired["question"] == question
        )
        if rivals:
            yield f"The {RIVALS[question]} is {listed(rivals)}."
    if any(paired["measure"] != "mae" for paired in results.comparisons.values()):
        yield "In a gain, the AUC of the control that it is over counts as at least 0.5."
    few = dict.fromkeys(paired["protocol"] for paired in results.comparisons.values() if paired["verdict"] == TOO_FEW)
    if few:
        yield f"Under {listed(map(protocol_name, few))}, too few subjects are tested to trust any interval."


def rough_count(subjects: float) -> str:
    """An extrapolated number of subjects, to two digits."""
    if subjects > MOST_EXTRAPOLATED:
        return f"over {MOST_EXTRAPOLATED:,}"
    return f"about {float(f'{subjects:.2g}'):,.0f}"


def more_subjects(results: Results) -> Table:
    """The methods' comparisons that their intervals leave open."""
    rows = []
    for (question, key), paired in results.comparisons.items():
        row = results.metrics[key]
        if question in RIVALS and row["role"] != "control" and paired["verdict"] == UNCLEAR:
            needed = paired["subjects_needed"]
            about = {"name": row_name(row), "against": sentence_case(RIVALS[question]), "subjects": row["subjects"]}
            about |= {
                "measure": MEASURES[paired["measure"]],
                "rough": "" if is_missing(needed) else rough_count(needed),
            }
            rows.append(paired | about | common.section_of(key[2]))
    columns = [*IDENTITY, Column("question"), METHOD, Column("against", "Against")]
    columns.append(Column("gain", "Gain", results.gain_style, interval=True, remark="measure"))
    columns += [SUBJECTS._replace(heading="Subjects tested"), Column("subjects_needed")]
    columns.append(Column("rough", "Subjects needed (extrapolated)"))
    note = (
        "This is an extrapolation, not a result. It takes the measured gain for the true one, and gives the number of "
        "subjects in all at which its interval would exclude 0 four times in five. A negative gain would be settled "
        "against the method. The true gain may lie anywhere in its interval, so the real number may be far larger, and "
        "more training subjects may change the gain itself."
    )
    return Table("Comparisons that remain open", columns, rows, [note, *common.usual_notes(results)])


def strata(results: Results) -> Table:
    found = results.read("strata")
    found = found[~found["variant"].str.endswith("_extremes")].sort_values(["covariate", "stratum"], kind="stable")
    rows = []
    for protocol in results.protocols:
        for row in found[found["protocol"] == protocol].to_dict("records"):
            covariate = from_text(str(row["covariate"]))
            section = f"{covariate}: {row['stratum']} ({protocol_name(protocol)})"
            rows.append(row | {"covariate": covariate, "name": row_name(row), SECTION: section})
    columns = [Column("covariate"), Column("stratum"), *NAMED, METHOD, RECORDINGS, SUBJECTS]
    columns += [error_column(results, "mae"), error_column(results, "rmse"), error_column(results, "bias", "Bias"), AUC]
    notes = [f"Errors are in {results.unit}. Bias is the mean of prediction less label."]
    notes.append(
        f"{_auc_note(results)} A stratum may have only one or two such pairs, or none, which leaves its AUC empty."
    )
    notes += common.usual_notes(results)
    return Table("Test results by stratum", columns, rows, notes, folded=len(rows) > MOST_UNFOLDED_STRATA)


def all_variants(results: Results) -> Table:
    rows = [row | common.section_of(row["protocol"]) for row in results.metrics.values()]
    columns = [Column("method", "Method"), Column("variant", "Variant"), Column("protocol"), RECORDINGS]
    columns += [error_column(results, "mae"), error_column(results, "rmse")]
    columns += [Column("icc", "ICC(3,1)", ".2f", interval=True), AUC, POOLED_AUC]
    notes = ["The best of many variants is partly luck, so these are exploratory."]
    notes += [_auc_note(results), POOLED_AUC_NOTE, *common.usual_notes(results)]
    return Table("Every variant", columns, rows, notes, folded=True)
