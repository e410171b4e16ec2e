"""How each facial action goes with the label, within and between people."""

from paintrace.evaluation.keys import LEAST_SUBJECTS, Row
from paintrace.report.results import Results, is_missing, quoted
from paintrace.report.tables.common import RECORDINGS, SUBJECTS
from paintrace.report.tables.table import Column, Table
from paintrace.report.wording import INTERVALS
from paintrace.trajectories.measures import PAIN_INDEX, TITLES

SIDES = {"within_r": "Within people", "between_r": "Between people"}


def action_rows(results: Results) -> list[Row]:
    return [row | {"name": TITLES[row["action"]]} for row in results.read("associations").to_dict("records")]


def explanation(results: Results) -> str:
    return (
        f"Each is the correlation of {results.label} with how far the action rises within a recording. Within people, "
        "it asks whether someone shows more of it in their higher-rated recordings. Between people, it asks whether "
        "those with higher mean ratings show more of it on average. No model is involved."
    )


def actions(results: Results) -> Table:
    rows = action_rows(results)
    columns = [Column("action"), Column("name", "Action"), RECORDINGS, SUBJECTS]
    columns += [Column(key, f"{side}, r", ".2f", interval=True) for key, side in SIDES.items()]
    caution = (
        "These are exploratory: the intervals do not allow for the number of actions, and actions move together. "
        "The pain index is a sum of several of them. They are measured by paintrace, and are not FACS codes."
    )
    findings = [finding for key in SIDES for finding in _strongest(results, rows, key)]
    notes = [explanation(results), caution, INTERVALS]
    return Table(f"Facial actions and {results.label}", columns, rows, notes, findings)


def _strongest(results: Results, rows: list[Row], key: str) -> list[str]:
    single = [row for row in rows if row["action"] != PAIN_INDEX and not is_missing(row[key])]
    if not single:
        return [f"{SIDES[key]}, too little varies to give a correlation."]
    best = max(single, key=lambda row: abs(row[key]))
    text = (
        f"{SIDES[key]}, the single action that goes most closely with {results.label} is “{best['name'].lower()}”: r = "
        f"{quoted(best, key, '.2f')}."
    )
    is_clear = best[f"{key}_low"] > 0 or best[f"{key}_high"] < 0
    if not is_clear or best["subjects"] < LEAST_SUBJECTS:
        text += " Even that may be chance."
    return [text]
