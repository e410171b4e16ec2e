"""`dataset.landmarks`: a path whose placeholders, such as {subject}, are filled from each line of a sheet."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from paintrace.datasets.sheets import clean_name, column_name, listed
from paintrace.errors import InputError

_PLACEHOLDER = re.compile(r"\{(?P<column>[^{}]+?)(?::0(?P<width>\d{1,2})d?)?\}")


class PathPattern:
    """A pattern, checked against the columns that there are.

    Its `root` is the part that exists as written, so that braces in those folders' names are no placeholders.

    Examples
    --------
    >>> PathPattern("{Record ID:03}/{visit}.csv", ["record id", "visit"]).filled({"record id": "7", "visit": "a"})
    '007/a.csv'
    """

    def __init__(self, pattern: str, known: Collection[str]) -> None:
        self.root = next((folder for folder in Path(pattern).parents if folder.is_dir()), Path())
        self._rest = Path(pattern).relative_to(self.root).as_posix()
        self.columns = [column_name(found["column"]) for found in _PLACEHOLDER.finditer(self._rest)]
        if not self.columns:
            raise InputError(
                f"`dataset.landmarks` is {pattern}, which lacks {{sequence}} or another column's name in braces. "
                "Write a pattern like landmarks/{subject}/{sequence}.csv."
            )
        if unknown := [column for column in self.columns if column not in known]:
            raise InputError(
                f"`dataset.landmarks` has {{{unknown[0]}}}, but there is no such column. Use {listed(list(known))}."
            )

    def filled(self, cells: Mapping[str, str]) -> str:
        """The path from `root` on. It is filled in one pass, so that braces in a cell stay as they are."""

        def cell_for(placeholder: re.Match[str]) -> str:
            column = column_name(placeholder["column"])
            cell = clean_name(cells.get(column, ""))
            if not cell:
                raise InputError(f"`{column}` is empty, but `dataset.landmarks` needs it. Fill it in.")
            parts = cell.replace("\\", "/").split("/")
            if ".." in parts or not parts[0] or cell == ".":
                raise InputError(f"{cell!r} cannot be a file's name in `dataset.landmarks`. Rename it.")
            return "/".join(parts).zfill(int(placeholder["width"] or 0))

        return _PLACEHOLDER.sub(cell_for, self._rest)
