"""A recording as a fixed number of statistics, which hardly depend on its frame rate, jitter, size or mirroring.

The statistics come in *blocks*:

- wince: each action where the pain index peaks, less the same action where the index is at rest;
- actions: each action's mean, log spread and log speed, and the head's log speed;
- shape: the same three for each point seen from the front, or for each blendshape;
- units: the mean, spread and peak of each of the tracker's action units.
"""

from typing import NamedTuple

import numpy as np

from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording
from paintrace.trajectories.action_units import UNIT_NAMES
from paintrace.trajectories.actions import ACTIONS, Curves, curves_of, without_blinks
from paintrace.trajectories.filters import Clock, smoothed, speeds
from paintrace.trajectories.measures import HEAD_MOVEMENT, MEASURES, PAIN_INDEX, region_of
from paintrace.trajectories.regions import CustomRegions

WINCE, ACTION_LEVELS, SHAPE, UNITS = "wince", "actions", "shape", "units"
HEAD, ACTION_UNITS = "head", "action_units"  # the parts that are no regions
SMOOTHING = 0.1  # seconds, of points and action units; actions come smoothed
PEAK_SECONDS = 0.25
REST = (0.1, 0.4)  # a curve is at rest in the frames between these quantiles
# Movements smaller than these are the tracker's noise. They are added in quadrature.
STILL_ACTION, STILL_MILLIMETRES, STILL_HEAD = 0.05, 0.3, 3.0  # the last in degrees a second
STILL_HERTZ = 4  # turns the first two into speeds


class Statistic(NamedTuple):
    block: str
    part: str | None  # of the face; None if the study's regions leave it out


class Description(NamedTuple):
    statistics: np.ndarray  # as `statistics_of` lists them; NaN for action units that the tracker lacks
    rest: np.ndarray  # (MEASURES,): the actions where the pain index is at rest
    rises: np.ndarray  # (ACTIONS,): each action's own peak less its own rest
    peak_times: np.ndarray  # (ACTIONS,)
    jitter: float  # millimetres
    seconds: float  # of usable frames
    dimensions: int
    tracker: str
    timed: bool  # as in Recording


def statistics_of(layout: Layout) -> list[Statistic]:
    """What each entry of `Description.statistics` is, for the layout of the points in use."""
    regions = [region_of(measure, layout) for measure in MEASURES.values()]
    dimensions = 2 if layout.standard else 1
    shape = [Statistic(SHAPE, region) for region, _, _ in _pairs(layout) for _ in range(dimensions)]
    return [
        *(Statistic(WINCE, region) for region in regions),
        *(Statistic(ACTION_LEVELS, region) for region in [*regions * 3, HEAD]),
        *shape * 3,
        *[Statistic(UNITS, ACTION_UNITS)] * (3 * len(UNIT_NAMES)),
    ]


def dimensions_of(recording: Recording) -> int:
    """Of its points; 1 for blendshapes and action units."""
    return 1 if recording.points is None else recording.points.shape[2]


def describe(recording: Recording, regions: CustomRegions = None) -> Description:
    curves = curves_of(recording, regions)
    clock, count = curves.clock, len(MEASURES)
    lasting = without_blinks(curves.actions, curves.eyes_shut)
    order = np.argsort(lasting, axis=0, kind="stable")
    ranked = np.take_along_axis(lasting, order, axis=0)
    by_index = np.nan_to_num(lasting[order[:, ACTIONS.index(PAIN_INDEX)], :count])
    head = np.log(np.nan_to_num(curves.actions[:, ACTIONS.index(HEAD_MOVEMENT)].mean()) + STILL_HEAD)
    rough = _symmetric(curves.shape, curves.layout)
    shape = smoothed(rough, clock, SMOOTHING)
    statistics = [
        _peak_less_rest(by_index, clock),
        _level_and_movement(np.nan_to_num(curves.actions[:, :count]), clock, STILL_ACTION),
        [head],
        _level_and_movement(shape, clock, STILL_MILLIMETRES),
        _of_units(curves),
    ]
    return Description(
        statistics=np.concatenate(statistics),
        rest=at_rest(by_index),
        rises=_peak_less_rest(ranked, clock),
        peak_times=recording.times[order[-1]],
        jitter=float(np.abs(rough - shape).mean()) if shape.size else 0.0,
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


def _level_and_movement(values: np.ndarray, clock: Clock, still: float) -> np.ndarray:
    """Spread and speed are logarithms, so that subtracting a person's baseline compares them by ratio."""
    spread = np.sqrt(values.var(axis=0) + still**2)
    speed = np.sqrt(speeds(values, clock) ** 2 + (still * STILL_HERTZ) ** 2).mean(axis=0)
    return np.concatenate([values.mean(axis=0), np.log(spread), np.log(speed)])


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


def _of_units(curves: Curves) -> np.ndarray:
    statistics = np.full((3, len(UNIT_NAMES)), np.nan)
    if names := [name for name in UNIT_NAMES if name in curves.units]:
        values = smoothed(np.column_stack([curves.units[name] for name in names]), curves.clock, SMOOTHING)
        found = values.mean(axis=0), values.std(axis=0), np.quantile(values, 0.95, axis=0)
        statistics[:, [UNIT_NAMES.index(name) for name in names]] = found
    return statistics.ravel()
