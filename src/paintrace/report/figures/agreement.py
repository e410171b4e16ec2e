"""Bland–Altman and calibration plots."""

import numpy as np

from paintrace.evaluation.keys import with_interval
from paintrace.report.colours import BLUE, GREY, ORANGE
from paintrace.report.figures.comparison import colour_of
from paintrace.report.figures.style import Plot, cloud, legend_below, method_panels, short
from paintrace.report.phrases import number
from paintrace.report.results import Results
from paintrace.report.wording import protocol_name, row_name

MOST_GROUPS = 10
RECORDINGS_A_GROUP = 12  # at least, where there are enough for two groups


def bland_altman(results: Results) -> Plot:
    protocol, (low, high) = results.protocols[0], results.roster.scale
    shown = results.estimates(protocol)
    figure, all_axes = method_panels(len(shown), sharey=True)
    for axes, row in zip(all_axes, shown, strict=True):
        tested = results.predictions(row)
        labels, predictions = tested["label"].to_numpy(), tested["prediction"].to_numpy()
        cloud(axes, (labels + predictions) / 2, predictions - labels, colour_of(row))
        for name, style in (("bias", "-"), ("loa_lower", "--"), ("loa_upper", "--")):
            value, least, most = (row[column] for column in with_interval(name))
            axes.axhspan(least, most, color=GREY, alpha=0.15, linewidth=0)
            axes.axhline(value, color="black", linestyle=style, linewidth=0.8)
            axes.text(high, value, number(value, results.style), ha="right", va="bottom", fontsize=8)
        axes.set(title=short(row_name(row), 30), xlim=(low, high))
        axes.locator_params(axis="x", nbins=5)
        axes.set(xlabel=f"Mean of prediction and label\n({results.unit})", ylabel="Prediction − label (points)")
    caption = (
        "A dot for each test prediction. The solid line is the bias, the dashed ones are the limits of agreement, and "
        "the bands are their 95% intervals. Labels in whole points make the dots fall in stripes, and predictions that "
        "vary less than the labels tilt the cloud."
    )
    return Plot(figure, f"Bland–Altman plot, {protocol_name(protocol)}", caption)


def calibration(results: Results) -> Plot:
    protocol, scale = results.protocols[0], np.array(results.roster.scale)
    shown = results.estimates(protocol)
    figure, all_axes = method_panels(len(shown), 3.3)
    for axes, row in zip(all_axes, shown, strict=True):
        tested = results.predictions(row)
        count = np.clip(len(tested) // RECORDINGS_A_GROUP, 2, MOST_GROUPS)
        edges = np.quantile(tested["prediction"], np.arange(1, count) / count)
        groups = [group for _, group in tested.groupby(np.searchsorted(edges, tested["prediction"]))]
        places = [group["prediction"].mean() for group in groups]
        means, least, most = np.array([results.mean(group, group["label"]) for group in groups]).T
        line = row["calibration_intercept"] + row["calibration_slope"] * scale
        axes.plot(scale, scale, color="black", linewidth=0.8, linestyle="--", label="Ideal")
        axes.plot(scale, line, color=ORANGE, label="Least-squares line")
        axes.vlines(places, least, most, color=BLUE, linewidth=1)
        axes.plot(places, means, "o", color=BLUE, markersize=4, label="Group of recordings", clip_on=False)
        axes.set(title=short(row_name(row), 30), xlim=scale, ylim=scale, aspect="equal")
        axes.locator_params(nbins=5)
        axes.set(xlabel=f"Prediction ({results.unit})", ylabel=short(f"Mean {results.label} (points)", 34))
    legend_below(figure, all_axes[0])
    caption = (
        "Recordings are grouped by their prediction, and each group's mean label has a 95% interval unless it has very "
        "few subjects. On the dashed line, a prediction means what it says."
    )
    return Plot(figure, f"Calibration plot, {protocol_name(protocol)}", caption)
