"""The associations stage: how each facial action goes with the label, within and between subjects."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from paintrace.evaluation.cohort import load_roster
from paintrace.evaluation.keys import Row, estimate, with_interval
from paintrace.evaluation.measures import between_subject_correlation, within_subject_correlation
from paintrace.evaluation.resampling import Resampling, Z
from paintrace.files.csv_files import write_marked
from paintrace.files.storage import PathLike
from paintrace.trajectories.actions import ACTIONS
from paintrace.trajectories.subject import load_descriptions

COLUMNS = ("action", "recordings", "subjects", *with_interval("within_r"), *with_interval("between_r"))


def write_associations(
    features: str, seed: int, cohort: PathLike, trajectories: Sequence[PathLike], associations: PathLike
) -> None:
    """Write a row for each action that the tracker shows, from the scored recordings of `dataset`."""
    roster, (people, _) = load_roster(cohort), load_descriptions(trajectories, features)
    described = {sequence: description for person in people for sequence, description in person.items()}
    members = [member for member in roster.members if not member.external]
    recordings = pd.DataFrame([(m.subject, m.label) for m in members], columns=["subject", "label"])
    rises = pd.DataFrame([described[member.sequence].rises for member in members], columns=ACTIONS)
    write_marked(associations, COLUMNS, association_rows(recordings, rises, seed), roster.simulated)


def association_rows(recordings: pd.DataFrame, rises: pd.DataFrame, seed: int) -> Iterator[Row]:
    """Correlate each column of `rises` with the label.

    Parameters
    ----------
    recordings : pandas.DataFrame
        With the columns subject and label.
    rises : pandas.DataFrame
        With the same rows, and a column for each action; NaN where it was not measured.
    seed : int
        Of the intervals.
    """
    for action, values in rises.items():
        rows = recordings.assign(fold=0, prediction=values).dropna()
        if rows.empty:
            continue
        resampling = Resampling.of(rows["subject"], seed)
        row = {"action": action, "recordings": len(rows), "subjects": len(resampling.subjects)}
        within = resampling.interval(within_subject_correlation(rows, resampling), at_least_t=True)
        between = resampling.interval(between_subject_correlation(rows, resampling))
        between = between.including(*_fisher_interval(between.value, len(resampling.subjects)))
        row |= estimate("within_r", np.clip(within, -1, 1).tolist())
        yield row | estimate("between_r", np.clip(between, -1, 1).tolist())


def _fisher_interval(correlation: float, subjects: int) -> tuple[float, float]:
    """The 95% interval for normal values. Percentiles alone are too narrow for few subjects."""
    if subjects <= 3:
        return -1.0, 1.0
    z, margin = np.arctanh(np.clip(correlation, -0.9999, 0.9999)), Z / np.sqrt(subjects - 3)
    return np.tanh(z - margin), np.tanh(z + margin)
