"""The errors that users see as a message, without a traceback."""

from collections.abc import Sequence

MOST_PROBLEMS_SHOWN = 50


class InputError(ValueError):
    """Something that the user can fix. The message names the file or key, the cause and the fix."""


class MissingFeatureError(InputError):
    """A sound recording lacks the features asked for, as the rear camera lacks a mesh."""


def raise_problems(problems: Sequence[str]) -> None:
    """Report all problems in one error, so that users need not find them one run at a time."""
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        lines = [f"{len(problems)} problems:", *(f"  - {text}" for text in problems[:MOST_PROBLEMS_SHOWN])]
        if len(problems) > MOST_PROBLEMS_SHOWN:
            lines.append(f"  ... and {len(problems) - MOST_PROBLEMS_SHOWN} more")
        raise InputError("\n".join(lines))
