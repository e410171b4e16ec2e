"""A table: one row for each result in its CSV, and a grid of text where people read it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from paintrace.evaluation.keys import KEY, Row, with_interval
from paintrace.report.phrases import number
from paintrace.report.results import is_missing

SECTION, ACROSS = "section", "across"


class Column(NamedTuple):
    key: str
    heading: str = ""  # without one, the column is in the CSV alone
    style: str = ""  # of numbers, as for `format`; text has none
    interval: bool = False  # whether KEY_low and KEY_high go with it
    remark: str = ""  # the key of a word that follows the number

    @property
    def keys(self) -> list[str]:
        """Its columns in the CSV."""
        keys = list(with_interval(self.key)) if self.interval else [self.key]
        return [*keys, self.remark] if self.remark else keys


class Cell(NamedTuple):
    text: str
    detail: str = ""
    is_number: bool = False

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


class Grid(NamedTuple):
    headings: list[Cell]
    sections: dict[str, list[list[Cell]]]


IDENTITY = [Column(name) for name in KEY]


@dataclass
class Table:
    """What a table's function gives.

    Attributes
    ----------
    title : str
    columns : list of Column
    rows : list of dict
        Rows with the same SECTION share a heading. Those that differ in ACROSS alone are shown side by side, and one
        without it is repeated on each side.
    notes : list of str
        Sentences under the table.
    findings : list of str
        Sentences that say what the table shows.
    folded : bool
        Whether the page shows it only on request.
    """

    title: str
    columns: list[Column]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    folded: bool = False

    def grid(self) -> Grid:
        """As text, without the columns that no row fills."""
        shown = [column for column in self.columns if column.heading]
        sides = list(dict.fromkeys(row[ACROSS] for row in self.rows if ACROSS in row))
        if sides:
            headings, lines = self._side_by_side(shown, sides)
        else:
            headings = [Cell(column.heading, is_number=bool(column.style)) for column in shown]
            lines = [(row.get(SECTION, ""), [_cell(row, column) for column in shown]) for row in self.rows]
        filled = [i for i in range(len(headings)) if not lines or any(cells[i].text for _, cells in lines)]
        sections: dict[str, list[list[Cell]]] = {}
        for section, cells in lines:
            sections.setdefault(section, []).append([cells[i] for i in filled])
        return Grid([headings[i] for i in filled], sections)

    def _side_by_side(self, shown: list[Column], sides: list[str]) -> tuple[list[Cell], list[tuple[str, list[Cell]]]]:
        """The headings, and each line's section and cells: the columns of text, then each side's numbers."""
        texts, numbers = [column for column in shown if not column.style], [column for column in shown if column.style]
        headings = [Cell(column.heading) for column in texts]
        headings += [Cell(column.heading.format(side), is_number=True) for side in sides for column in numbers]
        grouped: dict[tuple[str, tuple[Cell, ...]], dict[str, Row]] = {}
        for row in self.rows:
            start = row.get(SECTION, ""), tuple(_cell(row, column) for column in texts)
            own_sides = [row[ACROSS]] if ACROSS in row else sides
            grouped.setdefault(start, {}).update(dict.fromkeys(own_sides, row))
        return headings, [
            (section, [*cells, *(_cell(by_side.get(side, {}), column) for side in sides for column in numbers)])
            for (section, cells), by_side in grouped.items()
        ]


def _cell(row: Row, column: Column) -> Cell:
    if is_missing(row.get(column.key)):
        return Cell("", is_number=bool(column.style))
    if not column.style:
        return Cell(str(row[column.key]))
    _, low, high = with_interval(column.key)
    details = []
    if column.interval and not is_missing(row.get(low)):
        details.append(f"({number(row[low], column.style)}, {number(row[high], column.style)})")
    if not is_missing(row.get(column.remark)):
        details.append(row[column.remark])
    return Cell(number(row[column.key], column.style), " ".join(details), is_number=True)
