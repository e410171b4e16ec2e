"""How rows of the result files are named. The report reads this too, so it imports nothing heavy."""

from typing import Any

KEY = ["method", "variant", "protocol"]
WITH_COVARIATES = "_with_covariates"  # ends the name of a main variant that is joined with the covariates
Key = tuple[str, str, str]
Row = dict[str, Any]


def key_of(row: Row) -> Key:
    return row["method"], row["variant"], row["protocol"]
