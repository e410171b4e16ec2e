"""Choose the frames that stand for a recording in its bag (Lee et al., §4.3.1)."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_recordings
from paintrace.methods.misvm.settings import BagSampling


def bag_frames(frames: np.ndarray, size: int, sampling: BagSampling, seed: int | Sequence[int] = 0) -> np.ndarray:
    """Ascending indices of `size` of the (frames, features) rows, or of all if there are no more.

    `random` draws them with the seed. The others take the centre frames of `size` segments, which are
    equally long for `uniform` and the `ward_segments` for `cluster`.
    """
    if sampling not in get_args(BagSampling):
        raise InputError(f"The sampling must be one of {get_args(BagSampling)}, not {sampling!r}.")
    if size < 1:
        raise InputError(f"A bag needs at least one frame, not {size}.")
    count = len(as_recordings([frames])[0])
    if count <= size:
        return np.arange(count)
    if sampling == "random":
        return np.sort(np.random.default_rng(seed).choice(count, size, replace=False))
    if sampling == "uniform":
        return (2 * np.arange(size) + 1) * count // (2 * size)
    edges = ward_segments(frames, size)
    return (edges[:-1] + edges[1:]) // 2


def ward_segments(frames: np.ndarray, segments: int) -> np.ndarray:
    """(segments + 1,) edges from 0 to the number of frames: Ward linkage with chain connectivity.

    Neighbouring segments a and b merge, cheapest first, at the cost n_a·n_b / (n_a + n_b) · ‖μ_a − μ_b‖².
    """
    # Only this sampling needs them, and they take a second to import.
    from scipy.sparse import eye_array
    from sklearn.cluster import AgglomerativeClustering

    if not np.isfinite(frames).all():
        raise InputError("A feature is NaN or infinite, so the frames cannot be clustered.")
    neighbours = eye_array(len(frames), k=1)
    clusters = AgglomerativeClustering(segments, connectivity=neighbours, compute_full_tree=False).fit_predict(frames)
    changes = np.flatnonzero(np.diff(clusters)) + 1
    return np.array([0, *changes, len(frames)])
