"""Lee et al.'s frame models: ROC curves, and one recording's frame scores."""

from paintrace.methods.frames.report.tables import CLASSIFIERS
from paintrace.report.colours import BLUE, RED
from paintrace.report.figures.detection import draw_roc, roc_axes
from paintrace.report.figures.style import Plot, panels
from paintrace.report.results import Results
from paintrace.report.wording import FEATURES, method_name, protocol_name


def roc_curves(results: Results) -> Plot:
    protocol, panel_names = results.preferring("splits"), _frame_features(results)
    figure, all_axes = panels(len(panel_names), 4.0, 3, sharey=True)
    for axes, features in zip(all_axes, panel_names, strict=True):
        roc_axes(axes)
        for look, ((method, variant), name) in enumerate(CLASSIFIERS.items()):
            if row := results.metrics.get((method, variant + results.suffix_of(features), protocol)):
                draw_roc(axes, results, row, name, look)
        axes.set_title(FEATURES[features])
        legend = "Sensitivity and specificity at the\nthreshold of training subjects"
        if len(all_axes) == 1:
            figure.legend(title=legend, title_fontsize=8, loc="outside right center")
        else:
            axes.legend(title=legend, title_fontsize=8, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.2)
    all_axes[0].set_ylabel("Sensitivity")
    caption = (
        "Each fold chose a threshold on its training subjects. Curves pool the test scores of all folds, each less its "
        "fold's threshold, and markers show the threshold itself. The AUCs in the tables do not pool in this way."
    )
    return Plot(figure, f"Pooled ROC curves of the frame models, {protocol_name(protocol)}", caption)


def _frame_features(results: Results) -> list[str]:
    methods = {method for method, _ in CLASSIFIERS}
    ran = {variant.partition("@")[2] for method, variant, _ in results.metrics if method in methods}
    return [features for features in results.study.features if results.suffix_of(features).removeprefix("@") in ran]


def frame_scores(results: Results) -> Plot:
    traces = results.read("traces")
    traces = traces[(traces["protocol"] == results.protocols[0]) & ~traces["variant"].str.contains("@")]
    traced = results.members[results.members["sequence"].isin(traces["sequence"])]
    member = traced.loc[traced["label"].idxmax()]
    methods = dict(list(traces[traces["sequence"] == member["sequence"]].groupby("method")))
    figure, all_axes = panels(len(methods), 1.9 if len(methods) > 1 else 2.6, 1, sharex=True)
    for axes, (method, rows) in zip(all_axes, methods.items(), strict=True):
        rows = rows.sort_values("time")
        (curve,) = axes.plot(rows["time"], rows["score"], color=BLUE)
        axes.set(title=method_name(str(method)), ylabel="Frame score (points)")
        if method == "misvm":
            curve.set_marker(".")
            axes.set_ylabel("Frame score (no unit)")
            picked = rows.loc[rows["score"].idxmax()]
            lines = [each.axvline(picked["time"], color=RED, linestyle="--", linewidth=1) for each in all_axes]
            figure.legend(lines[:1], ["The frame that MI-SVM picked"], loc="outside lower center")
    all_axes[-1].set_xlabel("Time (s)")
    title = f"Frame scores of the highest-rated recording ({results.label} = {member['label']:g})"
    return Plot(figure, title, "It was chosen by its label alone, and scored by models that never saw its subject.")
