"""An axis of subjects, each with their name."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paintrace.report.figures.style import panels

NAMES_A_ROW = 64
MOST_NAMED = 3 * NAMES_A_ROW
MOST_CHARACTERS = 60
INCHES_A_CHARACTER = 0.055


def subject_panels(subjects: Sequence[str], order: str, unit: str) -> tuple[Figure, list[tuple[Axes, np.ndarray]]]:
    """Rows of axes that share their height's scale, each with the positions of its subjects, which are its x values.

    Above MOST_NAMED subjects there is one row, whose axis counts them.
    """
    if len(subjects) > MOST_NAMED:
        figure, (axes,) = panels()
        axes.set(xlabel=f"Subjects, {order}", ylabel=unit)
        return figure, [(axes, np.arange(len(subjects)))]
    names = [_fitted(name) for name in subjects]
    count = math.ceil(len(names) / NAMES_A_ROW)
    height = (2.6 if count == 1 else 1.9) + INCHES_A_CHARACTER * max(map(len, names))
    figure, all_axes = panels(count, height, across=1, sharey=True)
    rows = list(zip(all_axes, np.array_split(np.arange(len(names)), count), strict=True))
    for axes, places in rows:
        axes.set_xticks(places, [names[place] for place in places], rotation=90, fontsize=6.5)
        axes.set(xlim=(places[0] - 0.7, places[-1] + 0.7), ylabel=unit)
        axes.grid(axis="y")
    all_axes[-1].set_xlabel(f"Subjects, {order}")
    return figure, rows


def dot_size(subjects: Sequence[str]) -> float:
    return 20 if len(subjects) <= MOST_NAMED else 4


def _fitted(name: str) -> str:
    """A very long name loses its middle, as names mostly differ at their ends."""
    half = MOST_CHARACTERS // 2
    return name if len(name) <= MOST_CHARACTERS else f"{name[:half]}…{name[-half:]}"
