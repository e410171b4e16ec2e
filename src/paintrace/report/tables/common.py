"""What several tables share: columns, rows of methods and controls, and notes on what may be compared."""

from paintrace.evaluation.keys import Row
from paintrace.report.phrases import listed, sentence_case, size_of
from paintrace.report.results import Results
from paintrace.report.tables.table import IDENTITY, SECTION, Column
from paintrace.report.wording import CALIBRATIONS, INTERVALS, control_name, name_in_sentence, protocol_name, row_name

NAMED = [*IDENTITY, Column("calibration")]
METHOD = Column("name", "Method")
RECORDINGS = Column("recordings", "Recordings", ",.0f")
SUBJECTS = Column("subjects", "Subjects", ",.0f")
AUC = Column("auc", "AUC", ".3f", interval=True)
POOLED_AUC = Column("auc_pooled", "Pooled AUC", ".3f", interval=True)


def error_column(results: Results, key: str, heading: str = "") -> Column:
    """For a value in points of the label's scale, with its interval."""
    return Column(key, heading or key.upper(), results.style, interval=True)


def section_of(protocol: str) -> Row:
    return {SECTION: sentence_case(protocol_name(protocol))}


def control_rows(results: Results, protocol: str) -> list[Row]:
    return [row | {"name": control_name(row)} for row in results.controls(protocol)]


def method_and_control_rows(results: Results) -> list[Row]:
    """Each method's main variant and each control, in a section for each protocol."""
    return [
        row | {"name": row_name(row)} | section_of(protocol)
        for protocol in results.protocols
        for row in results.mains(protocol) + results.controls(protocol)
    ]


def published_note(results: Results, source: str) -> str:
    own = results.own_members
    size = size_of(len(own), own["subject"].nunique())
    if results.roster.simulated:
        return f"Published: {source}. Ours come from simulated data ({size}), so the two cannot be compared."
    return f"Published: {source}. Ours come from {size}, with our own choices where the paper is silent."


def calibration_notes(results: Results) -> list[str]:
    """How the study calibrates to the person, and which methods it does that for."""
    calibration, protocol = results.study.calibration, results.protocols[0]
    rows = results.mains(protocol) + results.controls(protocol)
    names = [name_in_sentence(row) for row in rows if row["calibration"] == calibration]
    if calibration not in CALIBRATIONS or not names:
        return []
    return [f"{CALIBRATIONS[calibration]} It applies only to {listed(names)}."]


def usual_notes(results: Results) -> list[str]:
    return [INTERVALS, *calibration_notes(results)]
