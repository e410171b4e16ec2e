"""Pick standardised frames out of many recordings, which may be memory maps, without joining them."""

from collections.abc import Sequence

import numpy as np
from numba.typed import List

from paintrace.methods.frames.scaling import Scaling, require_usable, standardise_frame
from paintrace.numerics.compiled import compiled, inlined
from paintrace.numerics.lanes import prefetch

FRAMES_AHEAD = 2
PIECE = 128  # features
CACHE_LINE = 64  # bytes


class FramePool:
    """(frames, features) arrays in a list that compiled code can index.

    Such a list holds one type, so arrays of another order or precision are copied.
    """

    def __init__(self, recordings: Sequence[np.ndarray]) -> None:
        dtype = np.result_type(*{frames.dtype for frames in recordings})
        self._recordings = None
        for frames in recordings:
            view = np.require(frames, dtype, ["C", "A"]).view()
            view.flags.writeable = False
            self._recordings = _appended(self._recordings, view)

    def standardise(self, owners: np.ndarray, positions: np.ndarray, scaling: Scaling, out: np.ndarray) -> None:
        """Start row i of `out` with frame `positions[i]` of recording `owners[i]`."""
        require_usable(_gather(self._recordings, owners, positions, scaling.mean, scaling.factor, out))


@compiled
def _appended(recordings: List | None, frames: np.ndarray) -> List:
    """The list's own methods would be compiled afresh in every job."""
    if recordings is None:
        return List([frames])
    recordings.append(frames)
    return recordings


@compiled
def _gather(
    recordings: List, owners: np.ndarray, positions: np.ndarray, mean: np.ndarray, factor: np.ndarray, out: np.ndarray
) -> bool:
    usable = True
    for row in range(len(out)):
        later = min(row + FRAMES_AHEAD, len(out) - 1)
        frame = recordings[owners[row]][positions[row]]
        coming = recordings[owners[later]][positions[later]]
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
