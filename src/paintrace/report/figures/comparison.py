"""Every method beside the controls."""

from matplotlib.lines import Line2D

from paintrace.evaluation.keys import Row
from paintrace.report.colours import BLUE, GREY, ORANGE
from paintrace.report.figures.style import Plot, bounds, panels, short
from paintrace.report.phrases import sentence_case
from paintrace.report.results import Results, is_missing
from paintrace.report.wording import MEASURES, protocol_name, row_name

_METHOD, _SIMPLE, _FACELESS = "Method", "Simple use of the face", "Without the face"
_LOOKS = {_METHOD: (BLUE, "o"), _SIMPLE: (ORANGE, "s"), _FACELESS: (GREY, "^")}


def _kind(row: Row) -> str:
    if row["role"] != "control":
        return _METHOD
    return _SIMPLE if row["uses_face"] else _FACELESS


def colour_of(row: Row) -> str:
    """Of a row of metrics.csv, in every figure that sets methods beside controls."""
    return _LOOKS[_kind(row)][0]


def methods_and_controls(results: Results) -> Plot:
    """Under the first protocol, by each measure that a comparison uses."""
    protocol = results.protocols[0]
    paired = [row for row in results.comparisons.values() if row["protocol"] == protocol]
    measures = list(dict.fromkeys(row["measure"] for row in paired))
    rows = results.mains(protocol) + results.controls(protocol)
    figure, all_axes = panels(len(measures), 1.15 + 0.25 * len(rows), sharey=True)
    for axes, measure in zip(all_axes, measures, strict=True):
        values, low, high = bounds(rows, measure)
        axes.hlines(range(len(rows)), low, high, colors=list(map(colour_of, rows)))
        for position, row in enumerate(rows):
            colour, marker = _LOOKS[_kind(row)]
            axes.plot(values[position], position, marker, color=colour)
            if is_missing(row[measure]):
                axes.text(0.5, position, "not defined", color=GREY, fontsize=8, ha="center", va="center",
                          transform=axes.get_yaxis_transform())  # fmt: skip
        axes.grid(axis="x")
        if measure == "mae":
            axes.set_xlabel(f"Mean absolute error\n({results.unit}; lower is better)")
            axes.set_xlim(left=0)
        else:
            axes.set_xlabel(
                f"{sentence_case(MEASURES[measure])} for {short(results.classes[1], 30)}\n(higher is better)"
            )
            axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    all_axes[0].set_yticks(range(len(rows)), [short(row_name(row), 44) for row in rows])
    all_axes[0].set_ylim(len(rows) - 0.5, -0.5)
    kinds = list(dict.fromkeys(map(_kind, rows)))
    handles = [Line2D([], [], color=_LOOKS[kind][0], marker=_LOOKS[kind][1]) for kind in kinds]
    figure.legend(handles, kinds, loc="outside lower center", ncols=3)
    caption = (
        "Lines are 95% intervals. Those of two rows can overlap although one row is better for nearly every subject: "
        "the paired gains in the table decide."
    )
    return Plot(figure, f"Methods and controls, {protocol_name(protocol)}", caption)
