"""Where predictions go wrong: by recording, by intensity and by subject."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from paintrace.evaluation.keys import Row
from paintrace.report.colours import GREY
from paintrace.report.figures.comparison import colour_of
from paintrace.report.figures.counts import Levels
from paintrace.report.figures.style import Plot, cloud, legend_below, method_panels, panels, short
from paintrace.report.figures.subjects import dot_size, subject_panels
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.subjects import errors_by_subject, leader_and_control, worst_subject
from paintrace.report.wording import protocol_name, row_name

BAR_LINES = "Lines are 95% intervals, except where subjects are very few or all alike."


class Series(NamedTuple):
    """A row of metrics.csv, as a figure shows it."""

    name: str
    row: Row
    colour: str


def predicted_against_true(results: Results) -> Plot:
    protocol, levels, (low, high) = results.protocols[0], Levels.of(results), results.roster.scale
    shown = [*results.mains(protocol), min(results.controls(protocol), key=lambda row: row["mae"])]
    figure, all_axes = method_panels(len(shown), 2.8)
    spread = 0 if levels.binned else 0.22 * (high - low) / max(len(levels.values), 2)
    margin = spread + 0.04 * (high - low)
    for axes, row in zip(all_axes, shown, strict=True):
        rows = results.predictions(row)
        jitter = np.random.default_rng(0).uniform(-1, 1, len(rows)) * spread
        cloud(axes, rows["label"].to_numpy() + jitter, rows["prediction"].to_numpy(), colour_of(row))
        axes.set(title=short(row_name(row), 30), xlabel=short(f"True {results.label} ({results.unit})", 34))
        axes.set_xlim(low - margin, high + margin)
        if is_missing(row["mae"]):
            axes.set_ylabel("Score (no unit)")
        else:
            axes.plot([low, high], [low, high], color="black", linewidth=0.8, linestyle="--")
            axes.set(ylim=axes.get_xlim(), ylabel="Predicted (points)")
    caption = "A dot for each test prediction, beside the control with the least MAE. On the dashed line, it is right."
    if spread:
        caption += " Dots are spread sideways a little."
    return Plot(figure, f"Predicted against true, {protocol_name(protocol)}", caption)


def bars_by_intensity(results: Results, series: list[Series]) -> Figure:
    """Each one's MAE at each level of the label. The axis counts the first one's recordings."""
    figure, (axes,) = panels()
    levels, width = Levels.of(results), 0.8 / len(series)
    for i, (name, row, colour) in enumerate(series):
        rows = results.predictions(row)
        groups = dict(list(rows.groupby(levels.positions(rows["label"]))))
        values, low, high = np.array([results.mean(own, own["error"]) for own in groups.values()]).T
        places = np.array(list(groups)) + (i - (len(series) - 1) / 2) * width
        axes.bar(places, values, width, color=colour, label=short(name, 45))
        axes.vlines(places, low, high, color="black", linewidth=0.8)
    counts = levels.counts(results.predictions(series[0].row).drop_duplicates("sequence")["label"])
    ticks = [f"{value:.3g}\n({count:,})" for value, count in zip(levels.values, counts, strict=True)]
    axes.set_xticks(range(len(ticks)), ticks)
    axes.set(xlabel=f"{levels.name} (recordings)", ylabel=f"MAE ({results.unit})", xlim=(-0.6, len(ticks) - 0.4))
    axes.grid(axis="y")
    legend_below(figure, axes)
    return figure


def by_intensity(results: Results) -> Plot:
    series = [Series(row_name(row), row, colour_of(row)) for row in leader_and_control(results)]
    caption = (
        f"Beside the best control without the face. {BAR_LINES} Predictions that stay near the mean do worst at the "
        "ends of the scale."
    )
    title = f"Error at each label, {protocol_name(results.protocols[0])}"
    return Plot(bars_by_intensity(results, series), title, caption)


def by_subject(results: Results) -> Plot:
    errors, (leader, control) = errors_by_subject(results), leader_and_control(results)
    figure, rows = subject_panels(errors.index, "by error", f"MAE ({results.unit})")
    size = dot_size(errors.index)
    for axes, places in rows:
        own = errors.iloc[places]
        axes.scatter(places, own["mae"], size, colour_of(leader), label=short(row_name(leader), 45), zorder=3)
        axes.scatter(places, own["control_mae"], size, GREY, marker="x", label=short(row_name(control), 45))
    axes.set_ylim(bottom=0)
    legend_below(figure, axes)
    return Plot(figure, f"Error by subject, {protocol_name(results.protocols[0])}", worst_subject(results, errors))
