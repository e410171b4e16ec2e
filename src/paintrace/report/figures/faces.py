"""The face's landmarks. They are means over subjects, unless `show_faces` is on."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from paintrace.recordings.layouts import ACTION_UNITS, BLENDSHAPE_NAMES, UNIT_NAMES, Layout
from paintrace.report.colours import COLOURS
from paintrace.report.figures.style import MARKERS, RAMP, Plot, legend_below, panels
from paintrace.report.outlines import outlines_of
from paintrace.report.results import Results
from paintrace.trajectories.aligned import aligned, resampled
from paintrace.trajectories.faces import BLENDSHAPE_SCALE
from paintrace.trajectories.subject import load_subject

MOST_SUBJECTS = 100  # evenly spread
SPANS, REACH = 32, 8  # a recording is cut into SPANS, and shown for REACH of them on either side of its peak
MOMENTS = ("Lowest-rated recording", "Highest, at its peak")
MOST_CHANGES = 16
CAPTION = (
    "The lowest-rated and the highest-rated recording of a subject, after alignment. The peak is the moment least like "
    "the lowest-rated one. A subject with only one recording gives it for both."
)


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
    ends = ends.iloc[:: math.ceil(len(ends) / MOST_SUBJECTS)]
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


def outlined(axes: Axes, points: np.ndarray, layout: Layout, members: range | tuple[int, ...]) -> np.ndarray:
    """Outline these points, and give the (x, y) of all, with the chin below."""
    upright = np.sign(points[layout.standard[8], 1] - points[layout.standard[27], 1])
    places = points[:, :2] * [1, -upright]
    for line in outlines_of(layout):
        joined = [place for place in line if place in members]
        axes.plot(*places[joined].T, color="#cccccc", linewidth=0.8, zorder=0)
    axes.set_aspect("equal")
    axes.set_axis_off()
    return places


def regions_and_speeds(results: Results) -> Plot:
    layout, whose, calm, expression, speeds = portrait(results)
    if not layout.standard:
        return _changes(layout, whose, calm[:, 0] / BLENDSHAPE_SCALE, expression[REACH, :, 0] / BLENDSHAPE_SCALE)
    figure, axes = panels(4, 2.5, sharex=True, sharey=True)
    scale = Normalize(speeds.min(), speeds.max())
    shapes = calm, expression[REACH]
    for name, points, speed, left, right in zip(MOMENTS, shapes, speeds, axes[::2], axes[1::2], strict=True):
        places = outlined(left, points, layout, range(layout.size))
        for (region, members), colour, marker in zip(layout.regions.items(), COLOURS, MARKERS, strict=False):
            left.scatter(places[members, 0], places[members, 1], s=9, color=colour, marker=marker, label=region)
        places = outlined(right, points, layout, range(layout.size))
        dots = right.scatter(places[:, 0], places[:, 1], s=11, c=speed, cmap=RAMP, norm=scale)
        left.set_title(name)
        right.set_title("Its mean speeds")
    bar = figure.colorbar(dots, ax=axes, shrink=0.6)
    bar.set_ticks(bar.ax.get_ylim(), labels=["slowest", "fastest"])
    legend_below(figure, axes[0], 5)
    return Plot(figure, f"Regions and speeds of the face, {whose}", CAPTION)


def _changes(layout: Layout, whose: str, calm: np.ndarray, peak: np.ndarray) -> Plot:
    """For a face without points."""
    are_units = layout.name == ACTION_UNITS.name
    names, kind = (UNIT_NAMES, "action units") if are_units else (BLENDSHAPE_NAMES, "blendshapes")
    figure, (axes,) = panels(height=3.6)
    seen = np.flatnonzero((calm != 0) | (peak != 0))  # what the tracker lacks is 0
    shown = seen[np.argsort(np.abs(peak - calm)[seen], kind="stable")[-MOST_CHANGES:]]
    places = [names[i] for i in shown]
    axes.hlines(places, calm[shown], peak[shown], color="#cccccc")
    for moment, values, colour, marker in zip(MOMENTS, (calm, peak), COLOURS, MARKERS, strict=False):
        axes.plot(values[shown], places, marker, color=colour, label=moment)
    axes.set_xlabel("Activation (0 to 1)")
    legend_below(figure, axes)
    return Plot(figure, f"The {kind} that change most, {whose}", CAPTION)
