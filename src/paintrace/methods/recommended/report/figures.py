"""The recommended model's figures."""

from matplotlib.ticker import MaxNLocator, PercentFormatter

from paintrace.methods.recommended.report.tables import is_covered, key_under
from paintrace.report.colours import BLUE, GREY, ORANGE
from paintrace.report.figures.style import Plot, bounds, legend_below, panels
from paintrace.report.figures.subjects import dot_size, subject_panels
from paintrace.report.results import Results
from paintrace.report.wording import protocol_name, row_name


def coverage_by_subject(results: Results) -> Plot:
    protocol, aim = results.protocols[0], results.study.recommended.coverage
    tested = results.rows("intervals", key_under(protocol))
    shares = is_covered(tested).groupby(tested["subject"]).mean().sort_values(kind="stable")
    figure, rows = subject_panels(shares.index, "by coverage", "Labels inside the interval")
    for axes, places in rows:
        axes.scatter(places, shares.iloc[places], dot_size(shares.index), BLUE, label="Recommended model")
        axes.axhline(aim, color=ORANGE, linestyle="--", label=f"Aim over all recordings, {aim:.0%}")
    axes.set_ylim(-0.04, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, axes)
    caption = "The share of each subject's labels that lie inside their prediction interval."
    return Plot(figure, f"Coverage of prediction intervals, {protocol_name(protocol)}", caption)


def learning_curve(results: Results) -> Plot:
    rows = results.read("learning_curve").to_dict("records")
    sizes, (values, low, high) = [row["training_subjects"] for row in rows], bounds(rows, "value")
    figure, (axes,) = panels(height=2.8)
    axes.plot(sizes, values, "o-", color=BLUE, label="Recommended model")
    axes.vlines(sizes, low, high, color=BLUE, linewidth=1)
    caption = "Lines are 95% intervals over the tested subjects."
    if rows[0]["measure"] == "mae":
        axes.set_ylabel(f"MAE ({results.unit})")
        if results.protocols[0] != "external":  # whose subjects are others
            control = results.best_control(results.protocols[0], uses_face=False)
            axes.axhline(control["mae"], color=GREY, linestyle="--", label=row_name(control))
            caption += f" The dashed line is the best control without the face, {protocol_name(control['protocol'])}."
        axes.set_ylim(bottom=0)
    else:
        axes.set_ylabel("AUC")
        axes.axhline(0.5, color=GREY, linestyle=":", label="Chance")
    axes.set(xlabel="Training subjects", xlim=(0, results.own_members["subject"].nunique()))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.grid(axis="y")
    legend_below(figure, axes)
    return Plot(figure, "Learning curve of the recommended model", caption)
