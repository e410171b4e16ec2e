"""The columns of a header that hold measurements: coordinates, blendshapes and action units."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from paintrace.errors import InputError
from paintrace.recordings.readers.blendshapes import is_blendshape

_WORDS = re.compile(r"\d{1,9}|[A-Z]?[a-z]+|[A-Z]+")
_AXES = ("x", "y", "z")
LEAST_SERIES = 20  # fewer numbered columns are looked at one by one
_INTENSITY = re.compile(r"au_?(\d\d?)_(?:r|intensity)", re.IGNORECASE)  # OpenFace's and LibreFace's
_PROBABILITY = re.compile(r"au(\d\d)", re.IGNORECASE)  # py-feat's


@dataclass(frozen=True)
class PointSet:
    """Columns whose names differ only in an axis and a point's number, such as x_0, X1 or part_0_x."""

    example: str
    found: tuple[tuple[int, str, int], ...]  # point, axis and column, sorted

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(point for point, _, _ in self.found))

    @cached_property
    def dimensions(self) -> int:
        return 3 if any(axis == "z" for _, axis, _ in self.found) else 2

    @cached_property
    def columns(self) -> list[int]:
        """In the order x, y, x, y. Raises unless each point has each axis once."""
        points = range(self.numbers[0], self.numbers[0] + len(self.numbers))
        expected = [(point, axis) for point in points for axis in _AXES[: self.dimensions]]
        present = Counter((point, axis) for point, axis, _ in self.found)
        for point, axis in expected:
            if present[point, axis] != 1:
                raise InputError(f"lacks or repeats the column `{self._name(point, axis)}`. Name each one once.")
        return [column for _, _, column in self.found]

    def _name(self, point: int, axis: str) -> str:
        def replaced(word: re.Match[str]) -> str:
            if word[0].isdecimal():
                return str(point)
            if word[0].lower() in _AXES:
                return axis.upper() if word[0].isupper() else axis
            return word[0]

        return _WORDS.sub(replaced, self.example)


@dataclass(frozen=True)
class Columns:
    """A header, sorted into kinds."""

    point_sets: list[PointSet]
    series: list[dict[int, int]]  # such as score_0, score_1 and so on: number -> column
    blendshapes: list[int]
    action_units: dict[str, int]
    numbered: list[int]  # called 0, 1, 2 and so on
    others: list[int]


@lru_cache(maxsize=8)  # a study's files share their header
def sort_columns(header: tuple[str | None, ...]) -> Columns:
    """None stands for a column to leave out."""
    coordinates: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
    series: dict[str, dict[int, int]] = defaultdict(dict)
    blendshapes, numbered, others = [], [], []
    names = [name or "" for name in header]
    action_units = _action_units(names, _INTENSITY) or _action_units(names, _PROBABILITY)
    for column, name in enumerate(header):
        if name is None or column in action_units.values():
            continue
        words = words_of(name)
        numbers = [word for word in words if word.isdecimal()]
        axes = [word for word in words if word in _AXES]
        rest = " ".join(word for word in words if word not in numbers + axes)
        if name.isdecimal():
            numbered.append(column)
        elif len(numbers) == len(axes) == 1:
            coordinates[rest].append((int(numbers[0]), axes[0], column))
        elif len(numbers) == 1 and not axes:
            series[rest][int(numbers[0])] = column
        elif is_blendshape(name):
            blendshapes.append(column)
        elif not axes:
            others.append(column)
    others += [column for each in series.values() if len(each) < LEAST_SERIES for column in each.values()]
    return Columns(
        point_sets=[each for found in coordinates.values() for each in _point_sets(found, names)],
        series=[each for each in series.values() if len(each) >= LEAST_SERIES],
        blendshapes=blendshapes,
        action_units=action_units,
        numbered=numbered,
        others=sorted(others),
    )


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def _point_sets(found: list[tuple[int, str, int]], names: Sequence[str]) -> list[PointSet]:
    """One set, or two where only case tells them apart, as it does OpenFace's x_0 and X_0."""
    groups = [found]
    if len({(point, axis) for point, axis, _ in found}) < len(found):
        lower = [each for each in found if each[1] in _WORDS.findall(names[each[2]])]
        groups = [lower, sorted(set(found) - set(lower))]
    return [PointSet(names[group[0][2]], tuple(sorted(group))) for group in groups if group]


def _action_units(names: Sequence[str], pattern: re.Pattern[str]) -> dict[str, int]:
    matches = [(pattern.fullmatch(name), column) for column, name in enumerate(names)]
    return dict(sorted((f"AU{int(match[1]):02}", column) for match, column in matches if match))
