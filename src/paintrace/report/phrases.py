"""Lists, counts and numbers as a sentence holds them."""

import re
from collections.abc import Iterable


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(words: Iterable[object], last: str = "and") -> str:
    """Words as a list within a sentence.

    Examples
    --------
    >>> listed(["jaw", "nose", "eyes"]), listed([1, 10], "or")
    ('jaw, nose and eyes', '1 or 10')
    """
    *others, final = map(str, words)
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def size_of(recordings: int, subjects: int) -> str:
    return f"{counted(recordings, 'recording')} of {counted(subjects, 'subject')}"


def number(value: float, style: str) -> str:
    """With a true minus sign, and none before a zero."""
    return re.sub(r"^-", "−", format(value, f"z{style}"))


def setting(name: str, values: Iterable[str]) -> str:
    """A setting that is either fixed or tuned.

    Examples
    --------
    >>> setting("C", ["1"]), setting("C", ["1", "10"])
    ('C = 1', 'C chosen from 1 and 10')
    """
    distinct = list(dict.fromkeys(values))
    return f"{name} = {distinct[0]}" if len(distinct) == 1 else f"{name} chosen from {listed(distinct)}"
