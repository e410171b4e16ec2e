"""A data set as its kind lists it, before the exclusions and checks that make it a `Listing`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from msgspec.structs import replace

from paintrace.datasets.folders import existing_spelling, unreadable, with_trim_files
from paintrace.datasets.patterns import PathPattern
from paintrace.datasets.sheets import Row, is_blank
from paintrace.errors import InputError, Problem
from paintrace.recordings.sample import Sample


@dataclass
class DraftSample:
    """A sample with its own problems, which do not count if it is excluded or has no rating."""

    sample: Sample
    where: str  # the file and line, or the folder, for messages
    label: float | None = None
    reference: bool = False
    unrated: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def complain(self, text: str, cause: str = "") -> None:
        self.problems.append(Problem(self.where, text, cause))

    def take_rating(self, row: Row, label: str) -> None:
        """Call it before reading the row's other cells: only a line that is itself sound can count as unrated."""
        self.reference = row.flag("reference")
        self.label = row.number(label)
        self.unrated = is_blank(row.text(label)) and not self.reference and not row.problems

    def path_from(self, pattern: PathPattern, cells: Mapping[str, str]) -> str | None:
        """The pattern filled with this sample's names and cells, from its root on."""
        names = {"subject": self.sample.subject, "sequence": self.sample.sequence}
        try:
            return pattern.filled({**cells, **names})
        except InputError as error:
            self.complain(str(error))
            return None

    def add_source(self, pattern: PathPattern, cells: Mapping[str, str]) -> None:
        if path := self.path_from(pattern, cells):
            self.sample = replace(self.sample, sources=(*self.sample.sources, str(pattern.root / path)))

    def locate_sources(self) -> None:
        """Check that every source exists, and add the files that trim them."""
        located: tuple[str, ...] = ()
        try:
            spellings = {source: existing_spelling(source) for source in self.sample.sources}
            located = with_trim_files(tuple(filter(None, spellings.values())))
        except OSError as error:
            self.complain(unreadable(error), cause=str(error.strerror))
        else:
            for source in (source for source, spelling in spellings.items() if not spelling):
                advice = _missing_advice(source)
                self.complain(f"{source} does not exist. {advice}", cause=advice)
        self.sample = replace(self.sample, sources=located)


@dataclass
class DraftListing:
    drafts: list[DraftSample]
    label_name: str
    scale: tuple[float, float] | None  # the kind's own
    label_files: list[str]
    decimal_marks: frozenset[str] = frozenset(".")  # those to trust in a cell such as 1,234
    problems: list[str] = field(default_factory=list)
    left_out: frozenset[str] = frozenset()  # subjects to exclude, if they are there


def _missing_advice(source: str) -> str:
    if PureWindowsPath(source).drive:
        return "It names a Windows drive or share: write the path relative to the sheet."
    return "Correct the path, or leave the recording out."
