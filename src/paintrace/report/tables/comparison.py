"""Every method and control on the same folds: overall, by stratum, and variant by variant."""

from paintrace.evaluation.keys import Row, key_of
from paintrace.files.csv_files import from_text
from paintrace.report.results import Results, estimate, is_missing
from paintrace.report.tables.common import NAMED, error_column, section_of, usual_notes
from paintrace.report.tables.table import IDENTITY, SECTION, Column, Table
from paintrace.report.wording import AUC_NOTE, MEASURES, listed, method_name, protocol_name, row_name

_AUC = Column("auc", "AUC", ".3f", interval=True)
_POOLED = Column("auc_pooled", "Pooled AUC", ".3f", interval=True)
_SIZES = [Column("recordings", "Recordings", ",.0f"), Column("subjects", "Subjects", ",.0f")]
_GAINS = {"strongest_control": "strongest control", "main_method": "first method"}


def comparison(results: Results) -> Table:
    rows: list[Row] = []
    rivals: dict[str, dict[str, None]] = {}
    for protocol in results.protocols:
        for row in results.mains(protocol) + results.controls(protocol):
            rows.append(row | {"name": row_name(row)} | section_of(protocol))
            for question in _GAINS:
                if paired := results.compared(question, key_of(row)):
                    rows[-1] |= _gain(question, paired)
                    name = method_name(paired["against_method"], paired["against_variant"])
                    if question == "strongest_control":
                        name = f"{name.lower()} (by {MEASURES[paired['measure']]}, {protocol_name(protocol)})"
                    rivals.setdefault(_GAINS[question], {})[name] = None
    pooled = any(row.get("strongest_control_measure") == MEASURES["auc_pooled"] for row in rows)
    columns = [*IDENTITY, Column("name", "Method"), Column("calibration", "Calibration")]
    columns += [*(column._replace(heading="") for column in _SIZES), error_column(results, "mae")]
    columns += [error_column(results, "rmse"), Column("icc", interval=True), _AUC]
    columns += [_POOLED if pooled else _POOLED._replace(heading="")]
    columns += [Column("within_r", "Within-subject r", ".2f", interval=True), Column("within_p", "p", ".3f")]
    for question, rival in _GAINS.items():
        style = f".{max(results.digits, 2)}f"
        columns.append(Column(f"{question}_gain", f"Gain over {rival}", style, True, f"{question}_measure"))
        columns += [Column(f"{question}_{key}") for key in ("against", "verdict")]
    notes = ["Every row is tested on the same folds and recordings. p is from shuffling labels within subjects."]
    if rivals:
        notes.append("A gain is paired over subjects, and positive where the method is better.")
        notes += [f"The {rival}: {'; '.join(names)}." for rival, names in rivals.items()]
    if few := dict.fromkeys(r["protocol"] for r in rows if r.get("strongest_control_verdict") == "too few subjects"):
        notes.append(f"Under {listed(map(protocol_name, few))}, too few subjects are tested to trust any interval.")
    if any(not is_missing(row["auc_pooled"]) for row in rows):
        notes.append(f"{AUC_NOTE} In a gain, a control's AUC counts as at least 0.5.")
    return Table("Every method and control", columns, rows, notes + usual_notes(results, with_published=False))


def _gain(question: str, paired: Row) -> Row:
    cells = estimate("gain", [paired["gain"], paired["gain_low"], paired["gain_high"]])
    cells |= {"measure": MEASURES[paired["measure"]], "verdict": paired["verdict"]}
    cells["against"] = f"{paired['against_method']}/{paired['against_variant']}"
    return {f"{question}_{key}": value for key, value in cells.items()}


def strata(results: Results) -> Table:
    found = results.read("strata")
    found = found[~found["variant"].str.endswith("_extremes")].sort_values(["covariate", "stratum"], kind="stable")
    rows = []
    for protocol in results.protocols:
        for row in found[found["protocol"] == protocol].to_dict("records"):
            covariate = from_text(str(row["covariate"]))
            section = f"{covariate}: {row['stratum']} ({protocol_name(protocol)})"
            rows.append(row | {"covariate": covariate, "name": row_name(row), SECTION: section})
    columns = [Column("covariate"), Column("stratum"), *NAMED, Column("name", "Method"), *_SIZES]
    columns += [error_column(results, "mae"), error_column(results, "rmse"), _AUC]
    return Table("Test results by stratum", columns, rows, usual_notes(results, with_published=False))


def all_variants(results: Results) -> Table:
    rows = [row | section_of(row["protocol"]) for row in results.metrics.values()]
    columns = [Column("method", "Method"), Column("variant", "Variant"), _SIZES[0], error_column(results, "mae")]
    columns += [error_column(results, "rmse"), Column("icc", "ICC(3,1)", ".2f", interval=True), _AUC, _POOLED]
    note = "The best of many variants is partly luck: only the declared comparison is a test."
    return Table("Every variant", columns, rows, [note, *usual_notes(results, with_published=False)])
