"""Check the sequences, cut the pairs into tasks and run them on threads."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError
from paintrace.kernel.alignment import align
from paintrace.kernel.devices import Device, check_device
from paintrace.kernel.features import Features, encode
from paintrace.numerics.lanes import lane_count
from paintrace.numerics.threads import thread_map

TASK_ROWS = 4096  # frames in one task: enough to pay for gathering strips, few enough for the cache
SIGMA_RANGE = (1e-100, 1e100)
LARGEST_COORDINATE = 1e15
Task = tuple[slice, slice]  # sequences and partners, as positions in the order of length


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
    """The logarithm L of the global alignment kernel, shaped (sigmas, len(X), len(Y)).

    A sequence is (frames, rows, 2 or 3), for the squared distance after the best rotation, or
    (frames, features), for the squared Euclidean distance. `parts` gives the row counts of consecutive
    parts that rotate on their own and whose costs add (the product manifold). With `each_part`, a further first axis
    holds L of each part alone and then of all, which costs little more. Without Y, X meets itself.
    With `device="cuda"` an NVIDIA GPU aligns the pairs, and the threads only prepare the frames.

    For lengths n and m, L is within 1e-3 + 1e-5·|L| + 2e-8·(n + m)/σ² of its exact value.
    """
    check_device(device)
    sigmas = _checked_sigmas(sigmas)
    xs, ys = _checked(X, "X"), [] if Y is None else _checked(Y, "Y")
    costs = 1 + each_part * (1 if parts is None else len(parts))
    logs = np.zeros((costs, len(sigmas), len(xs), len(xs if Y is None else ys)))
    if logs.size:
        with thread_map(threads) as parallel_map:
            encoded = partial(_encode, sigmas=sigmas, parts=parts, parallel_map=parallel_map, device=device)
            if device == "cuda":
                _fill_on_gpu(logs, *encoded(xs + ys), symmetric=Y is None)
            else:
                _fill_on_cpu(logs, xs, ys, encoded, parallel_map)
    return logs if each_part else logs[0]


def _fill_on_gpu(logs: np.ndarray, features: Features, ranges: np.ndarray, symmetric: bool) -> None:
    from paintrace.kernel.gpu.panels import fill_logs

    x_ranges, y_ranges = np.split(ranges, [logs.shape[2]])
    for part, out in enumerate(logs):
        spans = features.spans if part == len(logs) - 1 else features.spans[part : part + 1]
        fill_logs(out, features._replace(spans=spans), x_ranges, None if symmetric else y_ranges)


def _fill_on_cpu(
    logs: np.ndarray, xs: list[np.ndarray], ys: list[np.ndarray], encoded: Callable, parallel_map: Callable
) -> None:
    """Without `ys`, the `xs` meet themselves."""
    x_order, y_order = (np.argsort([len(s) for s in side], kind="stable") for side in (xs, ys))
    features, ranges = encoded([xs[i] for i in x_order] + [ys[i] for i in y_order])
    x_ranges, y_ranges = np.split(ranges, [len(xs)]) if ys else (ranges, ranges)
    kernels = logs.reshape(-1, *logs.shape[2:])

    def run(task: Task) -> None:
        rows, columns = task
        block = align(features, x_ranges[rows], y_ranges[columns], len(logs))
        if ys:
            kernels[:, x_order[rows, None], y_order[columns]] = block
            return
        i, j = np.nonzero(np.arange(rows.start, rows.stop)[:, None] >= np.arange(columns.start, columns.stop))
        first, second = x_order[rows][i], x_order[columns][j]
        kernels[:, first, second] = kernels[:, second, first] = block[:, i, j]

    list(parallel_map(run, _tasks(x_ranges, y_ranges, lane_count(features.rows.dtype), not ys)))


def self_log_gak(
    X: Sequence[ArrayLike],
    *,
    sigmas: ArrayLike,
    threads: int = 1,
    parts: Sequence[int] | None = None,
    device: Device = "cpu",
) -> np.ndarray:
    """The diagonal of `log_gak(X)` alone, shaped (sigmas, len(X))."""
    check_device(device)
    with thread_map(threads) as parallel_map:
        features, ranges = _encode(_checked(X, "X"), _checked_sigmas(sigmas), parts, parallel_map, device)
        if device == "cuda":
            from paintrace.kernel.gpu.panels import self_logs

            return self_logs(features, ranges)
        return np.hstack(list(parallel_map(lambda one: align(features, one, one)[:, 0], ranges[:, None])))


def _checked_sigmas(sigmas: ArrayLike) -> np.ndarray:
    values = np.asarray(sigmas, np.float64).ravel()
    if not (values.size and np.all((values >= SIGMA_RANGE[0]) & (values <= SIGMA_RANGE[1]))):
        raise InputError(f"sigmas must be numbers from {SIGMA_RANGE[0]} to {SIGMA_RANGE[1]}, not {sigmas!s}.")
    return values


def _checked(sequences: Sequence[ArrayLike], name: str) -> list[np.ndarray]:
    arrays = [np.asarray(sequence) for sequence in sequences]
    for i, array in enumerate(arrays):
        if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3))) or array.size == 0:
            raise InputError(
                f"{name}[{i}] has shape {array.shape}. A sequence is (frames, rows, 2 or 3) or "
                "(frames, features), with at least one frame."
            )
        if array.dtype.kind not in "fiu" or not -LARGEST_COORDINATE < array.min() <= array.max() < LARGEST_COORDINATE:
            raise InputError(f"{name}[{i}] holds NaN, infinity or something else that is not a coordinate.")
    return [np.atleast_3d(array) for array in arrays]


def _encode(
    sequences: list[np.ndarray], sigmas: np.ndarray, parts: Sequence[int] | None, parallel_map: Callable, device: Device
) -> tuple[Features, np.ndarray]:
    """The features of all frames, and each sequence's (start, stop) among them."""
    shapes = sorted({sequence.shape[1:] for sequence in sequences})
    if len(shapes) > 1:
        raise InputError(f"All frames must have one shape, but there are {shapes[0]} and {shapes[1]}.")
    parts = [shapes[0][0]] if parts is None else parts
    if sum(parts) != shapes[0][0] or min(parts) < 1:
        raise InputError(f"parts must be positive and add up to the {shapes[0][0]} rows of a frame.")
    lengths = np.array([len(sequence) for sequence in sequences])
    frames = np.split(np.concatenate(sequences), np.cumsum(parts)[:-1], axis=1)
    stops = np.cumsum(lengths)
    features = encode(frames, sigmas, int(lengths.max()), parallel_map, use_pairs=device == "cpu")
    return features, np.column_stack([stops - lengths, stops])


def _tasks(x_ranges: np.ndarray, y_ranges: np.ndarray, lanes: int, symmetric: bool) -> list[Task]:
    """Packs of partners of like length, each against runs of sequences; the costliest first."""
    tasks = []
    # Counting packs from the long end leaves the idle lanes to the shortest partners.
    for stop in range(len(y_ranges), 0, -lanes):
        pack = slice(max(stop - lanes, 0), stop)
        first = pack.start if symmetric else 0
        runs = (x_ranges[first:, 0] - x_ranges[first, 0]) // TASK_ROWS
        edges = [first, *(first + 1 + np.flatnonzero(np.diff(runs))), len(x_ranges)]
        tasks += [(slice(a, b), pack) for a, b in pairwise(edges)]

    def cells(task: Task) -> int:
        return np.ptp(x_ranges[task[0]]) * np.ptp(y_ranges[task[1].stop - 1])

    return sorted(tasks, key=cells, reverse=True)
