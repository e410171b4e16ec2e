"""How many recordings there are at each label, of each subject and of each length."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from paintrace.report.figures.style import BLUE, GREY, ORANGE, legend_below, name_subjects, panels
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
        if high - low < MOST_LEVELS and not np.any(np.append(values, (low, high)) % 1):
            values = np.arange(low, high + 1)
        if len(values) <= MOST_LEVELS:
            return cls(values, False, results.roster.label_name)
        return cls(np.linspace(low, high, 21)[1::2], True, f"{results.roster.label_name}, in ten bins")

    def positions(self, labels: pd.Series) -> np.ndarray:
        return np.searchsorted((self.values[1:] + self.values[:-1]) / 2, labels.to_numpy(), "right")

    def counts(self, labels: pd.Series) -> np.ndarray:
        return np.bincount(self.positions(labels), minlength=len(self.values))

    def label_axis(self, axes: Axes, every: int = 1) -> None:
        axes.set_xticks(range(0, len(self.values), every), [f"{value:.3g}" for value in self.values[::every]])
        axes.set(xlabel=self.name, xlim=(-0.6, len(self.values) - 0.4))


def _count_axis(axes: Axes, name: str = "Recordings") -> None:
    axes.set_ylabel(name)
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))


def _label_bars(axes: Axes, results: Results, members: pd.DataFrame, every: int = 1) -> np.ndarray:
    levels = Levels.of(results)
    counts = levels.counts(members["label"])
    axes.bar(range(len(counts)), counts, color=BLUE, label="Recordings")
    levels.label_axis(axes, every)
    _count_axis(axes)
    return counts


def overview(results: Results) -> Figure:
    figure, (left, middle, right) = panels("The scored recordings", 3, 2.4)
    members = results.members
    _label_bars(left, results, members, 2 if len(Levels.of(results).values) > 6 else 1)
    sizes = members["subject"].value_counts().value_counts()
    middle.bar(sizes.index, sizes, color=BLUE)
    middle.set(xlabel="Recordings of one subject", xlim=(0, sizes.index.max() + 1))
    middle.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    _count_axis(middle, "Subjects")
    right.hist(members["frames"], 15, color=BLUE)
    right.set_xlabel("Frames")
    _count_axis(right)
    return figure


def labels(results: Results) -> Figure:
    figure, (axes,) = panels(f"Recordings at each {results.roster.label_name} score")
    counts = _label_bars(axes, results, results.own_members)
    axes.axhline(counts.mean(), color=GREY, linestyle="--", label="Mean per score")
    legend_below(figure, axes)
    return figure


def augmented_labels(results: Results) -> Figure:
    figure, (axes,) = panels(f"Recordings at each {results.roster.label_name} score, after augmentation")
    own = results.own_members
    counts = _label_bars(axes, results, own)
    mirrored = Levels.of(results).counts(own["label"][own["label"] >= results.study.gram_gak.augment_from])
    axes.bar(range(len(counts)), mirrored, bottom=counts, color=ORANGE, label="Mirror images, for training only")
    axes.set_ylim(0, 1.05 * (counts + mirrored).max())
    legend_below(figure, axes)
    return figure


def recordings_per_subject(results: Results) -> Figure:
    figure, (axes,) = panels("Recordings of each subject")
    counts = results.own_members.groupby("subject", sort=False).size()
    axes.bar(range(len(counts)), counts, color=BLUE)
    name_subjects(axes, list(counts.index), "by name")
    _count_axis(axes)
    return figure
