"""A table: one row for each result in its CSV, and a grid of text where people read it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from paintrace.evaluation.keys import KEY, Row
from paintrace.report.results import is_missing
from paintrace.report.wording import number

SECTION, ACROSS = "section", "across"


class Column(NamedTuple):
    key: str
    heading: str = ""  # without one, the column is in the CSV alone
    style: str = ""  # of numbers, as for `format`; text has none
    interval: bool = False  # whether KEY_low and KEY_high go with it
    remark: str = ""  # the key of a word that follows the number

    @property
    def keys(self) -> list[str]:
        bounds = [f"{self.key}_low", f"{self.key}_high"] if self.interval else []
        return [self.key, *bounds, *filter(None, [self.remark])]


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
    """Rows with the same SECTION share a heading. Those that differ in ACROSS alone are shown side by side."""

    title: str
    columns: list[Column]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)

    def grid(self) -> Grid:
        """Without the columns that no row fills."""
        shown = [column for column in self.columns if column.heading]
        names = list(dict.fromkeys(row[ACROSS] for row in self.rows if ACROSS in row))
        leading = [column for column in shown if not (names and column.style)]
        values = [column for column in shown if column not in leading]
        headings = [Cell(column.heading, is_number=bool(column.style)) for column in leading]
        headings += [Cell(c.heading.format(name), is_number=True) for name in names for c in values]
        lines: dict[object, tuple[str, list[Cell], dict[str, Row]]] = {}
        for position, row in enumerate(self.rows):
            section, cells = row.get(SECTION, ""), [_cell(row, column) for column in leading]
            sides = lines.setdefault((section, *cells) if names else position, (section, cells, {}))[2]
            sides |= dict.fromkeys([row[ACROSS]] if ACROSS in row else names, row)
        for _, cells, sides in lines.values():
            cells += [_cell(sides.get(name, {}), column) for name in names for column in values]
        used = [i for i in range(len(headings)) if any(cells[i].text for _, cells, _ in lines.values())]
        sections: dict[str, list[list[Cell]]] = {}
        for section, cells, _ in lines.values():
            sections.setdefault(section, []).append([cells[i] for i in used])
        return Grid([headings[i] for i in used], sections)


def _cell(row: Row, column: Column) -> Cell:
    value = row.get(column.key)
    if is_missing(value) or not column.style:
        return Cell("" if is_missing(value) else str(value), is_number=bool(column.style))
    details = []
    if column.interval and not is_missing(row.get(f"{column.key}_low")):
        details.append(f"({', '.join(number(row[key], column.style) for key in column.keys[1:3])})")
    if not is_missing(row.get(column.remark)):
        details.append(row[column.remark])
    return Cell(number(row[column.key], column.style), " ".join(details), True)
