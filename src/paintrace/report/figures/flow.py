"""The flow of people and recordings, as a diagram."""

from matplotlib.figure import Figure

from paintrace.report.figures.style import WIDTH, Plot
from paintrace.report.phrases import counted
from paintrace.report.results import Results
from paintrace.report.tables.people import LISTED, SCORED, flows

_BOX = {"boxstyle": "square,pad=0.6", "facecolor": "white", "edgecolor": "black", "linewidth": 0.8}
_ARROW = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
_HEIGHT = 1.9  # inches, of one data set


def diagram(results: Results) -> Plot:
    found = flows(results)
    figure = Figure((WIDTH, _HEIGHT * len(found)))
    for row, (dataset, steps) in enumerate(found.items(), start=1):
        axes = figure.add_axes((0, 1 - row / len(found), 1, 1 / len(found)))
        axes.set_axis_off()
        ends = []
        for step, x in ((LISTED, 0.15), (SCORED, 0.85)):
            counts = counted(steps[step]["recordings"], "recording"), counted(steps[step]["subjects"], "subject")
            lines = filter(None, [dataset, step.title, *counts])
            ends.append(axes.text(x, 0.66, "\n".join(lines), ha="center", va="center", bbox=_BOX))
        axes.annotate("", (0, 0.5), (1, 0.5), ends[1], ends[0], _ARROW | {"shrinkB": 5}, zorder=0)
        lost = [
            f"{step.title}: {counted(counts['recordings'], 'recording')}"
            for step, counts in steps.items()
            if step.phrase and counts["recordings"]
        ]
        aside = axes.text(0.5, 0.42, "\n".join(lost) or "None left out", ha="center", va="top", bbox=_BOX)
        axes.annotate("", (0.5, 1), (0.5, 0.66), aside, "data", _ARROW | {"shrinkB": 5})
    return Plot(figure, "The flow of people and recordings")
