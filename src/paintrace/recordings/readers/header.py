"""A table's header, understood: from its names, from what is known of its tracker, and from `column_roles`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from paintrace.errors import InputError
from paintrace.files.table_cells import as_number
from paintrace.recordings.readers.columns import LEAST_SERIES, sort_columns
from paintrace.recordings.readers.names import FILE_NAMES
from paintrace.recordings.readers.roles import Kind, Role, as_role, given_roles, guess_role
from paintrace.recordings.readers.table import TrackerTable
from paintrace.recordings.readers.track import MIN_CONFIDENCE, Request


@dataclass(frozen=True)
class Dialect:
    """What is known about the tables of one tracker."""

    tracker: str = ""
    min_confidence: float = MIN_CONFIDENCE
    roles: Mapping[str, Role] = field(default_factory=dict)  # by plain name, where a guess would be wrong or unsure
    several_faces: bool = False  # whether rows that share a frame are faces, even without a column to number them


class Header:
    """A table's measurements, and the roles of its other columns."""

    def __init__(self, table: TrackerTable, request: Request, dialect: Dialect) -> None:
        given = request.reading.column_roles
        self.table, self.dialect = table, dialect
        self.roles = given_roles(table.header, given)
        names = [None if column in self.roles else name for column, name in enumerate(table.header)]
        self.columns = sort_columns(tuple(names))
        # A pattern that calls many columns confidences means those of the points.
        self.point_confidences = list(self.of("confidence")) if len(self.of("confidence")) >= LEAST_SERIES else []
        for column in self.point_confidences:
            del self.roles[column]
        known = {table.find(name): role for name, role in dialect.roles.items()}
        # What the user calls the time or the frame replaces every guess at it.
        settled = {role.kind for role in self.roles.values()} & {"time", "frame"}
        for column in self.columns.others:
            role = known.get(column) or guess_role(table.header[column])
            if role is not None:
                self.roles[column] = Role("ignore") if role.kind in settled else role
        # A study may mix files, so a column that is named but absent matters only if nothing stands in for it.
        for key, name in given.items():
            kind = as_role(name).kind
            is_absent = key != FILE_NAMES and not given_roles(table.header, {key: name})
            if is_absent and kind != "ignore" and not self.of(kind):
                raise InputError(f"has no column `{key}`, which `column_roles` names. Correct that setting.")

    def of(self, *kinds: Kind) -> dict[int, Role]:
        """The columns that surely have one of these roles."""
        return {column: role for column, role in self.roles.items() if role.sure and role.kind in kinds}

    @property
    def numeric(self) -> list[int]:
        """The columns with roles that are worth parsing along with the measurements."""
        first_row = dict(enumerate(next(iter(self.table.first_rows(1)), [])))
        columns = self.of("time", "frame", "face", "found", "failed", "confidence")
        return [column for column in columns if as_number(first_row.get(column, "")) is not None]

    @property
    def unexplained(self) -> list[int]:
        """The columns that hold no measurement and have no sure role."""
        return [column for column in self.columns.others if column not in self.roles or not self.roles[column].sure]
