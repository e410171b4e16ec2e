"""Check the sequences, cut the pairs into tasks and run them on threads."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paintrace.kernel.alignment import align
from paintrace.kernel.arguments import checked_sequences, checked_sigmas, split_into_parts
from paintrace.kernel.devices import Device, check_device
from paintrace.kernel.features import Encoding, encode
from paintrace.kernel.packs import packs_of
from paintrace.kernel.sweep import lengths_of
from paintrace.numerics.lanes import VECTOR_BYTES, lane_count
from paintrace.numerics.threads import thread_map

TASK_BYTES = 6e6  # that one task streams through: enough to pay for its set-up, few enough for the cache


class _Task(NamedTuple):
    """Positions in the order of length."""

    sequences: slice
    partners: slice


class _Call(NamedTuple):
    """What holds for all pairs of a call."""

    sigmas: np.ndarray
    parts: Sequence[int] | None
    each_part: bool
    device: Device
    parallel_map: Callable

    def encode(self, sequences: list[np.ndarray]) -> tuple[Encoding, np.ndarray]:
        """All frames, and each sequence's (start, stop) among them."""
        lengths = np.array([len(sequence) for sequence in sequences])
        frames, stops = split_into_parts(sequences, self.parts), np.cumsum(lengths)
        encoding = encode(frames, self.sigmas, int(lengths.max()), self.parallel_map, use_pairs=self.device == "cpu")
        return encoding, np.column_stack([stops - lengths, stops])


def log_gak(
    X: Sequence[ArrayLike],
    Y: Sequence[ArrayLike] | None = None,
    *,
    sigmas: ArrayLike,
    threads: int = 1,
    parts: Sequence[int] | None = None,
    each_part: bool = False,
    device: Device = "cpu",
) -> np.ndarray:
    """The logarithm L of the global alignment kernel between sequences (Szczapa et al., eqs. 9 to 12).

    exp(L) sums, over all alignments of two sequences, the product of k = 1 / (2 exp(D / σ²) − 1) over the aligned
    pairs of frames, where D is their squared distance.

    Parameters
    ----------
    X : sequence of array-like, each of shape (frames, rows, 2 or 3) or (frames, values)
        Lengths may differ. Points are compared after the best rotation, and values by Euclidean distance.
    Y : sequence of array-like, default=None
        Like X. Without it X meets itself, at half the cost.
    sigmas : float or array-like of shape (n_sigmas,)
        Widths σ. Several in one call share their distances.
    threads : int, default=1
        How many cores to use.
    parts : sequence of int, default=None
        Row counts of consecutive parts that rotate on their own and whose D add (the product manifold).
    each_part : bool, default=False
        Whether to give L of each part alone as well, which costs little more.
    device : {"cpu", "cuda"}, default="cpu"
        With "cuda" an NVIDIA GPU aligns the pairs. The threads prepare the frames, and check a few pairs.

    Returns
    -------
    logs : ndarray of shape (n_sigmas, len(X), len(Y))
        With `each_part`, a further first axis holds each part alone and then all together. For lengths n and m, L is
        within 1e-3 + 1e-5·|L| + 2e-8·(n + m)/σ² of its exact value.

    Raises
    ------
    InputError
        For sequences that are empty, unlike or not finite, or too large for the tolerance at this σ.

    Examples
    --------
    Turning a shape changes nothing. So D is 0 here, and exp(L) counts the 13 ways to align three frames with three.

    >>> import numpy as np
    >>> from paintrace import log_gak
    >>> triangle = np.array([[0.0, 0.5], [-0.4, -0.25], [0.4, -0.25]])
    >>> turned = triangle @ [[0, 1], [-1, 0]]
    >>> logs = log_gak([[triangle] * 3], [[turned] * 3], sigmas=[0.5, 0.7])
    >>> logs.shape
    (2, 1, 1)
    >>> np.exp(logs).round(3).ravel()
    array([13., 13.])
    """
    check_device(device)
    sigmas, xs = checked_sigmas(sigmas), checked_sequences(X, "X")
    ys = None if Y is None else checked_sequences(Y, "Y")
    part_count = 1 if parts is None else len(parts)
    costs = part_count + 1 if each_part else 1
    logs = np.zeros((costs, len(sigmas), len(xs), len(xs if ys is None else ys)))
    if logs.size:
        fill = _fill_on_gpu if device == "cuda" else _fill_on_cpu
        with thread_map(threads) as parallel_map:
            fill(logs, xs, ys, _Call(sigmas, parts, each_part, device, parallel_map))
    return logs if each_part else logs[0]


