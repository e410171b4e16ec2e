"""One look for all figures, in Okabe and Ito's colours, which colour-blind readers can tell apart."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paintrace.evaluation.keys import Row

BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#777777",
)
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
MARKERS = "os^Dv"  # so that no series differs by colour alone
RAMP = "viridis"
WIDTH = 7.2  # inches: a journal's two columns
MOST_NAMED = 30  # subjects along an axis
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # a fixed place saves measuring every tick label
    "grid.color": "#e4e4e4",
    "text.parse_math": False,  # users' names may hold dollar signs
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
}


def panels(
    title: str, count: int = 1, height: float = 3.2, across: int = 4, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """`height` is that of one row."""
    columns, rows = min(count, across), -(-count // across)
    figure = Figure((WIDTH, height * rows), layout="constrained")
    figure.suptitle(textwrap.fill(title, 66), fontweight="bold", fontsize=10)
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def short(name: object, width: int = 24) -> str:
    """Wrapped, so that a long name cannot squeeze the axes away."""
    return textwrap.fill(str(name), width, max_lines=3, placeholder="…")


def legend_below(figure: Figure, axes: Axes, columns: int = 3) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def bounds(rows: Sequence[Row], measure: str) -> np.ndarray:
    """(3, rows): the values, and their intervals' ends."""
    return np.array([[row[measure + end] for row in rows] for end in ("", "_low", "_high")], float)


def name_subjects(axes: Axes, subjects: Sequence[str], order: str) -> None:
    few = len(subjects) <= MOST_NAMED
    if few:
        axes.set_xticks(range(len(subjects)), [name[:16] for name in subjects], rotation=90, fontsize=7)
    axes.set_xlabel(f"Subjects, {order}")
