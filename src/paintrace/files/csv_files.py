"""Result tables on disk. Users' names stay text, also when a spreadsheet opens the file."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from paintrace.files.storage import PathLike, write_text

if TYPE_CHECKING:
    import pandas as pd

NAME_COLUMNS = ("method", "variant", "protocol", "sequence", "subject", "stratum", "choice")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a name such as `=cmd` as a formula."""
    if isinstance(cell, float) and math.isnan(cell):
        return ""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([as_text(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def write_csv(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    write_text(path, csv_text(columns, rows))


def write_marked(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], simulated: bool) -> None:
    """With a last column that says so on every row, if the data is simulated."""
    mark = {"simulated": True} if simulated else {}
    write_csv(path, [*columns, *mark], ({**row, **mark} for row in rows))


def read_csv(path: PathLike) -> "pd.DataFrame":
    """One of our own result files. Names such as `007` and `NA` come back as they were."""
    import pandas as pd

    converters = dict.fromkeys(NAME_COLUMNS, from_text)
    return pd.read_csv(path, converters=converters, keep_default_na=False, na_values=[""])
