"""`dataset.columns`: a sheet keeps its own headers, and the study says which of our columns they are."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from paintrace.datasets.sheets import Headers, Sheet, column_name, listed, read_sheet
from paintrace.errors import raise_problems
from paintrace.study.data import Dataset

_ADVICE = "To use its own headers, give them under `dataset:`, as in `columns: {subject: Record ID, path: file}`."


def read_dataset_sheet(path: str | Path, dataset: Dataset, required: Sequence[str], optional: Sequence[str]) -> Sheet:
    """A data set's sheet under our names: the `required` and `optional` ones, and the covariates'."""
    covariates = list(map(column_name, dataset.covariates))
    raise_problems(list(key_problems("`dataset.columns`", dataset.columns, required, [*optional, *covariates])))
    sheet = read_sheet(path, required, dataset.columns, _ADVICE)
    for column in (*required, *covariates):
        sheet.require_single(column)
    return sheet


def key_problems(setting: str, headers: Headers, required: Sequence[str], optional: Sequence[str]) -> Iterator[str]:
    known = list(dict.fromkeys([*required, *optional]))
    for key, header in headers.items():
        if column_name(key) not in known:
            yield (
                f"{setting} has the key `{key}`, which is none of {listed(known)}. Put our name first and "
                "the sheet's header second."
            )
        elif not header and column_name(key) in required:
            yield f"{setting} gives none for `{key}`, but that column is needed. Give the sheet's header for it."
