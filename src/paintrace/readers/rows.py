"""The columns that say which frame a table's row belongs to."""

import numpy as np

from paintrace.errors import InputError


def frame_numbers(column: np.ndarray) -> np.ndarray:
    """Whole numbers, counted from the least."""
    wrong = ~(np.abs(column) < 1e15) | (column != np.round(column))
    if wrong.any():
        raise InputError(
            f"has the frame number {column[wrong][0]:g} in data row {wrong.argmax() + 1}. "
            "Give every row a whole frame number."
        )
    return (column - column.min()).astype(np.int64)


def check_order(times: np.ndarray) -> np.ndarray:
    """Times in frame order, refused if they run backwards, as in two recordings joined together."""
    known = times[np.isfinite(times)]
    if (back := np.flatnonzero(np.diff(known) < 0)).size:
        raise InputError(
            f"has timestamps that go back from {known[back[0]]:g} to {known[back[0] + 1]:g}. "
            "Keep one recording per file."
        )
    return times
