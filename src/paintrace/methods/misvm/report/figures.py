"""MI-SVM's AUC against the size of its bags."""

import numpy as np

from paintrace.methods.frames.report.tables import CLASSIFIERS, auc_measure
from paintrace.report.colours import COLOURS, GREY
from paintrace.report.figures.style import MARKERS, Plot, bounds, legend_below, panels
from paintrace.report.phrases import sentence_case
from paintrace.report.results import Results
from paintrace.report.wording import FEATURES, MEASURES, protocol_name


def bag_sizes(results: Results) -> Plot:
    protocol, settings = results.preferring("splits"), results.study.misvm
    figure, (axes,) = panels()
    sizes, samplings = sorted({settings.bag_size, *settings.bag_sizes}), list(dict.fromkeys(settings.sampling))
    endings = ["" if size == settings.bag_size else f"_k{size}" for size in sizes]
    for i, sampling in enumerate(samplings):
        rows = [results.metrics["misvm", sampling + ending, protocol] for ending in endings]
        measure, look = auc_measure(rows), list(CLASSIFIERS).index(("misvm", sampling))  # as in the ROC curves
        values, low, high = bounds(rows, measure)
        places = np.arange(len(sizes)) + 0.06 * (i - (len(samplings) - 1) / 2)
        axes.plot(places, values, color=COLOURS[look], marker=MARKERS[look], label=CLASSIFIERS["misvm", sampling])
        axes.vlines(places, low, high, color=COLOURS[look], linewidth=0.8)
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    axes.set(xlabel="Frames in a bag, k", ylabel=sentence_case(MEASURES[measure]))
    legend_below(figure, axes)
    caption = (
        f"Features: {FEATURES[results.study.features[0]]}. Upright lines are 95% intervals, and the dotted line is "
        "chance. A recording with fewer than k frames gives all that it has."
    )
    return Plot(figure, f"MI-SVM's AUC against bag size, {protocol_name(protocol)}", caption)
