"""A recording as a fixed number of statistics, which hardly depend on its frame rate, jitter, size or mirroring.

The statistics come in *blocks*:

- wince: each action where the pain index peaks, less the same action where the index is at rest;
- actions: each action's mean, log spread and log peak speed, and the log spread and speed of the head's angles;
- shape: the mean and speed of each point seen from the front, or of each blendshape;
- ranges: the spread of each of those, and of the head's angles;
- units: the mean, spread and peak of each of the tracker's action units.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paintrace.recordings.forms import dimensions_of
from paintrace.recordings.layouts import UNIT_NAMES, Layout
from paintrace.recordings.recording import Recording
from paintrace.trajectories.actions import ACTIONS, ActionCurves, curves_of, without_blinks
from paintrace.trajectories.filters import Clock, smoothed, speeds
from paintrace.trajectories.measures import MEASURES, PAIN_INDEX, region_of
from paintrace.trajectories.regions import CustomRegions

WINCE, ACTION_LEVELS, SHAPE, RANGES, UNITS = "wince", "actions", "shape", "ranges", "units"
HEAD, ACTION_UNITS = "head", "action_units"  # the parts that are no regions
SMOOTHING_SECONDS = 0.1  # seconds, of points and action units; actions come smoothed
PEAK_SECONDS = 0.25
REST = (0.1, 0.4)  # a curve is at rest in the frames between these quantiles
# Movements smaller than these are the tracker's noise. They are added in quadrature.
STILL_ACTION, STILL_MILLIMETRES, STILL_DEGREES = 0.05, 0.3, 0.3
STILL_HERTZ = 4  # turns those into speeds


class Statistic(NamedTuple):
    block: str
    part: str | None  # of the face; None if the study's regions leave it out


class Description(NamedTuple):
    statistics: np.ndarray  # as `statistics_of` lists them; NaN for action units that the tracker lacks
    likeness: np.ndarray  # what tells an ordinary face from a faulty one: the actions block and the mean shape
    rest: np.ndarray  # (MEASURES,): the actions where the pain index is at rest
    rises: np.ndarray  # (ACTIONS,): each action's own peak less its own rest
    peak_times: np.ndarray  # (ACTIONS,)
    jitter: float  # millimetres
    seconds: float  # of usable frames
    dimensions: int
    tracker: str
    timed: bool  # as in Recording


class _Movement(NamedTuple):
    mean: np.ndarray
    spread: np.ndarray
    speed: np.ndarray


def statistics_of(layout: Layout) -> list[Statistic]:
    """What each entry of `Description.statistics` is, for the layout of the points in use."""
    regions = [region_of(measure, layout) for measure in MEASURES.values()]
    dimensions = 2 if layout.standard else 1
    coordinates = [region for region, _, _ in _pairs(layout) for _ in range(dimensions)]
    angles = [HEAD] * 3
    parts: dict[str, Sequence[str | None]] = {
        WINCE: regions,
        ACTION_LEVELS: [*regions * 3, *angles * 2],
        SHAPE: coordinates * 2,
        RANGES: coordinates + angles,
        UNITS: [ACTION_UNITS] * (3 * len(UNIT_NAMES)),
    }
    return [Statistic(block, part) for block in parts for part in parts[block]]


def describe(recording: Recording, regions: CustomRegions = None) -> Description:
    curves = curves_of(recording, regions)
    clock, count = curves.clock, len(MEASURES)
    lasting = without_blinks(curves.actions, curves.eyes_shut)
    order = np.argsort(lasting, axis=0, kind="stable")
    ranked = np.take_along_axis(lasting, order, axis=0)
    by_index = np.nan_to_num(lasting[order[:, ACTIONS.index(PAIN_INDEX)], :count])
    rough = _symmetric(curves.shape, curves.layout)
    shape = smoothed(rough, clock, SMOOTHING_SECONDS)
    actions = np.nan_to_num(curves.actions[:, :count])
    head, points = _movement(curves.head, clock, STILL_DEGREES), _movement(shape, clock, STILL_MILLIMETRES)
    # Logarithms, so that subtracting a person's baseline compares them by ratio.
    amounts = [np.hypot(actions.std(axis=0), STILL_ACTION), _peak_speeds(actions, clock), head.spread, head.speed]
    levels = np.append(actions.mean(axis=0), np.log(np.concatenate(amounts)))
    wince, units = _peak_less_rest(by_index, clock), _of_units(curves)
    return Description(
        statistics=np.concatenate([wince, levels, points.mean, points.speed, points.spread, head.spread, units]),
        likeness=np.append(levels, points.mean),
        rest=at_rest(by_index),
        rises=_peak_less_rest(ranked, clock),
        peak_times=recording.times[order[-1]],
        jitter=float(np.abs(rough - shape).mean()),
        seconds=len(recording) / recording.fps,
        dimensions=dimensions_of(recording),
        tracker=recording.tracker,
        timed=recording.timed,
    )


def at_rest(ranked: np.ndarray) -> np.ndarray:
    """The mean of the calm rows, among (rows, columns) that run from the calmest to the strongest."""
    first, last = (int(share * len(ranked)) for share in REST)
    return ranked[first : last + 1].mean(axis=0)


def _peak_less_rest(ranked: np.ndarray, clock: Clock) -> np.ndarray:
    return ranked[-max(clock.frames_in(PEAK_SECONDS), 1) :].mean(axis=0) - at_rest(ranked)


def _movement(values: np.ndarray, clock: Clock, still: float) -> _Movement:
    """Of each column. One that the tracker cannot show counts as still."""
    values = np.nan_to_num(values)
    speed = np.sqrt(speeds(values, clock) ** 2 + (still * STILL_HERTZ) ** 2).mean(axis=0)
    return _Movement(values.mean(axis=0), np.sqrt(values.var(axis=0) + still**2), speed)


def _peak_speeds(actions: np.ndarray, clock: Clock) -> np.ndarray:
    """An action is still most of the time, so its mean speed would mostly measure the tracker's jitter.

    Its slow moments show that jitter alone, and are taken off its fast ones.
    """
    slow, fast = np.quantile(np.abs(speeds(actions, clock)), [0.25, 0.95], axis=0)
    return np.hypot(np.maximum(fast - 2 * slow, 0), STILL_ACTION * STILL_HERTZ)


def _pairs(layout: Layout) -> list[tuple[str, int, int | None]]:
    """Each region's points, with the mirror partner if the region holds that too. A pair is listed once."""
    pairs: list[tuple[str, int, int | None]] = []
    for region, members in layout.regions.items():
        for point in members:
            partner = layout.mirror.get(point)
            if partner is None or partner not in members:
                pairs.append((region, point, None))
            elif point <= partner:
                pairs.append((region, point, partner))
    return pairs


