"""Draw the network's training frames at random."""

from collections.abc import Iterator, Sequence

import numpy as np

from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames.pool import FramePool
from paintrace.methods.frames.scaling import Scaling


def batches(
    recordings: Sequence[np.ndarray],
    scaling: Scaling,
    personal: np.ndarray,
    settings: DeepFaceLIFTSettings,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each batch's owners (each frame's recording) and (rows, features + columns) inputs, in one reused buffer.

    All frames are equally likely. Each is standardised, and followed by its recording's row of `personal` as it is.
    """
    pool = FramePool(recordings)
    starts = np.cumsum([0, *map(len, recordings)])
    count, features = settings.frames_per_epoch, len(scaling.mean)
    size = min(settings.batch_size, count)
    buffer = np.empty((size, features + personal.shape[1]), np.float32)
    for _ in range(settings.epochs):
        drawn = rng.choice(starts[-1], count, replace=count > starts[-1])
        for start in range(0, count, size):
            batch = drawn[start : start + size]
            owners = np.searchsorted(starts, batch, side="right") - 1
            inputs = buffer[: len(batch)]
            pool.standardise(owners, batch - starts[owners], scaling, out=inputs)
            inputs[:, features:] = personal[owners]
            yield owners, inputs
