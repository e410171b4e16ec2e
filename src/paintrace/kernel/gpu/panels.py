"""Feed the GPU one panel of the result at a time, so that its memory does not grow with the data set."""

import math
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from paintrace.kernel.features import Encoding
from paintrace.kernel.gpu.alignment import LENGTH, RUN, aligner, gather
from paintrace.kernel.gpu.costs import COLUMNS, ROWS, WARP
from paintrace.kernel.gpu.translate import cuda
from paintrace.kernel.gpu.verify import picks, verify
from paintrace.kernel.recursion import ORIGIN

PANEL = 2000  # sequences on each side of a panel, at most
DIAGONAL_PANEL = 256  # when only its diagonal is wanted
SIDE_BYTES = 2**28  # their terms, roughly
FRONTIER_BYTES = 2**30  # the recursion's cells, for all the threads of one launch
SIGMAS_AT_ONCE = 8
GATHER_THREADS = 128


class Side(NamedTuple):
    """Some sequences on the GPU, longest first."""

    terms: Any  # flat, in the layout of `costs`
    catalogue: np.ndarray  # for each: where it starts in `terms`, the step to its next tile, its length, its index
    size: int

    @property
    def lengths(self) -> np.ndarray:
        return self.catalogue[:, LENGTH]


def fill_logs(logs: np.ndarray, encoding: Encoding, x_ranges: np.ndarray, y_ranges: np.ndarray | None) -> None:
    """Set logs, shaped (σ, X, Y), to L. Sequences are consecutive (start, stop) ranges of frames; None is X."""

    def place(panel: np.ndarray, xs: slice, ys: slice) -> None:
        logs[:, xs, ys] = panel
        if y_ranges is None and xs != ys:
            logs[:, ys, xs] = panel.transpose(0, 2, 1)

    partner_ranges = x_ranges if y_ranges is None else y_ranges
    placed = []
    with ThreadPoolExecutor(1) as background:  # it places one panel while the GPU computes the next
        for ys in _cuts(encoding, partner_ranges, PANEL):
            partners = _upload(encoding.columns, partner_ranges[ys], WARP, COLUMNS)
            for xs in _cuts(encoding, x_ranges, PANEL):
                if y_ranges is not None or xs.start <= ys.start:
                    sequences = _upload(encoding.rows, x_ranges[xs], 1, ROWS)
                    panel = _panel(encoding, sequences, partners, symmetric=y_ranges is None and xs == ys)
                    placed.append(background.submit(place, panel, xs, ys))
    for each in placed:
        each.result()
    checked = picks(x_ranges)
    for j in picks(partner_ranges):
        verify(logs[:, checked, j], encoding, x_ranges[checked], partner_ranges[j])


def self_logs(encoding: Encoding, ranges: np.ndarray) -> np.ndarray:
    """L(x, x), shaped (σ, sequences): the diagonals of small panels, since one pair cannot fill a warp."""
    diagonals = []
    for cut in _cuts(encoding, ranges, DIAGONAL_PANEL):
        sides = _upload(encoding.rows, ranges[cut], 1, ROWS), _upload(encoding.columns, ranges[cut], WARP, COLUMNS)
        diagonals.append(np.einsum("sii->si", _panel(encoding, *sides, symmetric=True)).copy())
    logs = np.hstack(diagonals)
    for i in picks(ranges):
        verify(logs[:, [i]], encoding, ranges[[i]], ranges[i])
    return logs


def _cuts(encoding: Encoding, ranges: np.ndarray, most: int) -> list[slice]:
    """Consecutive sequences that make one side of a panel."""
    by_bytes = (ranges[:, 0] - ranges[0, 0]) * encoding.rows[0].nbytes // SIDE_BYTES
    edges = [0, *(1 + np.flatnonzero(np.diff(by_bytes))), len(ranges)]
    return [
        slice(first, min(first + most, stop)) for start, stop in pairwise(edges) for first in range(start, stop, most)
    ]


