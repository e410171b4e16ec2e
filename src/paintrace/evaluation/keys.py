"""How rows of the result files are named. The report and planning read this too, so it imports nothing heavy."""

from typing import Any

KEY = ["method", "variant", "protocol"]
WITH_COVARIATES = "_with_covariates"  # ends the name of a main variant that is joined with the covariates
Key = tuple[str, str, str]
Row = dict[str, Any]

DRAWS = 2000  # resamplings of the subjects behind each interval
PERMUTATIONS = 999  # shuffles behind `within_p`
LEAST_SUBJECTS = 5  # for a verdict: with fewer, all could favour one side by chance more often than 1 time in 32
BETTER, WORSE, UNCLEAR, TOO_FEW = "better", "worse", "no clear difference", "too few subjects"


def key_of(row: Row) -> Key:
    return row["method"], row["variant"], row["protocol"]


def with_interval(name: str) -> tuple[str, str, str]:
    """The columns of a value, and of its interval's ends."""
    return name, f"{name}_low", f"{name}_high"


def estimate(name: str, values: tuple[float, float, float]) -> Row:
    """A value and its interval's ends, under the names of their columns."""
    return dict(zip(with_interval(name), values, strict=True))
