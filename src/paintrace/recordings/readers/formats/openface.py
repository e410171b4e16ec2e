"""OpenFace CSV: 68 points in 2D and 3D, with a row per face and frame."""

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.people import ABSENT, follow_largest
from paintrace.recordings.readers import geometry, limits
from paintrace.recordings.readers.generic import set_points
from paintrace.recordings.readers.rows import check_order, frame_numbers
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.track import Format, Request, Track

_MIN_CONFIDENCE = 0.7
_POINTS = 68
_ROW_COLUMNS = ("frame", "face_id", "timestamp", "confidence", "success")


def _matches(source: Source) -> bool:
    table = source.table
    has_both = "x_0" in table.header and "X_0" in table.header
    if (table.find("confidence") is None and not has_both) or table.find("x68") is not None:
        return False
    # Only case tells the 2D columns from the 3D ones.
    in_2d, in_3d = "x_0" in table.header and "z_0" not in table.header, "Z_0" in table.header
    return (in_2d or in_3d) and table.find("x67") is not None


def _read(source: Source, request: Request) -> Track:
    table = source.table
    limits.check_frames(len(table))
    header = {name: index for index, name in enumerate(table.header)}
    in_2d = request.features == "2d" or (request.features == "auto" and "x_0" in header)
    names = [f"{axis}_{point}" for point in range(_POINTS) for axis in ("xy" if in_2d else "XYZ")]
    if names[0] not in header:
        return Track(numbers=table.positions)
    if wrong := [name for name in names if table.header.count(name) != 1]:
        raise InputError(f"lacks or repeats the column `{wrong[0]}`. Use the file as OpenFace wrote it.")
    present = {name: index for name in _ROW_COLUMNS if (index := table.find(name.replace("_", ""))) is not None}
    units = [name for name in header if name.startswith("AU") and name.endswith("_r")]
    present |= {name: header[name] for name in units}
    values = table.numbers([*present.values(), *(header[name] for name in names)])
    numbers = frame_numbers(values[:, 0] if "frame" in present else table.positions)
    if "face" in header and "frame" not in present:
        numbers[:] = 0  # the faces of a single image
    order = np.argsort(numbers, kind="stable")
    numbers, values = numbers[order], values[order]
    column = dict(zip(present, values.T, strict=False))
    points = values[:, len(present) :].reshape(len(values), _POINTS, -1)

    too_low, unconfident = request.unconfident(column.get("confidence", np.full(len(values), np.inf)), _MIN_CONFIDENCE)
    failures = {
        "`success` is 0": column.get("success", np.ones(len(values))) != 1,
        too_low: unconfident,
        "empty or zero landmarks": ~geometry.has_face(points),
    }
    chosen, notes = follow_largest(numbers, points, ~np.any(list(failures.values()), axis=0))
    faces = np.column_stack([numbers, column.get("face_id", numbers)])
    if "frame" in column and len(np.unique(faces, axis=0)) < len(faces):
        raise InputError("repeats a frame of the same face. Keep one recording per file.")
    failures[ABSENT] = ~chosen
    # One row per frame: the chosen face's, or else a failed one.
    ranked = np.lexsort((~chosen, numbers))
    rows = ranked[np.unique(numbers[ranked], return_index=True)[1]]
    track = Track(
        numbers=numbers[rows],
        times=check_order(column["timestamp"][rows]) if "timestamp" in column else None,
        points=points[rows],
        action_units={name.removesuffix("_r"): column[name][rows] for name in units},
        tracker="OpenFace",
        failures={reason: failed[rows] for reason, failed in failures.items()},
        notes=table.notes + notes,
    )
    if in_2d:  # other tools write these headers too, some with normalised coordinates
        set_points(track, points[rows], request)
    return track


FORMAT = Format("OpenFace CSV", ("2d", "3d"), lambda source: source.is_table, _matches, _read)
