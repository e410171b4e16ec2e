"""Draw standardised training frames at random, straight from recordings that may be memory maps."""

from collections.abc import Iterator, Sequence

import numpy as np
from numba.typed import List

from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames.scaling import Scaling, require_usable, standardise_frame
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import prefetch

FRAMES_AHEAD = 2
PIECE = 128  # features
CACHE_LINE = 64  # bytes


def batches(
    recordings: Sequence[np.ndarray],
    scaling: Scaling,
    personal: np.ndarray,
    settings: DeepFaceLIFTSettings,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each batch's recording numbers and (rows, features + columns) inputs, in one buffer that is reused.

    All frames are equally likely. Each is followed by its recording's row of `personal`, which is not scaled.
    """
    pool, starts = _pool(recordings), np.cumsum([0, *map(len, recordings)])
    count, features = settings.frames_per_epoch, len(scaling.mean)
    size = min(settings.batch_size, count)
    buffer = np.empty((size, features + personal.shape[1]), np.float32)
    for _ in range(settings.epochs):
        drawn = rng.choice(starts[-1], count, replace=count > starts[-1])
        owners = np.searchsorted(starts, drawn, side="right") - 1
        positions = drawn - starts[owners]
        for start in range(0, count, size):
            sources, frames = owners[start : start + size], positions[start : start + size]
            inputs = buffer[: len(sources)]
            require_usable(_gather(pool, sources, frames, scaling.mean, scaling.factor, inputs))
            inputs[:, features:] = personal[sources]
            yield sources, inputs


def _pool(recordings: Sequence[np.ndarray]) -> List:
    """A list that compiled code can index. It holds one type, so arrays of another order or precision are copied."""
    dtype, pool = np.result_type(*{frames.dtype for frames in recordings}), None
    for frames in recordings:
        view = np.require(frames, dtype, ["C", "A"]).view()
        view.flags.writeable = False
        pool = _appended(pool, view)
    return pool


@compiled
def _appended(pool: List | None, frames: np.ndarray) -> List:
    """The list's own methods would be compiled afresh in every job."""
    if pool is None:
        return List([frames])
    pool.append(frames)
    return pool


@compiled
def _gather(
    pool: List, sources: np.ndarray, frames: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray
) -> bool:
    usable = True
    for row in range(len(out)):
        later = min(row + FRAMES_AHEAD, len(out) - 1)
        frame, coming = pool[sources[row]][frames[row]], pool[sources[later]][frames[later]]
        usable &= _standardise_and_prefetch(frame, coming, mean, factor, out[row])
    return usable


@inlined
def _standardise_and_prefetch(
    frame: np.ndarray, coming: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray
) -> bool:
    """The CPU cannot guess which frame is drawn next. Asking for it piece by piece halves the wait for memory."""
    usable = True
    for start in range(0, len(frame), PIECE):
        for feature in range(start, min(start + PIECE, len(frame)), CACHE_LINE // frame.itemsize):
            prefetch(coming, feature)
        usable &= standardise_frame(frame[start : start + PIECE], mean[start:], factor[start:], out[start:])
    return usable