def self_log_gak(
    X: Sequence[ArrayLike],
    *,
    sigmas: ArrayLike,
    threads: int = 1,
    parts: Sequence[int] | None = None,
    device: Device = "cpu",
) -> np.ndarray:
    """The diagonal of `log_gak(X)` alone, shaped (n_sigmas, len(X))."""
    check_device(device)
    with thread_map(threads) as parallel_map:
        call = _Call(checked_sigmas(sigmas), parts, False, device, parallel_map)
        encoding, ranges = call.encode(checked_sequences(X, "X"))
        if device == "cuda":
            from paintrace.kernel.gpu.panels import self_logs

            return self_logs(encoding, ranges)
        return np.hstack(list(parallel_map(lambda one: align(encoding, one, one)[:, 0], ranges[:, None])))


def _fill_on_gpu(logs: np.ndarray, xs: list[np.ndarray], ys: list[np.ndarray] | None, call: _Call) -> None:
    from paintrace.kernel.gpu.panels import fill_logs

    encoding, ranges = call.encode(xs + (ys or []))
    x_ranges = ranges[: len(xs)]
    y_ranges = None if ys is None else ranges[len(xs) :]
    for part, of_part in enumerate(logs[:-1]):
        fill_logs(of_part, encoding.of_part(part), x_ranges, y_ranges)
    fill_logs(logs[-1], encoding, x_ranges, y_ranges)


def _fill_on_cpu(logs: np.ndarray, xs: list[np.ndarray], ys: list[np.ndarray] | None, call: _Call) -> None:
    x_order = y_order = _by_length(xs)
    if ys is None:
        encoding, x_ranges = call.encode([xs[i] for i in x_order])
        y_ranges = x_ranges
    else:
        y_order = _by_length(ys)
        encoding, ranges = call.encode([xs[i] for i in x_order] + [ys[i] for i in y_order])
        x_ranges, y_ranges = np.split(ranges, [len(xs)])
    kernels = logs.reshape(-1, *logs.shape[2:])

    def run(task: _Task) -> None:
        rows, columns = task
        block = align(encoding, x_ranges[rows], y_ranges[columns], call.each_part)
        if ys is not None:
            kernels[:, x_order[rows, None], y_order[columns]] = block
            return
        # A pack meets its own members in both orders. Keeping one makes the matrix exactly symmetric.
        i, j = np.nonzero(np.arange(rows.start, rows.stop)[:, None] >= np.arange(columns.start, columns.stop))
        first, second = x_order[rows][i], x_order[columns][j]
        kernels[:, first, second] = kernels[:, second, first] = block[:, i, j]

    frame_bytes = encoding.rows[0].nbytes + 2 * VECTOR_BYTES * len(kernels)  # its terms, and its cells
    packs = packs_of(lengths_of(y_ranges).tolist(), lane_count(encoding.rows.dtype), symmetric=ys is None)
    list(call.parallel_map(run, _tasks(x_ranges, y_ranges, packs, TASK_BYTES / frame_bytes, symmetric=ys is None)))


def _by_length(sequences: list[np.ndarray]) -> np.ndarray:
    return np.argsort([len(sequence) for sequence in sequences], kind="stable")


def _tasks(
    x_ranges: np.ndarray, y_ranges: np.ndarray, packs: list[slice], frames: float, symmetric: bool
) -> list[_Task]:
    """Each pack of partners against runs of sequences with about this many frames; the costliest first."""
    tasks = []
    for pack in packs:
        first = pack.start if symmetric else 0
        runs = (x_ranges[first:, 0] - x_ranges[first, 0]) // frames
        edges = [first, *(first + 1 + np.flatnonzero(np.diff(runs))), len(x_ranges)]
        tasks += [_Task(slice(start, stop), pack) for start, stop in pairwise(edges)]

    def cells(task: _Task) -> int:
        return np.ptp(x_ranges[task.sequences]) * np.ptp(y_ranges[task.partners.stop - 1])

    return sorted(tasks, key=cells, reverse=True)
