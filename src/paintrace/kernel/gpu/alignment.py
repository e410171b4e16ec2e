"""The sum over all alignments (eq. 11) on the GPU, one thread to a pair.

A block of threads is a run of RUN sequences against a pack of WARP partners. As on the CPU, the partners'
frames are taken a strip at a time, which stays in the first cache level while the run's rows stream past.
"""

from functools import cache
from typing import Any

import numpy as np

from paintrace.kernel import formulas, recursion
from paintrace.kernel.gpu.costs import COLUMNS, PRODUCTS, ROWS, cost_adder
from paintrace.kernel.gpu.translate import FAST_MATH, cuda, on_device, translator
from paintrace.kernel.recursion import Frontier

RUN = 4
ABOVE = COLUMNS + 1
START, STEP, LENGTH, INDEX = range(4)  # the columns of a catalogue
_logarithm = translator(np.float64)(formulas.logarithm)


@cuda.jit
def gather(table: Any, frames: Any, out: Any) -> None:
    """out[g, term, s] = table[frames[g, s], term], with `out` flat."""
    group, slot = divmod(cuda.grid(1), frames.shape[1])
    if group < len(frames):
        for term in range(table.shape[1]):
            out[(group * table.shape[1] + term) * frames.shape[1] + slot] = table[frames[group, slot], term]


@cache
def aligner(d: int, dtype: Any, sigmas: int) -> Any:
    """Make the kernel for one cost, precision and number of σ. Being constants, they let arrays be registers."""
    translate = translator(dtype, COLUMNS=COLUMNS)
    advance, start_strip = translate(recursion.advance), translate(recursion.start_strip)
    add_half_costs, products = cost_adder(d, dtype), PRODUCTS[d]

    @on_device
    def cross_tile(frontier: Frontier, tile: Any, place: Any, settings: Any, first_row: int, row_count: int) -> None:
        (half_costs, sums), (own_starts, spans, rates, tolerance) = tile, settings
        for r in range(ROWS):
            for c in range(COLUMNS):
                half_costs[r, c] = 0
        for part in range(len(spans)):
            add_half_costs(half_costs, sums, place, own_starts[part], spans[part], tolerance)
        for sigma in range(sigmas):
            advance(frontier, half_costs, sigma, rates[sigma], first_row, row_count)

    def align(
        rows: Any,
        sequences: Any,
        columns: Any,
        partners: Any,
        tasks: Any,
        own_starts: Any,
        spans: Any,
        rates: Any,
        origin: Any,
        left: Any,
        logs: Any,
        tolerance: float,
        symmetric: bool,
    ) -> None:
        """`sequences` and `partners` are the catalogues of `panels.Side`, and a task is the first of each."""
        task, lane, warp = cuda.blockIdx.x, cuda.threadIdx.x, cuda.threadIdx.y
        i, j = tasks[task, 0] + warp, tasks[task, 1] + lane
        row_start, row_step, n, x = sequences[i, START], sequences[i, STEP], sequences[i, LENGTH], sequences[i, INDEX]
        column_start, column_step, m, y = partners[j, START], partners[j, STEP], partners[j, LENGTH], partners[j, INDEX]
        if n == 0 or (symmetric and j < i):
            m = 0
        tile = cuda.local.array((ROWS, COLUMNS), dtype), cuda.local.array((products, ROWS, COLUMNS), dtype)
        frontier = Frontier(left[task, warp, :, :, :, lane], cuda.local.array((sigmas, ABOVE, 2), dtype))
        for sigma in range(sigmas):
            for row in range(n):
                frontier.left[sigma, row, 0], frontier.left[sigma, row, 1] = origin[0, 1, 0], origin[0, 1, 1]
        for first_column in range(0, partners[tasks[task, 1], LENGTH], COLUMNS):  # the pack's first is its longest
            cuda.syncthreads()  # keeps the warps on one strip, so that they share it in the cache
            if first_column < m:
                for sigma in range(sigmas):
                    start_strip(frontier.above, sigma, origin, first_column)
                column = column_start + first_column // COLUMNS * column_step + lane * COLUMNS
                for row in range(0, n, ROWS):
                    place = rows, row_start + row // ROWS * row_step, columns, column
                    cross_tile(frontier, tile, place, (own_starts, spans, rates, tolerance), row, min(ROWS, n - row))
        if m > 0:
            for sigma in range(sigmas):
                mantissa = exponent = dtype(0)
                for c in range(COLUMNS):  # a computed index would move `above` out of the registers
                    if c == (m - 1) % COLUMNS:
                        mantissa, exponent = frontier.above[sigma, c + 1, 0], frontier.above[sigma, c + 1, 1]
                logs[sigma, x, y] = _logarithm(mantissa, exponent)
                if symmetric:
                    logs[sigma, y, x] = logs[sigma, x, y]

    return cuda.jit(align, fastmath=FAST_MATH)
