"""The errors that users see as a message, without a traceback."""

import re
from collections.abc import Iterator, Sequence

MOST_PROBLEMS_SHOWN = 50
MOST_REPEATS_SHOWN = 3  # a cause that comes more often is worded once
MOST_PLACES_SHOWN = 20
_VALUE = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|-?\d+(?:\.\d+)?""")


class InputError(ValueError):
    """Something that the user can fix. The message names the file or key, the cause and the fix."""


class MissingFeatureError(InputError):
    """A sound recording lacks the features asked for, as the rear camera lacks a mesh."""


class Problem(str):
    """The message ``where: text`` about one row or recording, which is counted with others of the same cause.

    Parameters
    ----------
    where : str
        The file and line, or the recording.
    text : str
        What is wrong, and the fix.
    cause : str, optional
        What repeats have in common, apart from numbers and quoted values. Without it, `text`.
    """

    where: str
    cause: str

    def __new__(cls, where: str, text: str, cause: str = "") -> "Problem":
        problem = super().__new__(cls, f"{where}: {text}")
        problem.where = where
        problem.cause = _VALUE.sub("", cause or text)
        return problem


def raise_problems(problems: Sequence[str]) -> None:
    """Report all problems in one error, so that users need not find them one run at a time.

    Examples
    --------
    >>> raise_problems([Problem(f"s.csv, line {line}", f"`age` is '{line}y'.") for line in range(2, 7)])
    Traceback (most recent call last):
    paintrace.errors.InputError: s.csv, line 2: `age` is '2y'. This comes 5 times, also at line 3, line 4, ...
    """
    messages = list(_once_a_cause(problems))
    if len(messages) == 1:
        raise InputError(messages[0])
    if messages:
        lines = [f"{len(messages)} problems:", *(f"  - {text}" for text in messages[:MOST_PROBLEMS_SHOWN])]
        if len(messages) > MOST_PROBLEMS_SHOWN:
            lines.append(f"  ... and {len(messages) - MOST_PROBLEMS_SHOWN} more")
        raise InputError("\n".join(lines))


def some_of(names: Sequence[str], most: int = MOST_PLACES_SHOWN) -> str:
    """The first names and a count of the rest, for a message.

    Examples
    --------
    >>> some_of(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _once_a_cause(problems: Sequence[str]) -> Iterator[str]:
    by_cause: dict[str, list[str]] = {}
    for problem in dict.fromkeys(problems):
        by_cause.setdefault(problem.cause if isinstance(problem, Problem) else problem, []).append(problem)
    for repeats in by_cause.values():
        if len(repeats) <= MOST_REPEATS_SHOWN:
            yield from map(str, repeats)
            continue
        first, *others = (problem.where for problem in repeats if isinstance(problem, Problem))
        file = first.rpartition(", ")[0]
        places = [where.removeprefix(f"{file}, ") for where in others]
        yield f"{repeats[0]} This comes {len(repeats):,} times, also at {some_of(places)}."
