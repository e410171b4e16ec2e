"""ARKit's 52 blendshapes under any of their spellings and in any order."""

from collections.abc import Sequence

import numpy as np

from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.readers.table import plain_name

_OPTIONAL = "tongueOut"  # absent from MediaPipe and from early iOS
_LARGEST_VALUE = 5.0  # real values overshoot 1 a little
_PLACES = {
    plain_name(spelling): place
    for place, name in enumerate(BLENDSHAPE_NAMES)
    for spelling in (name, name.replace("Left", "_L").replace("Right", "_R"))
}


def is_blendshape(name: str) -> bool:
    return plain_name(name) in _PLACES


def in_standard_order(names: Sequence[str], values: np.ndarray) -> np.ndarray:
    """(frames, names) to (frames, 52). Columns with other names, such as `_neutral`, are dropped."""
    columns = [column for column, name in enumerate(names) if is_blendshape(name)]
    places = [_PLACES[plain_name(names[column])] for column in columns]
    for place, name in enumerate(BLENDSHAPE_NAMES):
        if places.count(place) > 1 or (place not in places and name != _OPTIONAL):
            problem = "repeats" if place in places else "lacks"
            raise InputError(f"{problem} the blendshape `{name}`. Save each of ARKit's blendshapes once.")
    result = np.zeros((len(values), len(BLENDSHAPE_NAMES)))
    result[:, places] = values[:, columns]
    if (result.max(axis=1) > _LARGEST_VALUE).mean() > 0.5:
        raise InputError("has blendshapes far above 1. Save them on ARKit's scale of 0 to 1.")
    return result


def are_empty(values: np.ndarray) -> np.ndarray:
    """Frames without numbers, or all zero where the tracker otherwise reports most blendshapes."""
    empty = ~np.isfinite(values).all(axis=1)
    zero = ~values.any(axis=1)
    tracked = values[~empty & ~zero]
    return empty | (zero & (np.count_nonzero(tracked) >= tracked.size / 2))
