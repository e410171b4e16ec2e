"""Szczapa et al.'s figures of their data, which need no prediction."""

import numpy as np
from matplotlib.figure import Figure

from paintrace.methods.gram.settings import PAPER_LAMBDA
from paintrace.report.colours import BLUE, GREY, ORANGE
from paintrace.report.figures.counts import Levels, count_axis, label_bars
from paintrace.report.figures.faces import outlined, portrait
from paintrace.report.figures.style import WIDTH, Plot, legend_below, panels
from paintrace.report.figures.subjects import subject_panels
from paintrace.report.results import Results
from paintrace.trajectories.faces import Face, gram_frames
from paintrace.trajectories.smoothing import curve_at


def labels(results: Results) -> Plot:
    figure, (axes,) = panels()
    counts = label_bars(axes, results, results.own_members)
    axes.axhline(counts.mean(), color=GREY, linestyle="--", label="Mean per score")
    legend_below(figure, axes)
    return Plot(figure, f"Recordings at each {results.label} score")


def augmented_labels(results: Results) -> Plot:
    figure, (axes,) = panels()
    own = results.own_members
    counts = label_bars(axes, results, own)
    mirrored = Levels.of(results).counts(own["label"][own["label"] >= results.study.gram_gak.augment_from])
    axes.bar(range(len(counts)), mirrored, bottom=counts, color=ORANGE, label="Mirror images, for training only")
    axes.set_ylim(0, 1.05 * (counts + mirrored).max())
    legend_below(figure, axes)
    caption = "A mirror image is trained on only when its subject is, and is never validated or tested on."
    return Plot(figure, f"Recordings at each {results.label} score, after augmentation", caption)


def recordings_per_subject(results: Results) -> Plot:
    counts = results.own_members.groupby("subject", sort=False).size()
    figure, rows = subject_panels(counts.index, "by name", "Recordings")
    for axes, places in rows:
        axes.bar(places, counts.iloc[places], color=BLUE)
        count_axis(axes)
    return Plot(figure, "Recordings of each subject")


def gram_trajectory(results: Results) -> Plot:
    layout, whose, _, expression, _ = portrait(results)
    region = "eyes" if "eyes" in layout.regions else next(iter(layout.regions))
    members = layout.regions[region]
    frames = gram_frames(Face(expression, np.zeros(len(expression))), members, 1)
    between = curve_at(frames, PAPER_LAMBDA, np.linspace(0, len(frames) - 1, 8 * len(frames)))
    grams, curve = (each @ each.transpose(0, 2, 1) for each in (frames, between))
    shown = np.linspace(0, len(frames) - 1, 3).round().astype(int)

    figure = Figure((WIDTH, 3.0), layout="constrained")
    cells = figure.add_gridspec(2, 4, width_ratios=[1, 1, 1, 2.2], height_ratios=[1, 1.6])
    changes = grams - grams.mean(axis=0)
    limit = np.abs(changes).max() or 1
    for column, i in enumerate(shown):
        above, below = figure.add_subplot(cells[0, column]), figure.add_subplot(cells[1, column])
        above.plot(*outlined(above, expression[i], layout, members)[list(members)].T, "o", markersize=2, color=BLUE)
        above.set_title(f"Frame {i + 1}")
        below.imshow(changes[i], cmap="PuOr", vmin=-limit, vmax=limit)
        below.set(xticks=[], yticks=[], title="G − mean G")
        below.spines[:].set(visible=True, color=GREY)

    axes = figure.add_subplot(cells[:, -1])
    components = np.linalg.svd(changes.reshape(len(grams), -1), full_matrices=False)[2][:2]
    dots, line = ((each - grams.mean(axis=0)).reshape(len(each), -1) @ components.T for each in (grams, curve))
    axes.plot(*line.T, color=ORANGE, label=f"Fitted curve, λ = {PAPER_LAMBDA:g}")
    axes.plot(*dots.T, "o", markersize=3.5, color=BLUE, label="Gram matrices G")
    for i in shown:
        axes.annotate(str(i + 1), dots[i], (4, 4), textcoords="offset points")
    axes.set(xticks=[], yticks=[], xlabel="First principal component", ylabel="Second")
    axes.margins(0.12)
    legend_below(figure, axes)
    caption = (
        "One region around the peak of the highest-rated recording, resampled in time; the Gram matrices of its "
        "positions and velocities; and the curve that is fitted through them."
    )
    return Plot(figure, f"A trajectory of Gram matrices: {region}, {whose}", caption)
