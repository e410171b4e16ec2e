"""A table with a row per frame, and a column per coordinate or blendshape."""

import re
from collections import defaultdict

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import POINT_LAYOUTS
from paintrace.recordings.readers import limits
from paintrace.recordings.readers.blendshapes import is_blendshape, named_columns
from paintrace.recordings.readers.generic import DIMENSIONS, from_unnamed_columns, set_points
from paintrace.recordings.readers.rows import check_one_recording, image_numbers, row_track
from paintrace.recordings.readers.source import Source
from paintrace.recordings.readers.table import Table
from paintrace.recordings.readers.track import Format, Request, Track

_WORDS = re.compile(r"\d{1,9}|[A-Z]?[a-z]+|[A-Z]+")


def _coordinate_groups(header: list[str]) -> dict[str, list[tuple[int, str, int]]]:
    """(point, axis, column) for names like x_0, X1 or part_0_x, grouped by the rest of the name."""
    groups = defaultdict(list)
    for column, name in enumerate(header):
        words = [word.lower() for word in _WORDS.findall(name)]
        points = [word for word in words if word.isdecimal()]
        axes = [word for word in words if word in ("x", "y", "z")]
        if len(points) == len(axes) == 1:
            rest = " ".join(word for word in words if word not in points + axes)
            groups[rest].append((int(points[0]), axes[0], column))
    return groups


def _named_points(table: Table) -> np.ndarray | None:
    groups = sorted(_coordinate_groups(table.header).values(), key=len, reverse=True)
    if not groups:
        return None
    found = sorted(groups[0])
    if len(groups) > 1 and len(groups[1]) == len(found) and len(found) // 2 in POINT_LAYOUTS:
        raise InputError("has the columns of several faces. Keep one face per file.")
    axes = "xyz" if any(axis == "z" for _, axis, _ in found) else "xy"
    expected = ((found[0][0] + index // len(axes), axes[index % len(axes)]) for index in range(len(found) + 1))
    for (point, axis), have in zip(expected, [*found, None], strict=True):
        if have[:2] != (point, axis) if have else axis != "x":
            raise InputError(f"lacks or repeats a column near {axis} of point {point}. Name each one once.")
    return table.numbers([column for _, _, column in found]).reshape(len(table), -1, len(axes))


def _unnamed_columns(table: Table) -> list[int]:
    if table.header:
        return [column for column, name in enumerate(table.header) if name.isdecimal()]
    return list(range(table.width - 1 in DIMENSIONS, table.width))


def _leading_numbers(table: Table) -> np.ndarray:
    """Without a header, one extra column must be the first, and hold frame numbers or image names."""
    cells = table.cells(0)
    if not any(re.search("[A-Za-z]", cell) for cell in cells):
        numbers = table.numbers([0])[:, 0]
        if (np.diff(numbers) >= 1).all() and (numbers == np.round(numbers)).all():
            return numbers
        raise InputError("has one column more than its points need. Add a header, or remove that column.")
    return image_numbers(cells, table.positions)


def _matches(source: Source) -> bool:
    table = source.table
    named = _coordinate_groups(table.header) or any(map(is_blendshape, table.header))
    return bool(named) or len(_unnamed_columns(table)) > 3


def _read(source: Source, request: Request) -> Track:
    table = source.table
    limits.check_frames(len(table))
    unnamed = _unnamed_columns(table)
    track = row_track(table, request, _leading_numbers(table) if not table.header and unnamed[0] else None)
    check_one_recording(track)
    if request.features in ("auto", "blendshapes"):
        track.blendshapes = named_columns(table)
    if request.features != "blendshapes":
        points = _named_points(table)
        if points is None and len(unnamed) > 3:
            points = from_unnamed_columns(table.numbers(unnamed), request.reading)
        if points is not None:
            set_points(track, points, request)
    return track


FORMAT = Format("wide CSV", ("2d", "3d", "mesh", "blendshapes"), lambda source: source.is_table, _matches, _read)
