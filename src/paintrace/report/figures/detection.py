"""ROC curves and confusion matrices."""

import numpy as np
from matplotlib.axes import Axes

from paintrace.evaluation.keys import Row
from paintrace.evaluation.threshold import margins
from paintrace.report.colours import COLOURS, GREY
from paintrace.report.figures.style import MARKERS, Plot, method_panels, panels, short
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.detection import calling_rule, confusion_matrix, detectors
from paintrace.report.wording import protocol_name, row_name


def roc_axes(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
    axes.set(xlabel="1 − specificity", xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))


def draw_roc(axes: Axes, results: Results, row: Row, name: str, look: int) -> None:
    """The pooled curve of a row of metrics.csv in the `look`-th colour, with a marker at its threshold."""
    from sklearn.metrics import roc_curve

    colour, marker = COLOURS[look % len(COLOURS)], MARKERS[look % len(MARKERS)]
    if is_missing(row["auc_pooled"]):
        axes.plot([], [], color=colour, label=f"{name}: one class only")
        return
    tested = results.predictions(row)
    false_alarms, hits, _ = roc_curve(tested["label"] > results.threshold, margins(tested, results.threshold))
    axes.plot(false_alarms, hits, color=colour, linewidth=1.2)
    label = f"{name}: {row['sensitivity']:.0%}, {row['specificity']:.0%}"
    point = 1 - row["specificity"], row["sensitivity"]
    axes.plot(*point, color=colour, marker=marker, markeredgecolor="black", zorder=3, label=label)


def roc_curves(results: Results) -> Plot:
    protocol = results.protocols[0]
    figure, (axes,) = panels(height=4.2)
    shown = detectors(results, protocol)
    roc_axes(axes)
    for look, row in enumerate(shown):
        draw_roc(axes, results, row, short(row_name(row), 28), look)
    axes.set_ylabel("Sensitivity")
    figure.legend(title="Sensitivity and specificity at the marker", title_fontsize=8, loc="outside right center")
    caption = f"Curves pool the test predictions of all folds. {calling_rule(results, shown)} Markers show that point."
    return Plot(figure, f"ROC curves for {results.classes[1]}, {protocol_name(protocol)}", caption)


def confusion_matrices(results: Results) -> Plot:
    protocol = results.protocols[0]
    shown, values = detectors(results, protocol), [f"{value:g}" for value in np.unique(results.members["label"])]
    figure, all_axes = method_panels(len(shown), 2.5)
    for axes, row in zip(all_axes, shown, strict=True):
        counts = confusion_matrix(results, row)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (y, x), share in np.ndenumerate(shares):
            colour = "white" if share > 0.6 else "black"
            axes.text(x, y, f"{counts[y, x]:,}\n{share:.0%}", ha="center", va="center", color=colour)
        axes.set_xticks([0, 1], values)
        axes.set_yticks([0, 1], values)
        axes.set(title=short(row_name(row), 30), xlabel="Called", ylabel=short(f"True {results.label}"))
    caption = f"Test predictions, and their share of each true class. {calling_rule(results, shown)}"
    return Plot(figure, f"Confusion matrices, {protocol_name(protocol)}", caption)
