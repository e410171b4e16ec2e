"""`init --pattern`: cells of the sheet from the parts of a file's name."""

import re

from paintrace.cli.finder import without_suffix
from paintrace.datasets.sheets import clean_name, column_name
from paintrace.errors import InputError

_PART = re.compile(r"(\{[^{}]*\}|\*)")
_EXAMPLE = "Write one like '{subject}_{visit}.csv'."


class NamePattern:
    """The end of a path, in which ``{column}`` and ``*`` each stand for a part of one name.

    Examples
    --------
    >>> pattern = NamePattern("{subject}_{visit}.csv")
    >>> pattern.readings("ward/007_before.CSV")
    [{'subject': '007', 'visit': 'before'}]
    >>> [cells["subject"] for cells in pattern.readings("P_07_before.csv")]
    ['P', 'P_07']
    """

    def __init__(self, text: str) -> None:
        self._parts = _PART.split(clean_name(text).replace("\\", "/").removeprefix("./"))
        literals, placeholders = self._parts[::2], self._parts[1::2]
        self.columns = list(dict.fromkeys(filter(None, map(_column, placeholders))))
        if not self.columns or any("{" in literal or "}" in literal for literal in literals):
            raise InputError(f"`--pattern` is {text!r}, but needs columns' names, each in braces. {_EXAMPLE}")
        if "path" in self.columns:
            raise InputError(f"`--pattern` cannot fill `path`, which is the file's own. {_EXAMPLE}")
        self._shortest_first = self._compiled("?")
        self._longest_first = self._compiled("")

    def readings(self, path: str) -> list[dict[str, str]]:
        """The cells: none if the path does not fit, and two sets if it can be cut in more than one way."""
        for name in (clean_name(path), without_suffix(clean_name(path))):
            one, other = (pattern.search(name) for pattern in (self._shortest_first, self._longest_first))
            if one and other:
                cuts = dict.fromkeys([one.groups(), other.groups()])
                # A column at the pattern's end would take the suffix along.
                return [dict(zip(self.columns, map(without_suffix, cut), strict=True)) for cut in cuts]
        return []

    def _compiled(self, laziness: str) -> re.Pattern[str]:
        pieces: list[str] = []
        seen: list[str] = []
        for index, part in enumerate(self._parts):
            column = _column(part)
            if index % 2 == 0:
                pieces.append(re.escape(part))
            elif not column:
                pieces.append(f"[^/]*{laziness}")
            elif column in seen:
                pieces.append(f"(?P=cell{seen.index(column)})")
            else:
                pieces.append(f"(?P<cell{len(seen)}>[^/]+{laziness})")
                seen.append(column)
        return re.compile(f"(?:^|/){''.join(pieces)}$", re.IGNORECASE)


def _column(placeholder: str) -> str:
    """Nothing for ``*`` and ``{}``."""
    return column_name(placeholder.strip("{*}"))