def _symmetric(shape: np.ndarray, layout: Layout) -> np.ndarray:
    """(frames, pairs · d): each point averaged with its partner's mirror image."""
    pairs = _pairs(layout)
    values = shape[:, [point for _, point, _ in pairs]]
    paired = [place for place, (_, _, partner) in enumerate(pairs) if partner is not None]
    reflection = [-1, 1] if layout.standard else [1]
    partners = shape[:, [partner for _, _, partner in pairs if partner is not None]] * reflection
    values[:, paired] = (values[:, paired] + partners) / 2
    return values.reshape(len(shape), -1)


def _of_units(curves: ActionCurves) -> np.ndarray:
    statistics = np.full((3, len(UNIT_NAMES)), np.nan)
    if names := [name for name in UNIT_NAMES if name in curves.units]:
        values = smoothed(np.column_stack([curves.units[name] for name in names]), curves.clock, SMOOTHING_SECONDS)
        found = values.mean(axis=0), values.std(axis=0), np.quantile(values, 0.95, axis=0)
        statistics[:, [UNIT_NAMES.index(name) for name in names]] = found
    return statistics.ravel()


def likeness_size(layout: Layout) -> int:
    """The length of `Description.likeness`."""
    blocks = [statistic.block for statistic in statistics_of(layout)]
    return blocks.count(ACTION_LEVELS) + blocks.count(SHAPE) // 2
