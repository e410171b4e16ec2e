"""Every method beside the controls."""

from matplotlib.figure import Figure

from paintrace.report.figures.style import BLUE, GREY, bounds, panels, short
from paintrace.report.results import Results, is_missing
from paintrace.report.wording import MEASURES, protocol_name, row_name, sentence_case


def methods_and_controls(results: Results) -> Figure:
    """Under the first protocol, by each measure that a comparison uses."""
    protocol, paired = results.protocols[0], results.read("comparisons")
    measures = list(paired["measure"][paired["protocol"] == protocol].unique()) or ["mae"]
    rows = results.mains(protocol) + results.controls(protocol)
    title = f"Methods and controls, {protocol_name(protocol)}"
    figure, all_axes = panels(title, len(measures), 1.1 + 0.3 * len(rows), sharey=True)
    colours = [GREY if row["role"] == "control" else BLUE for row in rows]
    for axes, measure in zip(all_axes, measures, strict=True):
        values, low, high = bounds(rows, measure)
        axes.hlines(range(len(rows)), low, high, colors=colours)
        axes.scatter(values, range(len(rows)), color=colours, zorder=3)
        for position, row in enumerate(rows):
            if is_missing(row[measure]):
                axes.text(0.5, position, "not defined", color=GREY, fontsize=8, ha="center", va="center",
                          transform=axes.get_yaxis_transform())  # fmt: skip
        axes.grid(axis="x")
        better = "lower" if measure == "mae" else "higher"
        axes.set_xlabel(f"{sentence_case(MEASURES[measure])} with 95% interval\n({better} is better)")
        if measure == "mae":
            axes.set_xlim(left=0)
        else:
            axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    all_axes[0].set_yticks(range(len(rows)), [short(row_name(row), 40) for row in rows])
    all_axes[0].set_ylim(len(rows) - 0.5, -0.5)
    return figure
