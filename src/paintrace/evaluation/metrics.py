"""The metrics stage: every variant's measures with intervals over subjects, overall and by stratum."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from paintrace.evaluation import measures
from paintrace.evaluation.cohort import Roster, load_roster
from paintrace.evaluation.comparisons import COMPARISON_COLUMNS, comparison_rows
from paintrace.evaluation.keys import KEY, PERMUTATIONS, Row, with_interval
from paintrace.evaluation.scorer import MEASURES, Scorer
from paintrace.files.csv_files import read_csv, write_csv
from paintrace.files.storage import PathLike
from paintrace.methods.columns import are_amounts, as_numbers

_VALUES = [column for name in MEASURES for column in with_interval(name)]
COLUMNS = (*KEY, "role", "calibration", "uses_face", "recordings", "subjects", *_VALUES, "within_p", "simulated")
MOST_STRATA = 20


def permutation_p(rows: pd.DataFrame, seed: int) -> float:
    """How often labels, shuffled within each subject, follow the predictions at least as well."""
    labels, predictions = measures.centred_within_subjects(rows)
    centred = rows.assign(label=labels, prediction=predictions)
    # A recording that is tested in several folds keeps one label in all of them.
    recordings = centred.groupby(["subject", "sequence"]).agg({"label": "first", "prediction": "sum"})
    if (recordings.abs().max() <= 1e-9).any():  # labels or predictions never vary within a subject
        return np.nan
    rng, shuffled = np.random.default_rng(seed), np.zeros(PERMUTATIONS)
    for _, own in recordings.groupby("subject"):
        orders = rng.permuted(np.tile(own["label"].to_numpy(), (PERMUTATIONS, 1)), axis=1)
        shuffled += orders @ own["prediction"].to_numpy()
    observed = recordings["label"] @ recordings["prediction"]
    return (1 + np.sum(shuffled >= observed - 1e-9)) / (1 + PERMUTATIONS)


def strata_of(roster: Roster, covariate: str) -> dict[str, str]:
    """Each sequence's stratum: its category, or the third of the range that a number falls in."""
    cells = np.array([member.columns[covariate] for member in roster.members])
    names = [cell or "(empty)" for cell in cells.tolist()]
    if are_amounts(cells):
        given = pd.Series(as_numbers(cells)).dropna()
        for _, third in given.groupby(np.searchsorted(np.quantile(given, [1 / 3, 2 / 3]), given)):
            span = f"{third.min():g} to {third.max():g}"
            for i in third.index:
                names[i] = span
    common = set(pd.Series(names).value_counts().index[:MOST_STRATA])
    return {m.sequence: name if name in common else "(other)" for m, name in zip(roster.members, names, strict=True)}


def _stratum_rows(scorer: Scorer) -> Iterator[Row]:
    for covariate in scorer.roster.covariates:
        strata = strata_of(scorer.roster, covariate)
        for key, rows in scorer.groups.items():
            if scorer.about(key)["role"] != "other":
                for stratum, inside in rows.groupby(rows["sequence"].map(strata)):
                    yield scorer.row(key, inside) | {"covariate": covariate, "stratum": stratum}


def write_metrics(
    job: int,
    cohort: PathLike,
    predictions: PathLike,
    variants: PathLike,
    metrics: PathLike,
    strata: PathLike,
    comparisons: PathLike,
) -> None:
    """The job's one setting is the seed."""
    scorer = Scorer(load_roster(cohort), read_csv(predictions), read_csv(variants), job)
    rows = [scorer.row(key, group) | {"within_p": permutation_p(group, job)} for key, group in scorer.groups.items()]
    write_csv(metrics, COLUMNS, rows)
    write_csv(strata, ("covariate", "stratum", *(c for c in COLUMNS if c != "within_p")), _stratum_rows(scorer))
    write_csv(comparisons, COMPARISON_COLUMNS, comparison_rows(scorer))
