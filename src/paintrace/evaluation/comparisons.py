"""Paired comparisons: the same resampled subjects for a method and for what it is held against."""

import math
from collections.abc import Iterator

import numpy as np

from paintrace.evaluation.keys import BETTER, KEY, LEAST_SUBJECTS, TOO_FEW, UNCLEAR, WITH_COVARIATES, WORSE, Key, Row
from paintrace.evaluation.resampling import Interval, Z
from paintrace.evaluation.scorer import Scorer

COMPARISON_COLUMNS = (
    *KEY, "question", "measure", "against_method", "against_variant", "value", "against_value",
    "gain", "gain_low", "gain_high", "verdict", "subjects_needed", "simulated",
)  # fmt: skip
Z_OF_POWER = 0.84  # for a chance of 80%
ROUNDING = 1e-9


def comparison_rows(scorer: Scorer) -> Iterator[Row]:
    """Each main variant against the best controls and the first method, and what it adds to the covariates."""
    for protocol in dict.fromkeys(key[2] for key in scorer.groups):
        keys = [key for key in scorer.groups if key[2] == protocol and scorer.about(key)["rows"] == "all"]
        mains = [key for key in keys if scorer.about(key)["role"] == "main"]
        controls = [key for key in keys if scorer.about(key)["role"] == "control"]
        with_face = [key for key in controls if scorer.about(key)["uses_face"]]
        faceless = [key for key in controls if key not in with_face]
        for key in mains:
            yield _against_best(scorer, "strongest_control", key, controls)
            yield _against_best(scorer, "without_face", key, faceless)
            yield _against_best(scorer, "simple_face", key, with_face)
            if key != mains[0]:
                yield _against_best(scorer, "main_method", key, mains[:1])
            joined = key[0], key[1] + WITH_COVARIATES, protocol
            if joined in scorer.groups:
                covariates = [control for control in faceless if control[0].startswith("covariates")]
                yield _against_best(scorer, "face_adds", joined, covariates)
        for key in with_face:
            yield _against_best(scorer, "without_face", key, faceless)


def subjects_needed(gain: Interval, subjects: int) -> int | None:
    """Roughly how many subjects would, four times in five, give this gain an interval that excludes 0.

    This is an extrapolation: it takes the measured gain for the true one, and lets its standard error fall with the
    root of the number of subjects.

    Parameters
    ----------
    gain : Interval
        As measured on `subjects` subjects.

    Returns
    -------
    int or None
        None if there is no gain to either side.

    Examples
    --------
    >>> subjects_needed(Interval(0.2, -0.2, 0.6), subjects=20)
    164
    """
    if not abs(gain.value) > ROUNDING or math.isnan(gain.low):
        return None
    # The side of the interval that reaches 0 is the one that has to shrink.
    margin = gain.value - gain.low if gain.value > 0 else gain.high - gain.value
    return math.ceil(subjects * (margin / gain.value * (Z + Z_OF_POWER) / Z) ** 2)


def _measure(scorer: Scorer, key: Key, rivals: list[Key]) -> str:
    """AUC for scores and for two-valued labels; pooled only where too few subjects have like-trained pairs."""
    if not scorer.two_valued and all(scorer.about(each)["kind"] == "estimate" for each in (key, *rivals)):
        return "mae"
    ranked = scorer.ranked("auc", key, scorer.groups[key])
    tested = scorer.groups[key]["subject"].nunique()
    return "auc" if ranked["subject"].nunique() >= min(LEAST_SUBJECTS, tested) else "auc_pooled"


def _merit(scorer: Scorer, measure: str, key: Key) -> np.ndarray:
    """In each draw, so that higher is better."""
    draws = scorer.draws(measure, key)
    return -draws if measure == "mae" else draws


def _merit_of_rival(scorer: Scorer, measure: str, key: Key) -> np.ndarray:
    merit = _merit(scorer, measure, key)
    if measure != "mae" and scorer.about(key)["role"] == "control":
        return np.fmax(merit, 0.5)  # pooling can put a control far below chance, and beating that would prove nothing
    return merit


def _verdict(gain: Interval, subjects: int) -> str:
    if subjects < LEAST_SUBJECTS:
        return TOO_FEW
    if gain.low > ROUNDING:
        return BETTER
    if gain.high < -ROUNDING:
        return WORSE
    return UNCLEAR


def _against_best(scorer: Scorer, question: str, key: Key, rivals: list[Key]) -> Row:
    """The rival is chosen on the test data, which favours it."""
    measure, resampling = _measure(scorer, key, rivals), scorer.resampling(scorer.groups[key])
    merits = {rival: _merit_of_rival(scorer, measure, rival) for rival in rivals}
    best = max(rivals, key=lambda rival: np.nan_to_num(merits[rival][0], nan=-np.inf))
    ours, theirs = _merit(scorer, measure, key), merits[best]
    gain, subjects = resampling.interval(ours - theirs), len(resampling.subjects)
    verdict = _verdict(gain, subjects)
    needed = subjects_needed(gain, subjects) if verdict == UNCLEAR else None
    values = abs(ours[0]), abs(theirs[0])
    cells = *key, question, measure, *best[:2], *values, *gain, verdict, needed, scorer.roster.simulated
    return dict(zip(COMPARISON_COLUMNS, cells, strict=True))
