"""Each facial action's association with the label."""

import numpy as np

from paintrace.report.colours import BLUE, GREY, ORANGE
from paintrace.report.figures.style import Plot, bounds, legend_below, panels, short
from paintrace.report.results import Results
from paintrace.report.tables.actions import SIDES, action_rows


def actions(results: Results) -> Plot:
    rows = action_rows(results)
    figure, (axes,) = panels(height=1.1 + 0.25 * len(rows))
    axes.axvline(0, color=GREY, linestyle=":", linewidth=1)
    for (key, side), offset, colour, marker in zip(SIDES.items(), (-0.16, 0.16), (BLUE, ORANGE), "os", strict=True):
        places, (values, low, high) = np.arange(len(rows)) + offset, bounds(rows, key)
        axes.hlines(places, low, high, color=colour, linewidth=1)
        axes.plot(values, places, marker, color=colour, markersize=4, label=side)
    axes.set_yticks(range(len(rows)), [row["name"] for row in rows])
    axes.set(xlim=(-1.03, 1.03), ylim=(max(len(rows), 1) - 0.5, -0.5))
    axes.set_xlabel(short(f"Correlation with {results.label} (r)", 70))
    legend_below(figure, axes)
    caption = "Lines are 95% intervals. To the right of the dotted line, more of the action goes with a higher label."
    return Plot(figure, f"Facial actions and {results.label}, within and between people", caption)
