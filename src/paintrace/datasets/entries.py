"""What each kind of data set yields, and the checks that all kinds share."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from msgspec.structs import replace

from paintrace.datasets.folders import existing_spelling, fill_pattern, unreadable, with_trim_files
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample


@dataclass
class Entry:
    """A sample with its own problems, which do not count if the study excludes it."""

    sample: Sample
    where: str  # the file and line, or the folder, for messages
    label: float | None = None
    reference: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def complain(self, text: str) -> None:
        self.problems.append(f"{self.where}: {text}")

    def add_landmarks(self, pattern: str) -> None:
        try:
            source = fill_pattern(pattern, self.sample.subject, self.sample.sequence)
        except InputError as error:
            self.complain(str(error))
        else:
            self.sample = replace(self.sample, sources=(*self.sample.sources, source))

    def locate_sources(self) -> None:
        """Check that every source exists, and add the files that trim them."""
        located: tuple[str, ...] = ()
        try:
            spellings = {source: existing_spelling(source) for source in self.sample.sources}
            located = with_trim_files(tuple(filter(None, spellings.values())))
        except OSError as error:
            self.complain(unreadable(error))
        else:
            for source in (source for source, spelling in spellings.items() if not spelling):
                self.complain(f"{source} does not exist. {_missing_advice(source)}")
        self.sample = replace(self.sample, sources=located)


@dataclass
class Found:
    """A data set as its kind lists it, before exclusions and checks."""

    entries: list[Entry]
    label_name: str
    scale: tuple[float, float] | None  # the kind's own
    label_files: list[str]
    problems: list[str] = field(default_factory=list)
    left_out: frozenset[str] = frozenset()  # subjects to exclude, if they are there


def _missing_advice(source: str) -> str:
    if PureWindowsPath(source).drive:
        return "It names a Windows drive or share: write the path relative to the sheet."
    return "Correct the path, or leave the recording out."


def repeated_sequences(entries: Sequence[Entry]) -> Iterator[str]:
    first: dict[str, Entry] = {}
    for entry in entries:
        name = entry.sample.sequence
        if name and first.setdefault(name, entry) is not entry:
            yield (
                f"{entry.where}: the sequence name {name!r} is repeated from {first[name].where}. "
                "Give every recording a name of its own."
            )


def lookalike_subjects(entries: Sequence[Entry]) -> Iterator[str]:
    first: dict[str, Entry] = {}
    for subject, entry in {entry.sample.subject: entry for entry in reversed(entries)}.items():
        other = first.setdefault("".join(subject.casefold().split()), entry)
        if other is not entry:
            yield (
                f"{entry.where}: subject {subject!r} differs only in case or spaces from "
                f"{other.sample.subject!r} ({other.where}), so one person could be both trained and tested "
                "on. Spell them the same, or give two people clearly different names."
            )


def shared_sources(entries: Sequence[Entry]) -> Iterator[str]:
    users = defaultdict(list)
    for entry in entries:
        for source in entry.sample.sources:
            if not source.endswith("clip.json"):
                users[os.path.realpath(source)].append(entry)
    for path, group in users.items():
        running: dict[str, tuple[float, Entry]] = {}  # by subject: the latest end so far
        for entry in sorted(group, key=lambda entry: entry.sample.start or 0):
            start, end, subject = entry.sample.start or 0, entry.sample.end or float("inf"), entry.sample.subject
            running = {name: last for name, last in running.items() if last[0] > start}
            if other := next((last[1] for name, last in running.items() if name != subject), None):
                yield (
                    f"{entry.where}: {path} is listed under subject {subject!r} and also under "
                    f"{other.sample.subject!r} ({other.where}), so one face could be both trained and "
                    "tested on. Correct the path or the subject."
                )
                break
            if end > running.get(subject, (0, entry))[0]:
                running[subject] = end, entry
