"""Landmarks, where Szczapa et al. show photographs. They are means over subjects, unless `show_faces` is on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from paintrace.methods.gram.settings import PAPER_LAMBDA
from paintrace.recordings.layouts import BLENDSHAPE_NAMES, Layout
from paintrace.report.figures.style import BLUE, COLOURS, GREY, MARKERS, ORANGE, RAMP, legend_below, panels
from paintrace.report.results import Results
from paintrace.trajectories.aligned import aligned, resampled
from paintrace.trajectories.faces import BLENDSHAPE_SCALE, Face, gram_frames
from paintrace.trajectories.smoothing import curve_at
from paintrace.trajectories.subject import load_subject

MOST_SUBJECTS = 100  # evenly spread
SPANS, REACH = 32, 8  # a recording is cut into SPANS, and shown for REACH of them on either side of its peak
MOMENTS = ("Lowest-rated recording", "Highest, at its peak")
MOST_BLENDSHAPES = 16
# Runs of standard points that a line joins.
_OUTLINES = (range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36))
_LOOPS = (range(36, 42), range(42, 48), range(48, 60))


class Portrait(NamedTuple):
    layout: Layout
    whose: str
    calm: np.ndarray  # (points, d): the mean shape of the lowest-rated recording
    expression: np.ndarray  # (times, points, d): the highest-rated recording around its peak
    speeds: np.ndarray  # (2, points), of those two recordings


@lru_cache(1)
def portrait(results: Results) -> Portrait:
    own = results.own_members.sort_values("label", kind="stable")
    ends = own.groupby("subject")["sequence"].agg(["first", "last"])
    if results.study.show_faces:
        ends = ends.loc[[own["subject"].iloc[-1]]]
    ends = ends.iloc[:: -(-len(ends) // MOST_SUBJECTS)]
    lowest, parts = dict(zip(ends["last"], ends["first"], strict=True)), []
    for person in filter(None, (load_subject(path, lowest) for path in results.trajectories)):
        for name, face in person.faces.items():
            layout, calm = person.layout, person.summaries[lowest[name]]
            spans = resampled(aligned(face, layout), SPANS)
            peak = np.argmax(np.linalg.norm(spans - calm[0], axis=(1, 2)))
            around = np.clip(peak + np.arange(-REACH, REACH + 1), 0, SPANS - 1)
            parts.append((calm[0], spans[around], np.linalg.norm([calm[2], person.summaries[name][2]], axis=2)))
    whose = f"subject {ends.index[0]}" if results.study.show_faces else f"mean of {len(parts)} subjects"
    return Portrait(layout, whose, *(np.mean(part, axis=0) for part in zip(*parts, strict=True)))


def _places(axes: Axes, points: np.ndarray, layout: Layout, members: range | tuple[int, ...]) -> np.ndarray:
    """Outline these points, and give the (x, y) of all, with the chin below."""
    upright = np.sign(points[layout.standard[8], 1] - points[layout.standard[27], 1])
    places = points[:, :2] * [1, -upright]
    for run in (*_OUTLINES, *([*loop, loop[0]] for loop in _LOOPS)):
        joined = [layout.standard[n] for n in run if layout.standard.get(n) in members]
        axes.plot(*places[joined].T, color="#cccccc", linewidth=0.8, zorder=0)
    axes.set_aspect("equal")
    axes.set_axis_off()
    return places


def regions_and_speeds(results: Results) -> Figure:
    layout, whose, calm, expression, speeds = portrait(results)
    if not layout.standard:
        return _blendshapes(whose, calm[:, 0], expression[REACH, :, 0])
    figure, axes = panels(f"Regions and speeds of the face, {whose}", 4, 2.8, sharex=True, sharey=True)
    scale = Normalize(speeds.min(), speeds.max())
    shapes = calm, expression[REACH]
    for name, points, speed, left, right in zip(MOMENTS, shapes, speeds, axes[::2], axes[1::2], strict=True):
        places = _places(left, points, layout, range(layout.size))
        for (region, members), colour, marker in zip(layout.regions.items(), COLOURS, MARKERS, strict=False):
            left.scatter(places[members, 0], places[members, 1], s=9, color=colour, marker=marker, label=region)
        places = _places(right, points, layout, range(layout.size))
        dots = right.scatter(places[:, 0], places[:, 1], s=11, c=speed, cmap=RAMP, norm=scale)
        left.set_title(name)
        right.set_title("Its mean speeds")
    bar = figure.colorbar(dots, ax=axes, shrink=0.6)
    bar.set_ticks(bar.ax.get_ylim(), labels=["slowest", "fastest"])
    legend_below(figure, axes[0], 5)
    return figure


def _blendshapes(whose: str, calm: np.ndarray, peak: np.ndarray) -> Figure:
    figure, (axes,) = panels(f"The blendshapes that change most, {whose}", height=3.8)
    shown = np.argsort(np.abs(peak - calm), kind="stable")[-MOST_BLENDSHAPES:]
    names, ends = [BLENDSHAPE_NAMES[i] for i in shown], np.array([calm, peak])[:, shown] / BLENDSHAPE_SCALE
    axes.hlines(names, ends[0], ends[1], color="#cccccc")
    for name, values, colour, marker in zip(MOMENTS, ends, COLOURS, MARKERS, strict=False):
        axes.plot(values, names, marker, color=colour, label=name)
    axes.set_xlabel("Activation")
    legend_below(figure, axes)
    return figure


def gram_trajectory(results: Results) -> Figure:
    layout, whose, _, expression, _ = portrait(results)
    region = "eyes" if "eyes" in layout.regions else next(iter(layout.regions))
    members = layout.regions[region]
    frames = gram_frames(Face(expression, np.zeros(len(expression))), members, 1)
    between = curve_at(frames, PAPER_LAMBDA, np.linspace(0, len(frames) - 1, 8 * len(frames)))
    grams, curve = (each @ each.transpose(0, 2, 1) for each in (frames, between))
    shown = np.linspace(0, len(frames) - 1, 3).round().astype(int)

    figure, _ = panels(f"A trajectory of Gram matrices: {region}, {whose}", height=3.3)
    figure.axes[0].remove()
    cells = figure.add_gridspec(2, len(shown) + 1, width_ratios=[*[1] * len(shown), 2.2], height_ratios=[1, 1.6])
    changes = grams - grams.mean(axis=0)
    limit = np.abs(changes).max() or 1
    for column, i in enumerate(shown):
        above, below = figure.add_subplot(cells[0, column]), figure.add_subplot(cells[1, column])
        above.plot(*_places(above, expression[i], layout, members)[list(members)].T, "o", markersize=2, color=BLUE)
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
    return figure
