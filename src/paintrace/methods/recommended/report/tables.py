"""The recommended model's tables."""

import pandas as pd

from paintrace.evaluation.keys import KEY, LEAST_SUBJECTS, Key, Row, estimate, key_of
from paintrace.report.phrases import number, sentence_case
from paintrace.report.results import Results, is_missing, quoted
from paintrace.report.tables.common import METHOD, error_column, section_of
from paintrace.report.tables.table import IDENTITY, Column, Table
from paintrace.report.weighting import Weighting, chosen_parts, over_folds
from paintrace.report.wording import INTERVALS, MEASURES, protocol_name, row_name

SEVERE = 0.7  # of the scale, as 7 is of 10


def key_under(protocol: str) -> Key:
    return "recommended", "fused", protocol


def cautions(results: Results) -> list[str]:
    if results.study.recommended.use_length:
        return ["The model also sees how long each recording is, so its gain may not come from the face."]
    return []


def weighting(results: Results, protocol: str) -> Weighting:
    key = key_under(protocol)
    shares = chosen_parts(results, key, "share")
    rows = [{"name": part} | over_folds("share", shares[part]) for part in shares]
    note = "The recommended model's shares are those of the spread of each part's contribution to its predictions."
    return Weighting(key, shares, [*rows, results.metrics[key] | {"name": "All regions"}], [note])


def is_covered(rows: pd.DataFrame) -> pd.Series:
    """1 where the label lies in its interval, otherwise 0."""
    return rows["label"].between(rows["lower"], rows["upper"]).astype(float)


def coverage(results: Results) -> Table:
    low, high = results.roster.scale
    severe_from, rows = round(low + SEVERE * (high - low), 9), []
    for key, own in results.read("intervals").groupby(KEY, sort=False):
        _, variant, protocol = key
        if "@" in variant:
            continue
        covered, severe = is_covered(own), own[own["label"] >= severe_from]
        row: Row = dict(zip(KEY, key, strict=True)) | {"name": row_name(results.metrics[key])} | section_of(protocol)
        row["worst"] = covered.groupby(own["subject"]).mean().min()
        row |= estimate("all", results.mean(own, covered))
        row |= estimate("width", results.mean(own, own["upper"] - own["lower"]))
        row["severe_recordings"] = severe["sequence"].nunique()
        if len(severe):
            row |= estimate("severe", results.mean(severe, is_covered(severe)))
        rows.append(row)
    columns = [*IDENTITY, METHOD, Column("all", "All recordings", ".0%", interval=True)]
    notes = [
        f"The intervals aim to hold {results.study.recommended.coverage:.0%} of labels over all recordings, and "
        f"promise nothing for one subject or one level of pain. Widths are in {results.unit}."
    ]
    first = next(row for row in rows if key_of(row) == key_under(results.protocols[0]))
    finding = (
        f"Under {protocol_name(first['protocol'])}, the model's intervals are {number(first['width'], results.style)} "
        f"points wide on average (scale {results.scale}), and hold {first['all']:.0%} of the labels."
    )
    if not results.two_valued:
        if "severe" in first:
            finding += f" For severe pain, they hold {first['severe']:.0%}."
        columns.append(Column("severe", "Severe pain", ".0%", interval=True))
        columns.append(Column("severe_recordings", "Severe recordings", ",.0f"))
        notes.append(f"Severe means a label of {severe_from:g} or more.")
    columns += [Column("worst", "Worst subject", ".0%"), error_column(results, "width", "Mean width")]
    return Table("How often the prediction interval holds the label", columns, rows, [*notes, INTERVALS], [finding])


def learning_curve(results: Results) -> Table:
    rows = results.read("learning_curve").to_dict("records")
    measure = rows[0]["measure"]
    name, style = MEASURES[measure], results.style_of(measure)
    columns = [
        Column("training_subjects", "Training subjects", ",.0f"),
        Column("models", "Models", ",.0f"),
        Column("measure"),
    ]
    columns.append(Column("value", sentence_case(name), style, interval=True))
    columns.append(Column("gain", "Gain over the row above", style, interval=True))
    note = (
        "Each row pools a few models, each trained on a random set of subjects and tested on all the rest. The "
        "intervals are over the tested subjects, and do not show how much other training subjects would change the "
        "result."
    )
    findings = []
    if len(rows) > 1 and not is_missing(rows[-1]["gain"]):
        first, before, last = rows[0], rows[-2], rows[-1]
        findings.append(
            f"The {name} is {number(first['value'], style)} with {first['training_subjects']} training subjects, and "
            f"{number(last['value'], style)} with {last['training_subjects']}. The last step, from "
            f"{before['training_subjects']}, gains {quoted(last, 'gain', style)}."
        )
        if last["gain_low"] > 0 and last["subjects"] >= LEAST_SUBJECTS:
            findings.append("The model was still improving, so more subjects would probably help it.")
        else:
            findings.append("That does not show whether more subjects would help it.")
    return Table("Learning curve of the recommended model", columns, rows, [note, INTERVALS], findings)
