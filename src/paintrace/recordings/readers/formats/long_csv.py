"""A table with a row per frame and landmark, or per frame and blendshape."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.blendshapes import in_standard_order
from paintrace.recordings.readers.generic import set_points
from paintrace.recordings.readers.rows import FRAME_NAMES, row_track
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import Table
from paintrace.recordings.readers.track import Format, Request, Track

_LANDMARK_NAMES = (
    *(
        noun + ending
        for noun in ("landmark", "point", "keypoint", "vertex", "lm", "part")
        for ending in ("", "id", "index", "idx", "number")
    ),
    *("id", "idx", "index"),
)
_BLENDSHAPE_NAMES = ("blendshape", "blendshapename", "categoryname", "category", "name")
_SCORE_NAMES = ("score", "value", "weight")


def _axes(table: Table) -> list[int]:
    return [column for axis in "xyz" if (column := table.find(axis)) is not None]


def _has_points(table: Table) -> bool:
    return None not in (table.find("x"), table.find("y"))


def _matches(source: Source) -> bool:
    table = source.table
    return _has_points(table) or None not in (table.find(*_BLENDSHAPE_NAMES), table.find(*_SCORE_NAMES))


def _read(source: Source, request: Request) -> Track:
    table = source.table
    rows = row_track(table, request)
    key = rows.numbers if table.find(*FRAME_NAMES) is not None or rows.times is None else rows.times
    _, first, frames = np.unique(key, return_index=True, return_inverse=True)
    if len(first) == len(table):
        raise InputError("has a row per point, but no column that groups them into frames. Add `frame`.")
    track = Track(
        numbers=rows.numbers[first] if key is rows.numbers else np.arange(len(first)),
        times=None if rows.times is None else rows.times[first],
        failures={
            reason: np.bincount(frames, failed) > np.bincount(frames) / 2 for reason, failed in rows.failures.items()
        },
        notes=rows.notes,
    )
    if not _has_points(table):
        names, slots = np.unique(table.texts(*_BLENDSHAPE_NAMES) or [], return_inverse=True)
        scores = np.asarray(table.column(*_SCORE_NAMES))[:, None]
        track.blendshapes = in_standard_order(names.tolist(), _spread(frames, slots, scores)[..., 0])
    elif request.features != "blendshapes":
        landmarks = table.column(*_LANDMARK_NAMES)
        if landmarks is None or not (named := np.isfinite(landmarks)).any():
            raise InputError("has no column that numbers the points. Add `landmark`.")
        ids = np.unique(landmarks[named])
        if (np.diff(ids) != 1).any():
            raise InputError("skips some landmark numbers. Save all of the tracker's points.")
        slots = np.where(named, landmarks - ids[0], -1).astype(int)
        set_points(track, _spread(frames, slots, table.numbers(_axes(table))), request)
    return track


def _spread(frames: np.ndarray, slots: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows to (frames, slots, values). A row with slot -1 stands for a frame without a face."""
    shape = (frames.max() + 1, slots.max() + 1, values.shape[1])
    limits.check_frames(shape[0], shape[1] * shape[2])
    frames, values, slots = frames[slots >= 0], values[slots >= 0], slots[slots >= 0]
    if np.bincount(frames * shape[1] + slots).max() > 1:
        raise InputError("repeats a point within a frame. Keep one face of one recording per file.")
    spread = np.full(shape, np.nan)
    spread[frames, slots] = values
    return spread


FORMAT = Format("long CSV", ("2d", "3d", "mesh", "blendshapes"), lambda source: source.is_table, _matches, _read)
