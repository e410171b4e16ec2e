"""Who was listed, who was scored, what they are like, and what was missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from paintrace.evaluation.keys import Row
from paintrace.evaluation.quality import EXCLUDED, LACKS_FEATURES, REFERENCE, UNRATED, USED
from paintrace.methods.columns import are_amounts, as_numbers
from paintrace.report.phrases import counted, listed, number, size_of
from paintrace.report.results import Results
from paintrace.report.tables.common import RECORDINGS, SUBJECTS
from paintrace.report.tables.table import SECTION, Column, Table

MOST_CATEGORIES = 12


class Step(NamedTuple):
    name: str  # in the CSV
    title: str
    phrase: str = ""  # after a count of recordings, for those that are not scored


LISTED, SCORED = Step("listed", "Listed"), Step("scored", "Scored")
# By the `reason` in quality.csv, or its `status` where there is none.
STEPS = {
    UNRATED: Step("unrated", "Unrated", "without a rating"),
    EXCLUDED: Step("excluded", "Excluded by the study", "excluded by the study"),
    LACKS_FEATURES: Step("failed", "Failed: lacks the study's features", "without the study's features"),
    REFERENCE: Step("reference", "Reference only", "used only as a reference"),
    USED: SCORED,
}


def dataset_name(results: Results, is_external: bool) -> str:
    """Nothing, if the study has only one."""
    if results.study.test_dataset is None:
        return ""
    return "External data" if is_external else "Development data"


def flows(results: Results) -> dict[str, dict[Step, Row]]:
    """For each data set, the counts of recordings and subjects at each step."""
    recordings = results.read("quality").drop_duplicates("sequence")
    found = {}
    for is_external, own in recordings.groupby("external"):
        fates = own["reason"].astype(object).fillna(own["status"])
        parts = {LISTED: own} | {step: own[fates == fate] for fate, step in STEPS.items()}
        found[dataset_name(results, bool(is_external))] = {
            step: {"recordings": len(part), "subjects": len(set(part["subject"]) - {""})}
            for step, part in parts.items()
        }
    return found


def flow_sentence(steps: dict[Step, Row]) -> str:
    start, end = steps[LISTED], steps[SCORED]
    reasons = [f"{n['recordings']:,} {step.phrase}" for step, n in steps.items() if step.phrase and n["recordings"]]
    if not reasons:
        return f"Nothing was left out: all {size_of(**start)} that were listed were scored."
    text = f"Of {size_of(**start)} that were listed, we scored {size_of(**end)}, leaving {listed(reasons)}."
    if end["subjects"] < start["subjects"]:
        text += f" That left {counted(start['subjects'] - end['subjects'], 'subject')} with no scored recording."
    return text


def flow(results: Results) -> Table:
    rows, findings = [], []
    for dataset, steps in flows(results).items():
        findings.append(f"{dataset}. {flow_sentence(steps)}" if dataset else flow_sentence(steps))
        for step, counts in steps.items():
            if counts["recordings"] or step != STEPS[REFERENCE]:
                rows.append(counts | {"dataset": dataset, SECTION: dataset, "step": step.name, "name": step.title})
    columns = [Column("dataset"), Column("step"), Column("name", "Step"), RECORDINGS, SUBJECTS]
    note = "A subject counts at every step where they have a recording, so only the recordings add up."
    return Table("The flow of people and recordings", columns, rows, [note], findings)


def participants(results: Results) -> Table:
    rows = []
    for is_external, own in results.members.groupby("external"):
        dataset = dataset_name(results, bool(is_external))
        rows += [row | {"dataset": dataset, SECTION: dataset} for row in _characteristics(results, own)]
    columns = [Column("dataset"), Column("name", "Characteristic"), Column("of", "Counted over")]
    columns += [Column("summary", "Value"), *map(Column, ["count", "share", "mean", "sd", "median", "least", "most"])]
    columns.append(Column("missing", "Missing", ",.0f"))
    note = "Of the scored recordings. A covariate that never changes within a subject is counted over subjects."
    return Table("Participants and recordings", columns, rows, [note], missing_covariates(results))


def missing_covariates(results: Results) -> list[str]:
    """A sentence, if the study has covariates."""
    members, covariates = results.roster.members, results.roster.covariates
    counts = {name: sum(not member.columns[name] for member in members) for name in covariates}
    gaps = [f"“{name}” for {count:,}" for name, count in counts.items() if count]
    if gaps:
        return [f"Covariates were missing: {listed(gaps)} of {counted(len(members), 'scored recording')}."]
    return ["No covariate was missing."] if covariates else []


def _characteristics(results: Results, own: pd.DataFrame) -> Iterator[Row]:
    sizes = own["subject"].value_counts()
    yield {"name": "Subjects", "count": len(sizes), "summary": f"{len(sizes):,}"}
    yield {"name": "Recordings", "count": len(own), "summary": f"{len(own):,}"}
    yield {"name": "Recordings of one subject", "of": "subjects"} | _amounts(sizes)
    rates = results.read("quality").drop_duplicates("sequence").set_index("sequence")["fps"]
    yield {"name": "Length, in seconds", "of": "recordings"} | _amounts(own["frames"] / own["sequence"].map(rates))
    if not results.two_valued:
        yield {"name": f"{results.label}, {results.scale}", "of": "recordings"} | _amounts(own["label"])
    yield {"name": results.classes[1], "of": "recordings"} | _count(own["label"] > results.threshold)
    for name in results.roster.covariates:
        everyones = np.array([member.columns[name] for member in results.roster.members])
        cells = pd.Series(everyones)[own.index]
        is_personal = cells.groupby(own["subject"]).nunique().max() == 1
        if is_personal:
            cells = cells.groupby(own["subject"]).first()
        for row in _covariate(name, cells, are_amounts(everyones)):
            yield row | {"of": "subjects" if is_personal else "recordings"}


def _covariate(name: str, cells: pd.Series, is_amount: bool) -> Iterator[Row]:
    given = cells[cells != ""]
    first: Row = {"name": name, "missing": len(cells) - len(given)}
    if is_amount and len(given):
        yield first | _amounts(pd.Series(as_numbers(np.array(given, str))))
        return
    usual = given.value_counts().index[:MOST_CATEGORIES]
    given = given.where(given.isin(usual), "(other)")
    yield first
    for category in sorted(given.unique()):
        yield {"name": f"{name}: {category}"} | _count(given == category)


def _amounts(values: pd.Series) -> Row:
    row = {"mean": values.mean(), "sd": values.std(), "median": values.median()}
    row |= {"least": values.min(), "most": values.max()}
    shown = {key: number(float(f"{round(value, 9):.3g}"), "g") for key, value in row.items()}
    mean = "mean {mean} (SD {sd})" if len(values) > 1 else "mean {mean}"
    return row | {"summary": (mean + ", median {median}, range {least} to {most}").format(**shown)}


def _count(holds: pd.Series) -> Row:
    return {"count": int(holds.sum()), "share": holds.mean(), "summary": f"{holds.sum():,} ({holds.mean():.0%})"}
