"""What `log_gak` asks of its arguments."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError

LEAST_SIGMA, GREATEST_SIGMA = 1e-100, 1e100
LARGEST_COORDINATE = 1e15


def checked_sigmas(sigmas: ArrayLike) -> np.ndarray:
    values = np.asarray(sigmas, np.float64).ravel()
    if not (values.size and np.all((values >= LEAST_SIGMA) & (values <= GREATEST_SIGMA))):
        raise InputError(f"sigmas must be numbers from {LEAST_SIGMA} to {GREATEST_SIGMA}, not {sigmas!s}.")
    return values


def checked_sequences(sequences: Sequence[ArrayLike], name: str) -> list[np.ndarray]:
    """Each as (frames, rows, d), where d = 1 stands for values that do not rotate."""
    arrays = [np.asarray(sequence) for sequence in sequences]
    for i, array in enumerate(arrays):
        holds_points = array.ndim == 3 and array.shape[2] in (2, 3)
        if not (holds_points or array.ndim == 2) or array.size == 0:
            raise InputError(
                f"{name}[{i}] has shape {array.shape}. A sequence is (frames, rows, 2 or 3) or "
                "(frames, features), with at least one frame."
            )
        if array.dtype.kind not in "fiu" or not -LARGEST_COORDINATE < array.min() <= array.max() < LARGEST_COORDINATE:
            raise InputError(f"{name}[{i}] holds NaN, infinity or something else that is not a coordinate.")
    return [np.atleast_3d(array) for array in arrays]


def split_into_parts(sequences: list[np.ndarray], parts: Sequence[int] | None) -> list[np.ndarray]:
    """The frames of all sequences, as one (frames, rows, d) array for each part."""
    shapes = sorted({sequence.shape[1:] for sequence in sequences})
    if len(shapes) > 1:
        raise InputError(f"All frames must have one shape, but there are {shapes[0]} and {shapes[1]}.")
    rows = shapes[0][0]
    parts = [rows] if parts is None else parts
    if sum(parts) != rows or min(parts) < 1:
        raise InputError(f"parts must be positive and add up to the {rows} rows of a frame.")
    return np.split(np.concatenate(sequences), np.cumsum(parts)[:-1], axis=1)
