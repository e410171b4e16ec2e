"""How many recordings there are at each label, of each subject and of each length."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from paintrace.report.colours import BLUE
from paintrace.report.figures.style import Plot, panels, short
from paintrace.report.results import Results

MOST_LEVELS = 11


class Levels(NamedTuple):
    """The label's own values if they are few, and otherwise the middles of tenths of the scale."""

    values: np.ndarray
    binned: bool
    name: str

    @classmethod
    def of(cls, results: Results) -> "Levels":
        (low, high), values = results.roster.scale, np.unique(results.members["label"])
        are_whole = np.all(np.append(values, (low, high)) % 1 == 0)
        if are_whole and high - low < MOST_LEVELS and not results.two_valued:
            values = np.arange(low, high + 1)
        if len(values) <= MOST_LEVELS:
            return cls(values, False, results.label)
        return cls(np.linspace(low, high, 21)[1::2], True, f"{results.label}, in ten bins")

    def positions(self, labels: pd.Series) -> np.ndarray:
        return np.searchsorted((self.values[1:] + self.values[:-1]) / 2, labels.to_numpy(), "right")

    def counts(self, labels: pd.Series) -> np.ndarray:
        return np.bincount(self.positions(labels), minlength=len(self.values))

    def label_axis(self, axes: Axes, every: int = 1) -> None:
        axes.set_xticks(range(0, len(self.values), every), [f"{value:.3g}" for value in self.values[::every]])
        axes.set(xlabel=short(self.name, 30), xlim=(-0.6, len(self.values) - 0.4))


def count_axis(axes: Axes, name: str = "Recordings") -> None:
    axes.set_ylabel(name)
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))


def label_bars(axes: Axes, results: Results, members: pd.DataFrame, every: int = 1) -> np.ndarray:
    """Count the members at each level, with every `every`-th level named. Gives the counts."""
    levels = Levels.of(results)
    counts = levels.counts(members["label"])
    axes.bar(range(len(counts)), counts, color=BLUE, label="Recordings")
    levels.label_axis(axes, every)
    count_axis(axes)
    return counts


def overview(results: Results) -> Plot:
    figure, (left, middle, right) = panels(3, 2.2)
    members = results.members
    label_bars(left, results, members, 2 if len(Levels.of(results).values) > 6 else 1)
    sizes = members["subject"].value_counts().value_counts()
    middle.bar(sizes.index, sizes, color=BLUE)
    middle.set(xlabel="Recordings of one subject", xlim=(0, sizes.index.max() + 1))
    middle.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    count_axis(middle, "Subjects")
    right.hist(members["frames"], 20, range=(0, 1.05 * members["frames"].max()), color=BLUE)
    right.set_xlabel("Length (frames)")
    count_axis(right)
    return Plot(figure, "The scored recordings", "Their labels, their number for each subject, and their lengths.")
