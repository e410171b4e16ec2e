"""`dataset.columns`: a sheet keeps its own headers, and the study says which of our columns they are."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from paintrace.datasets.sheets import Sheet, column_name, listed, read_sheet
from paintrace.errors import raise_problems
from paintrace.study.data import Dataset


def read_dataset_sheet(path: str | Path, dataset: Dataset, required: Sequence[str], optional: Sequence[str]) -> Sheet:
    """A data set's sheet under our names: the `required` and `optional` ones, and the covariates'."""
    covariates = list(map(column_name, dataset.covariates))
    raise_problems(list(_key_problems(dataset, required, [*optional, *covariates])))
    sheet = read_sheet(path, required, dataset.columns)
    for column in (*required, *covariates):
        sheet.require_single(column)
    return sheet


def _key_problems(dataset: Dataset, required: Sequence[str], optional: Sequence[str]) -> Iterator[str]:
    known = list(dict.fromkeys([*required, *optional]))
    for key, header in dataset.columns.items():
        if column_name(key) not in known:
            yield (
                f"`dataset.columns` has the key `{key}`, which is none of {listed(known)}. Put our name first and "
                "the sheet's header second, as in `subject: Record ID`. `dataset.label` names the score's column."
            )
        elif not header and column_name(key) in required:
            yield f"`dataset.columns.{key}` is none, but that column is needed. Give the sheet's header for it."
