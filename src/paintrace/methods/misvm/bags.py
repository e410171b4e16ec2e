"""Choose the frames that stand for a recording in its bag (Lee et al., §4.3.1)."""

import heapq
from collections.abc import Sequence
from typing import get_args

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.frames.checks import as_recordings
from paintrace.methods.misvm.settings import BagSampling
from paintrace.numerics.compiled import compiled, inlined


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
    if not np.isfinite(frames).all():
        raise InputError("A feature is NaN or infinite, so the frames cannot be clustered.")
    return np.flatnonzero(_merge_neighbours(np.array(frames, np.float64, order="C"), max(segments, 1)))


@inlined
def _merge_cost(sums: np.ndarray, start: int, middle: int, end: int) -> float:
    left, right = middle - start, end - middle
    total = 0.0
    for feature in range(sums.shape[1]):
        total += (sums[start, feature] * right - sums[middle, feature] * left) ** 2
    return total / (float(left) * right * (left + right))


@compiled
def _merge_neighbours(sums: np.ndarray, segments: int) -> np.ndarray:
    """(frames + 1,), true at the edges. A segment's sum, end and node number are kept at its first frame."""
    count = len(sums)
    is_edge = np.ones(count + 1, np.bool_)
    ends, previous = np.arange(1, count + 2), np.arange(-1, count)
    # Equal costs go to the pair that was formed first, as in scikit-learn.
    nodes = np.arange(count)
    heap = [(_merge_cost(sums, i, i + 1, i + 2), i + 1, i, i, i + 1, i + 2) for i in range(count - 1)]
    heapq.heapify(heap)
    merges = 0
    while merges < count - segments:
        _, _, _, start, middle, end = heapq.heappop(heap)
        if not (is_edge[start] and is_edge[middle] and is_edge[end]):
            continue
        for feature in range(sums.shape[1]):
            sums[start, feature] += sums[middle, feature]
        is_edge[middle] = False
        node = count + merges
        ends[start], previous[end], nodes[start] = end, start, node
        merges += 1
        if start > 0:
            before = previous[start]
            cost = _merge_cost(sums, before, start, end)
            heapq.heappush(heap, (cost, node, nodes[before], before, start, end))
        if end < count:
            cost = _merge_cost(sums, start, end, ends[end])
            heapq.heappush(heap, (cost, node, nodes[end], start, end, ends[end]))
    return is_edge
