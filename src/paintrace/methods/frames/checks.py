"""What the frame models ask of their input."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError

Settings = TypeVar("Settings", bound=msgspec.Struct)


def as_settings(kind: type[Settings], **parameters: Any) -> Settings:
    """An estimator's parameters, held to the same bounds as a study's. Grids often give NumPy numbers."""
    try:
        plain = msgspec.to_builtins(parameters, enc_hook=lambda value: value.tolist())
        return msgspec.convert(plain, kind)
    except (msgspec.ValidationError, AttributeError) as error:
        raise InputError(f"Invalid parameter: {error}") from error


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """A float32 or float64 array, which is a view if `values` is one already."""
    try:
        array = np.asarray(values)
        if np.iscomplexobj(array):
            raise TypeError("they are complex")
        return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from error


def as_recordings(recordings: Iterable[ArrayLike], features: int | None = None) -> list[np.ndarray]:
    """Non-empty (frames, features) arrays of one width. Float arrays are neither read nor copied."""
    arrays = [as_numbers(frames, f"Recording {number}") for number, frames in enumerate(recordings)]
    if not arrays:
        raise InputError("There are no recordings. Give a list of (frames, features) arrays.")
    for number, frames in enumerate(arrays):
        if frames.ndim != 2 or frames.size == 0:
            raise InputError(
                f"Recording {number} has shape {frames.shape}. Give a list of (frames, features) arrays, "
                "each with at least one frame."
            )
        if features is None:
            features = frames.shape[1]
        if frames.shape[1] != features:
            raise InputError(f"Recording {number} has {frames.shape[1]} features, not {features}.")
    return arrays


def as_columns(values: ArrayLike, recordings: int, name: str) -> np.ndarray:
    """(recordings, columns) in float64, from a value or a row for each recording."""
    array = as_numbers(values, name).astype(np.float64)
    if array.ndim not in (1, 2) or len(array) != recordings:
        raise InputError(f"{name} must have a row for each of {recordings} recordings, not {array.shape}.")
    return array[:, None] if array.ndim == 1 else array


def has_both_classes(positive: np.ndarray) -> bool:
    return bool(positive.any() and not positive.all())


def as_two_classes(positive: ArrayLike, recordings: int) -> np.ndarray:
    """(recordings,) booleans, of which some are true and some false."""
    labels = as_columns(positive, recordings, "The classes")
    if labels.shape[1] != 1 or not np.isin(labels, (0, 1)).all():
        raise InputError("Each recording's class must be one value, true or false.")
    if not has_both_classes(labels):
        raise InputError(
            f"All {recordings} training recordings are of one class, and a classifier needs both. "
            "Change the threshold, or train on more subjects."
        )
    return labels[:, 0] == 1
