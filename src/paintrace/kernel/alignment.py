"""Align some sequences with one pack of partners: guess a band, sweep it, and sweep more wherever that fell short.

Sequences and partners come as (start, stop) ranges of an Encoding's frames.
"""

import math

import numpy as np

from paintrace.kernel.band import WIDE, Band, attempts, certified
from paintrace.kernel.costs import Tile, empty_tile, fill_half_costs, gather_strip
from paintrace.kernel.features import Encoding
from paintrace.kernel.sweep import lengths_of, sweep
from paintrace.kernel.tile import COLUMNS, ROWS
from paintrace.numerics.compiled import compiled
from paintrace.numerics.lanes import load, store, vectors

FRAMES_PER_PROBE = 16
CAUTION = 1.0  # the mean cost is taken to be this many probes' worth more than they found


@compiled
def _probe(
    encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile, probes: int, means: np.ndarray
) -> None:
    """Add the mean D / 2 of a few tiles along each diagonal to `means`, shaped (sequences, costs, lanes)."""
    for probe in range(probes):
        share = (probe + 0.5) / probes
        for lane in range(len(partners)):
            start, stop = partners[lane, 0], partners[lane, 1]
            gather_strip(tile, encoding.columns, lane, start + int(share * (stop - start)), stop)
        for sequence in range(len(sequences)):
            start, stop = sequences[sequence, 0], sequences[sequence, 1]
            row_count = min(ROWS, stop - start)
            fill_half_costs(tile, start + int(share * (stop - start - row_count + 1)), encoding)
            for cost in range(len(tile.half_costs)):
                mean = load(means, (sequence, cost))
                for r in range(row_count):
                    for c in range(COLUMNS):
                        mean = mean + load(tile.half_costs, (cost, r, c)) * (1 / (probes * row_count * COLUMNS))
                store(means, (sequence, cost), mean)


def _losses(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, tile: Tile) -> np.ndarray:
    """A cautious guess at the mean of −log k along each diagonal, shaped (sequences, kernels, partners)."""
    probes = 1 + lengths_of(partners)[-1] // FRAMES_PER_PROBE
    means = vectors((len(sequences), len(tile.half_costs)), encoding.rows.dtype)
    _probe(encoding, sequences, partners, tile, probes, means)
    half_costs = means[:, :, None, : len(partners)].astype(float) * (1 + CAUTION / probes)
    # −log k is at most 2 D / σ², and nearly that wherever cells can be skipped.
    losses = -2 * math.log(2) * encoding.rates[:, None] * half_costs
    return losses.reshape(len(sequences), -1, len(partners))


def align_whole(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, each_part: bool = False) -> np.ndarray:
    """Like `align`, from every cell and with an exponent for each. No pair's rounding then depends on another pair."""
    tile = empty_tile(encoding, each_part)
    recursions = np.full((len(sequences), len(tile.half_costs) * len(encoding.rates)), WIDE)
    return sweep(encoding, sequences, partners, tile, Band(np.full(len(sequences), np.inf), recursions)).logs


def align(encoding: Encoding, sequences: np.ndarray, partners: np.ndarray, each_part: bool = False) -> np.ndarray:
    """L, shaped (costs · σ, sequences, partners). There are at most as many partners as lanes, shortest first.

    The last cost is the sum of the parts'. With `each_part`, those of each part come before it.
    """
    tile = empty_tile(encoding, each_part)
    losses = _losses(encoding, sequences, partners, tile)
    logs, pending = np.empty((losses.shape[1], len(sequences), len(partners))), np.arange(len(sequences))
    for band in attempts(lengths_of(sequences), lengths_of(partners), losses, encoding.rows.dtype.type):
        swept = sweep(encoding, sequences[pending], partners, tile, band.of(pending))
        logs[:, pending] = swept.logs
        pending = pending[~certified(*swept)]
        if not len(pending):
            return logs
    logs[:, pending] = align_whole(encoding, sequences[pending], partners, each_part)
    return logs
