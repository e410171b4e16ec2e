"""Where predictions go wrong: by recording, by intensity and by subject."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from paintrace.evaluation.keys import Key, Row, key_of
from paintrace.report.figures.counts import Levels
from paintrace.report.figures.style import BLUE, COLOURS, GREY, ORANGE, legend_below, name_subjects, panels, short
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.checks import is_covered
from paintrace.report.wording import protocol_name, row_name, sentence_case

MOST_VECTOR_POINTS = 2000


def _errors(rows: pd.DataFrame) -> pd.Series:
    return (rows["prediction"] - rows["label"]).abs()


def _leader_and_control(results: Results) -> list[Row]:
    """The first method that estimates the label, and the control with the least MAE."""
    protocol = results.protocols[0]
    estimates = [row for row in results.mains(protocol) if not is_missing(row["mae"])]
    estimates.sort(key=lambda row: key_of(row) != results.declared)
    return [*estimates[:1], min(results.controls(protocol), key=lambda row: row["mae"])]


def predicted_against_true(results: Results) -> Figure:
    protocol, levels, (low, high) = results.protocols[0], Levels.of(results), results.roster.scale
    shown = results.mains(protocol) + _leader_and_control(results)[-1:]
    across = 2 if len(shown) == 4 else 3
    figure, all_axes = panels(f"Predicted against true, {protocol_name(protocol)}", len(shown), 2.9, across)
    spread = 0 if levels.binned else 0.22 * (high - low) / max(len(levels.values), 2)
    margin = spread + 0.04 * (high - low)
    for axes, row in zip(all_axes, shown, strict=True):
        rows = results.rows("predictions", key_of(row))
        jitter = np.random.default_rng(0).uniform(-1, 1, len(rows)) * spread
        many, colour = len(rows) > MOST_VECTOR_POINTS, GREY if row["role"] == "control" else BLUE
        axes.scatter(rows["label"] + jitter, rows["prediction"], s=4 if many else 12, color=colour,
                     alpha=0.15 if many else 0.5, linewidths=0, rasterized=many)  # fmt: skip
        axes.set(title=short(row_name(row), 30), xlabel=f"True {results.roster.label_name}", ylabel="Score")
        axes.set_xlim(low - margin, high + margin)
        if not is_missing(row["mae"]):
            axes.plot([low, high], [low, high], color="black", linewidth=0.8, linestyle="--")
            axes.set(ylim=axes.get_xlim(), ylabel="Predicted")
    return figure


def _bars_by_intensity(results: Results, title: str, series: dict[str, Key]) -> Figure:
    figure, (axes,) = panels(title)
    levels, width = Levels.of(results), 0.8 / len(series)
    for i, (name, key) in enumerate(series.items()):
        rows = results.rows("predictions", key)
        groups = dict(list(rows.groupby(levels.positions(rows["label"]))))
        values, low, high = np.array([results.mean(own, _errors(own)) for own in groups.values()]).T
        places = np.array(list(groups)) + (i - (len(series) - 1) / 2) * width
        colour = "#aaaaaa" if key[1].startswith("control") else COLOURS[i % len(COLOURS)]
        axes.bar(places, values, width, color=colour, label=short(name, 45))
        axes.vlines(places, low, high, color="black", linewidth=0.8)
        if i == 0:
            counts = levels.counts(rows.drop_duplicates("sequence")["label"])
    levels.label_axis(axes)
    ticks = [f"{value:.3g}\n({count:,})" for value, count in zip(levels.values, counts, strict=True)]
    axes.set_xticks(range(len(ticks)), ticks)
    axes.set(xlabel=f"{levels.name} (recordings)", ylabel="MAE with 95% interval")
    axes.grid(axis="y")
    legend_below(figure, axes)
    return figure


def by_intensity(results: Results) -> Figure:
    series = {row_name(row): key_of(row) for row in _leader_and_control(results)}
    return _bars_by_intensity(results, f"Error by intensity, {protocol_name(results.protocols[0])}", series)


def _with_constant(series: dict[str, Key], protocol: str) -> dict[str, Key]:
    return series | {"Control: training mean": ("training_mean", "control", protocol)}


def augmented_by_intensity(results: Results, protocol: str) -> Figure:
    variants = {"Original data": f"late_fusion{results.fixed}", "Augmented data": "late_fusion_augmented"}
    series = {name: ("gram_gak", variant, protocol) for name, variant in variants.items()}
    series = _with_constant({name: key for name, key in series.items() if key in results.metrics}, protocol)
    return _bars_by_intensity(results, f"Late fusion's error by intensity, {protocol_name(protocol)}", series)


def protocols_by_intensity(results: Results) -> Figure:
    series = {
        sentence_case(protocol_name(p)): ("gram_gak", f"late_fusion{results.fixed}", p) for p in results.protocols
    }
    return _bars_by_intensity(results, "Late fusion's error by intensity", _with_constant(series, results.protocols[0]))


def by_subject(results: Results) -> Figure:
    figure, (axes,) = panels(f"Error by subject, {protocol_name(results.protocols[0])}", height=3.5)
    order = None
    for row in _leader_and_control(results):
        rows, is_control = results.rows("predictions", key_of(row)), row["role"] == "control"
        errors = _errors(rows).groupby(rows["subject"]).mean()
        order = errors.sort_values(kind="stable").index if order is None else order
        axes.scatter(range(len(order)), errors[order], s=22 if len(order) < 200 else 4, label=short(row_name(row), 45),
                     color=GREY if is_control else BLUE, marker="x" if is_control else "o",
                     zorder=2 if is_control else 3)  # fmt: skip
    assert order is not None
    name_subjects(axes, list(order), "by error")
    axes.set(ylabel="MAE", ylim=(0, 1.05 * axes.get_ylim()[1]))
    axes.grid(axis="y")
    legend_below(figure, axes)
    return figure


def coverage_by_subject(results: Results) -> Figure:
    protocol, aim = results.protocols[0], results.study.recommended.coverage
    figure, (axes,) = panels(f"Coverage of prediction intervals, {protocol_name(protocol)}")
    rows = results.rows("intervals", ("recommended", "fused", protocol))
    shares = is_covered(rows).groupby(rows["subject"]).mean().sort_values(kind="stable")
    axes.scatter(range(len(shares)), shares, s=22 if len(shares) < 200 else 4, color=BLUE, label="Recommended model")
    axes.axhline(aim, color=ORANGE, linestyle="--", label=f"Aim over all recordings, {aim:.0%}")
    name_subjects(axes, list(shares.index), "by coverage")
    axes.set(ylabel="Labels inside the interval", ylim=(-0.03, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, axes)
    return figure
