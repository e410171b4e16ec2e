"""Paired comparisons: the same resampled subjects for a method and for what it is held against."""

from collections.abc import Iterator

import numpy as np

from paintrace.evaluation.keys import KEY, WITH_COVARIATES, Key, Row
from paintrace.evaluation.measures import LEAST_SUBJECTS
from paintrace.evaluation.scorer import Scorer

COMPARISON_COLUMNS = (
    *KEY, "question", "measure", "against_method", "against_variant", "value", "against_value",
    "gain", "gain_low", "gain_high", "verdict", "simulated",
)  # fmt: skip


def comparison_rows(scorer: Scorer) -> Iterator[Row]:
    """Each main variant against the strongest control and the first method, and what it adds to the covariates."""
    roles = {key: scorer.variants[key[:2]] for key in scorer.groups}
    mains = [key for key, about in roles.items() if about["role"] == "main"]
    for key in mains:
        measure = _measure(scorer, key)
        rivals = [
            k for k, about in roles.items() if k[2] == key[2] and about["role"] == "control" and about["rows"] == "all"
        ]
        yield _row(scorer, "strongest_control", measure, key, _strongest(scorer, measure, rivals))
        first = next(other for other in mains if other[2] == key[2])
        if first != key:
            shared = measure if measure != "mae" else _measure(scorer, first)
            yield _row(scorer, "main_method", shared, key, first)
        if (added := (key[0], key[1] + WITH_COVARIATES, key[2])) in roles:
            measure, rivals = _measure(scorer, added), [k for k in rivals if k[0].startswith("covariates")]
            yield _row(scorer, "face_adds", measure, added, _strongest(scorer, measure, rivals))


def _strongest(scorer: Scorer, measure: str, controls: list[Key]) -> Key:
    return max(controls, key=lambda control: np.nan_to_num(_merit(scorer, measure, control)[0], nan=-np.inf))


def _measure(scorer: Scorer, key: Key) -> str:
    """AUC for scores and for two-valued labels; pooled only where no pair is like-trained."""
    if scorer.variants[key[:2]]["kind"] == "estimate" and not scorer.two_valued:
        return "mae"
    return "auc_pooled" if np.isnan(scorer.draws("auc", key)[0]) else "auc"


def _merit(scorer: Scorer, measure: str, key: Key) -> np.ndarray:
    draws = scorer.draws(measure, key)
    if measure == "mae":
        return -draws
    # Pooling can put a control far below chance, and beating that would prove nothing.
    return np.fmax(draws, 0.5) if scorer.variants[key[:2]]["role"] == "control" else draws


def _row(scorer: Scorer, question: str, measure: str, key: Key, against: Key) -> Row:
    resampling = scorer.resampling(scorer.groups[key])
    ours, theirs = _merit(scorer, measure, key), _merit(scorer, measure, against)
    gain, low, high = resampling.interval(ours - theirs)
    verdict = "better" if low > 1e-9 else "worse" if high < -1e-9 else "no clear difference"
    verdict = verdict if len(resampling.subjects) >= LEAST_SUBJECTS else "too few subjects"
    figures = abs(ours[0]), abs(theirs[0]), gain, low, high
    cells = *key, question, measure, *against[:2], *figures, verdict, scorer.roster.simulated
    return dict(zip(COMPARISON_COLUMNS, cells, strict=True))
