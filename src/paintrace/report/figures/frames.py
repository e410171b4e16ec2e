"""Lee et al.'s frame models: ROC curves, bag sizes, and one recording's frame scores."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from paintrace.evaluation.keys import Key
from paintrace.report.figures.style import BLUE, COLOURS, GREY, MARKERS, RED, bounds, legend_below, panels
from paintrace.report.results import Results
from paintrace.report.tables.lee import CLASSIFIERS, auc_measure
from paintrace.report.wording import FEATURES, MEASURES, method_name, protocol_name, sentence_case

# A classifier looks the same in every figure.
_LOOKS: dict[str, dict[str, Any]] = {
    variant: {"color": colour, "marker": marker}
    for (_, variant), colour, marker in zip(CLASSIFIERS, COLOURS, MARKERS, strict=False)
}


def roc_curve(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """(2, thresholds): the shares of negatives and of positives that score at least each threshold."""
    thresholds = np.append(np.unique(scores), np.inf)[::-1]
    return np.array([_share_from(scores[side], thresholds) for side in (~positive, positive)])


def _share_from(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(scores), thresholds) / len(scores)


def margins(results: Results, key: Key) -> tuple[np.ndarray, np.ndarray]:
    """Each test score less its fold's threshold, and whether its label is significant."""
    rows, thresholds = results.rows("predictions", key), results.choices(key)["threshold"].astype(float)
    scores = rows["prediction"] - rows["fold"].map(thresholds)
    return scores.to_numpy(), rows["label"].to_numpy() > results.roster.significant_above


def roc_curves(results: Results) -> Figure:
    protocol, panel_names = results.preferring("splits"), _frame_features(results)
    title = f"Pooled ROC curves, {protocol_name(protocol)}"
    figure, all_axes = panels(title, len(panel_names), 3.9, 3, sharey=True)
    for axes, features in zip(all_axes, panel_names, strict=True):
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
        for (method, variant), name in CLASSIFIERS.items():
            key = method, variant + results.suffix_of(features), protocol
            if key in results.metrics:
                scores, positive = margins(results, key)
                if positive.all() or not positive.any():
                    axes.plot([], [], label=f"{name}: one class only", **_LOOKS[variant])
                    continue
                axes.plot(*roc_curve(scores, positive), color=_LOOKS[variant]["color"], linewidth=1.2)
                sensitivity, specificity = np.mean(scores[positive] > 0), np.mean(scores[~positive] <= 0)
                label = f"{name}: {sensitivity:.0%}, {specificity:.0%}"
                axes.plot(
                    1 - specificity, sensitivity, markeredgecolor="black", zorder=3, label=label, **_LOOKS[variant]
                )
        axes.set(title=FEATURES[features], xlabel="1 − specificity", xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        legend = "Sensitivity and specificity at the\nthreshold of training subjects"
        if len(all_axes) == 1:
            axes.set_aspect("equal")
            axes.legend(title=legend, title_fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5))
        else:
            axes.legend(title=legend, title_fontsize=8, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.2)
    all_axes[0].set_ylabel("Sensitivity")
    return figure


def _frame_features(results: Results) -> list[str]:
    ran = {variant.partition("@")[2] for method, variant, _ in results.metrics if method in ("deepfacelift", "misvm")}
    return [features for features in results.study.features if results.suffix_of(features)[1:] in ran]


def bag_sizes(results: Results) -> Figure:
    protocol, settings = results.preferring("splits"), results.study.misvm
    figure, (axes,) = panels(f"MI-SVM's AUC against bag size, {protocol_name(protocol)}")
    sizes, samplings = sorted({settings.bag_size, *settings.bag_sizes}), list(dict.fromkeys(settings.sampling))
    endings = ["" if size == settings.bag_size else f"_k{size}" for size in sizes]
    for i, sampling in enumerate(samplings):
        rows = [results.metrics["misvm", sampling + ending, protocol] for ending in endings]
        values, low, high = bounds(rows, measure := auc_measure(rows))
        places = np.arange(len(sizes)) + 0.06 * (i - (len(samplings) - 1) / 2)
        axes.plot(places, values, label=CLASSIFIERS["misvm", sampling], **_LOOKS[sampling])
        axes.vlines(places, low, high, color=_LOOKS[sampling]["color"], linewidth=0.8)
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    axes.set_xlabel(f"Frames in a bag, k. Features: {FEATURES[results.study.features[0]]}")
    axes.set_ylabel(f"{sentence_case(MEASURES[measure])} with 95% interval")
    legend_below(figure, axes)
    return figure


def frame_scores(results: Results) -> Figure:
    """The recording is chosen by its label, never by how well it was scored."""
    traces = results.read("traces")
    traces = traces[(traces["protocol"] == results.protocols[0]) & ~traces["variant"].str.contains("@")]
    traced = results.members[results.members["sequence"].isin(traces["sequence"])]
    member = traced.loc[traced["label"].idxmax()]
    methods = dict(list(traces[traces["sequence"] == member["sequence"]].groupby("method")))
    title = f"Frame scores of the highest-rated recording ({results.roster.label_name} = {member['label']:g})"
    figure, all_axes = panels(title, len(methods), 2.1 if len(methods) > 1 else 2.8, 1, sharex=True)
    for axes, (method, rows) in zip(all_axes, methods.items(), strict=True):
        rows = rows.sort_values("time")
        axes.plot(rows["time"], rows["score"], color=BLUE, marker="." * (method == "misvm"))
        axes.set(title=method_name(str(method)), ylabel="Frame score")
        if method == "misvm":
            picked = rows.loc[rows["score"].idxmax()]
            for each in all_axes:
                line = each.axvline(picked["time"], color=RED, linestyle="--", linewidth=1)
            figure.legend([line], ["The frame that MI-SVM picked"], loc="outside lower center")
    all_axes[-1].set_xlabel("Seconds")
    return figure
