"""The numbers in the names of a recording's images or files: frame numbers, or a clock."""

import re
from collections.abc import Sequence

import numpy as np

FILE_NAMES = "file_name"  # what `column_roles` calls the names in a folder
_LAST_NUMBER = re.compile(r"(\d{10}\.\d{1,9}|\d{1,19})\D*$")
_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")
_UNIX_TIMES = (1e9, 4e9)  # seconds from 1970 to 2001 and to 2096
_WIDEST_FRAME_STEP = 15  # further apart, frames would be too few to show a movement


def last_numbers(names: Sequence[str]) -> np.ndarray | None:
    """The last number in each name, if that tells the names apart."""
    found = [_LAST_NUMBER.search(_SUFFIX.sub("", name)[-100:]) for name in names]
    numbers = [float(match[1]) for match in found if match]
    return np.array(numbers) if len(set(numbers)) == len(names) else None


def unix_unit(values: np.ndarray) -> float | None:
    """How many of these make a second, if they count from 1970: their size tells."""
    for per_second in (1.0, 1e3, 1e6, 1e9):
        if _UNIX_TIMES[0] < np.nanmin(values) / per_second < _UNIX_TIMES[1]:
            return per_second
    return None


def clock_unit(numbers: np.ndarray) -> float | None:
    """How many of the numbers in names make a second, if they are surely a clock."""
    return None if (np.diff(np.unique(numbers)) == 1).any() else unix_unit(numbers)


def doubt_about(numbers: np.ndarray) -> str | None:
    """Why the numbers in names may not count frames, if there is a reason."""
    steps = np.diff(np.unique(numbers))
    if len(steps) > 1 and steps.min() > 1 and np.median(steps) > _WIDEST_FRAME_STEP:
        return f"numbers about {np.median(steps):g} apart, which could count milliseconds or frames"
    return None