def _upload(table: np.ndarray, ranges: np.ndarray, together: int, frames_each: int) -> Side:
    """Lay the features out in tiles that hold `frames_each` frames of `together` sequences."""
    table, ranges = table[ranges[0, 0] : ranges[-1, 1]], ranges - ranges[0, 0]
    size, idle = len(ranges), -len(ranges) % WARP
    order = np.pad(np.argsort(ranges[:, 0] - ranges[:, 1], kind="stable"), (0, idle))
    starts, stops = ranges[order].T
    lengths = np.where(np.arange(len(order)) < size, stops - starts, 0)
    tile_counts = np.ceil(lengths[::together] / frames_each).astype(int)
    first_tiles = np.cumsum(tile_counts) - tile_counts
    owners = np.repeat(np.arange(len(tile_counts)), tile_counts)
    steps = (np.arange(len(owners)) - first_tiles[owners])[:, None, None] * frames_each + np.arange(frames_each)
    first, last = (frame.reshape(-1, together, 1)[owners] for frame in (starts, stops - 1))
    frames = np.minimum(first + steps, last).reshape(len(owners), -1)  # past its end, a sequence repeats its last
    tiles = cuda.device_array(frames.size * table.shape[1], table.dtype)
    blocks = math.ceil(frames.size / GATHER_THREADS)
    _launch(gather, blocks, GATHER_THREADS, cuda.to_device(table), cuda.to_device(frames), tiles)
    step = frames.shape[1] * table.shape[1]
    catalogue = np.column_stack([np.repeat(first_tiles, together) * step, np.full(len(order), step), lengths, order])
    return Side(tiles, catalogue, size)


def _tasks(sequences: Side, partners: Side, symmetric: bool) -> np.ndarray:
    """The first sequence and first partner of each block of threads; the costliest first."""
    runs, packs = (grid.ravel() for grid in np.mgrid[: sequences.size : RUN, : partners.size : WARP])
    tasks = np.column_stack([runs, packs])
    if symmetric:
        tasks = tasks[runs < packs + WARP]
    cells = sequences.lengths[tasks[:, 0]] * partners.lengths[tasks[:, 1]]
    return tasks[np.argsort(-cells, kind="stable")]


def _panel(encoding: Encoding, sequences: Side, partners: Side, symmetric: bool) -> np.ndarray:
    """L, shaped (σ, sequences, partners), in their original order."""
    dtype: Any = encoding.rows.dtype
    tasks = _tasks(sequences, partners, symmetric)
    sides = [array for side in (sequences, partners) for array in (side.terms, cuda.to_device(side.catalogue))]
    own_starts, spans, origin = map(cuda.to_device, (encoding.own_starts, encoding.floats, ORIGIN.astype(dtype)))
    panel = np.empty((len(encoding.rates), sequences.size, partners.size))
    for first in range(0, len(panel), SIGMAS_AT_ONCE):
        rates = cuda.to_device(encoding.rates[first : first + SIGMAS_AT_ONCE])
        block = (RUN, rates.size, int(sequences.lengths[0]), 2, WARP)
        at_once = int(np.clip(FRONTIER_BYTES // (np.prod(block) * dtype.itemsize), 1, len(tasks)))
        left = cuda.device_array((at_once, *block), dtype)
        logs = cuda.device_array((rates.size, *panel.shape[1:]), np.float64)
        kernel = aligner(encoding.d, dtype.type, rates.size)
        settings = own_starts, spans, rates, origin, left, logs, dtype.type(encoding.tolerance), symmetric
        # Uploads wait for running kernels, so all of them come before the first launch.
        for batch in [cuda.to_device(tasks[k : k + at_once]) for k in range(0, len(tasks), at_once)]:
            _launch(kernel, batch.shape[0], (WARP, RUN), *sides, batch, *settings)
        logs.copy_to_host(panel[first : first + SIGMAS_AT_ONCE])
    return panel


def _launch(kernel: Any, blocks: int, threads: Any, *arguments: Any) -> None:
    with warnings.catch_warnings():  # small inputs cannot fill a GPU, which users need not be told
        warnings.filterwarnings("ignore", message=".*Grid size")
        kernel[blocks, threads](*arguments)
