"""One look for all figures. None holds its title: a paper gives that in the caption."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paintrace.evaluation.keys import Row, with_interval

MARKERS = "os^Dv"  # so that no series differs by colour alone
RAMP = "viridis"
WIDTH = 7.2  # inches: a journal's two columns
MOST_VECTOR_POINTS = 2000
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # a fixed place saves measuring every tick label
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "grid.color": "#e4e4e4",
    "text.parse_math": False,  # users' names may hold dollar signs
    "savefig.dpi": 150,
}


class Plot(NamedTuple):
    """What a figure's function gives. The title and the caption go into the files' metadata, and into the report."""

    figure: Figure
    title: str
    caption: str = ""


def panels(count: int = 1, height: float = 3.0, across: int = 4, **shared: Any) -> tuple[Figure, list[Axes]]:
    """A figure of `count` axes, at most `across` in a row. `height` is that of one row, in inches."""
    columns, rows = min(count, across), math.ceil(count / across)
    figure = Figure((WIDTH, height * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def method_panels(count: int, height: float = 2.9, **shared: Any) -> tuple[Figure, list[Axes]]:
    """A panel for each method, of which four make a square."""
    return panels(count, height, across=2 if count == 4 else 3, **shared)


def short(name: object, width: int = 24) -> str:
    """Wrapped, so that a long name cannot squeeze the axes away."""
    return textwrap.fill(str(name), width, max_lines=3, placeholder="…")


def legend_below(figure: Figure, axes: Axes, columns: int = 3) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def bounds(rows: Sequence[Row], measure: str) -> np.ndarray:
    """(3, rows): the values, and their intervals' ends."""
    return np.array([[row[column] for row in rows] for column in with_interval(measure)], float)


def cloud(axes: Axes, x: np.ndarray, y: np.ndarray, colour: str) -> None:
    """A dot for each recording: smaller, fainter and as pixels where they are many."""
    if len(x) > MOST_VECTOR_POINTS:
        axes.scatter(x, y, s=4, color=colour, alpha=0.15, linewidths=0, rasterized=True)
    else:
        axes.scatter(x, y, s=12, color=colour, alpha=0.5, linewidths=0)
