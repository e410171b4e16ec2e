"""Names and paths that could put one person on both sides of a split."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from paintrace.datasets.drafts import DraftSample
from paintrace.datasets.folders import real_paths
from paintrace.errors import Problem
from paintrace.recordings.sample import is_trim_file

LOOKALIKE = "differs only in case, separators, leading zeros or a final .0"


def lookalikes(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of different spellings that are probably one person's name.

    A separator between two numbers tells 1-12 from 11-2, but either could have been typed as 112.

    Examples
    --------
    >>> list(lookalikes(["P-07", "1-12", "p7", "11-2", "7", "7.0"]))
    [('P-07', 'p7'), ('7', '7.0')]
    """
    spellings = {name: _spaced(name) for name in names}
    first: dict[str, str] = {}
    for name, spaced in spellings.items():
        earlier = first.setdefault(_essence(spaced), name)
        if earlier != name:
            yield earlier, name
    for essence, name in first.items():
        run_together = _essence(spellings[name].replace(" ", ""))
        if run_together != essence and run_together in first:
            yield name, first[run_together]


def _spaced(name: str) -> str:
    """In lower case, without a final .0, and with a space for every separator."""
    plain = re.sub(r"(?<=\d)[.,]0+$", "", unicodedata.normalize("NFKC", name).casefold())
    return "".join(" " if _is_separator(character) else character for character in plain)


def _is_separator(character: str) -> bool:
    return character.isspace() or character in "|\N{MINUS SIGN}" or unicodedata.category(character).startswith("P")


def _essence(spaced: str) -> str:
    """Numbers without their leading zeros, and a space only where it parts two of them."""
    unpadded = re.sub(r"(?<!\d)0+(?=\d)", "", " ".join(spaced.split()))
    return re.sub(r"(?<!\d) | (?!\d)", "", unpadded)


def lookalike_subjects(drafts: Sequence[DraftSample]) -> Iterator[str]:
    places: dict[str, str] = {}
    for draft in drafts:
        if draft.sample.subject:
            places.setdefault(draft.sample.subject, draft.where)
    for earlier, later in lookalikes(places):
        yield Problem(
            places[later],
            f"subject {later!r} {LOOKALIKE} from {earlier!r} ({places[earlier]}), so one person could be both "
            "trained and tested on. Spell them the same, or give two people clearly different names.",
            cause=LOOKALIKE,
        )


def repeated_sequences(drafts: Sequence[DraftSample]) -> Iterator[str]:
    first: dict[str, DraftSample] = {}
    for draft in drafts:
        name = draft.sample.sequence
        if name and first.setdefault(name, draft) is not draft:
            yield Problem(
                draft.where,
                f"the sequence name {name!r} is repeated from {first[name].where}. "
                "List each recording once, with a name of its own.",
            )


def shared_sources(drafts: Sequence[DraftSample]) -> Iterator[str]:
    uses = [(source, draft) for draft in drafts for source in draft.sample.sources if not is_trim_file(source)]
    users = defaultdict(list)
    for path, (_, draft) in zip(real_paths(source for source, _ in uses), uses, strict=True):
        users[path].append(draft)
    for path, group in users.items():
        if clash := _first_clash(group):
            other, draft = clash
            yield Problem(
                draft.where,
                f"{path} is listed under subject {draft.sample.subject!r} and also under {other.sample.subject!r} "
                f"({other.where}), so one face could be both trained and tested on. Correct the path or the subject.",
                cause="one source under two subjects",
            )


def _first_clash(drafts: list[DraftSample]) -> tuple[DraftSample, DraftSample] | None:
    """Two subjects' parts of one source that overlap in time."""
    last_to_end, latest_end = drafts[0], -math.inf
    for draft in sorted(drafts, key=lambda draft: draft.sample.start or 0):
        if (draft.sample.start or 0) < latest_end and draft.sample.subject != last_to_end.sample.subject:
            return last_to_end, draft
        end = draft.sample.end or math.inf
        if end > latest_end:
            last_to_end, latest_end = draft, end
    return None
