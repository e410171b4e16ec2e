"""The table that the model reads: a row for each recording, and what its columns mean."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.recordings.layouts import Layout
from paintrace.study.data import Calibration
from paintrace.trajectories.actions import INDEX_VECTOR
from paintrace.trajectories.calibration import calibrated
from paintrace.trajectories.description import WINCE, Description, Statistic, statistics_of

CLIP_LENGTH = "clip_length"  # a block, and a part that is no region
PLAIN_WINCE = "plain_wince"
Described = Mapping[str, Description]  # one subject's recordings, by sequence


class StatisticBlock(NamedTuple):
    """The input of one ridge regression."""

    name: str
    columns: np.ndarray
    summed_by: np.ndarray | None = None  # weights, if it sees only that sum of its columns


class Inputs(Struct, frozen=True, kw_only=True):
    """The choices that shape the table."""

    calibration: Calibration = "none"
    use_length: bool = False

    def columns(self, layout: Layout) -> list[Statistic]:
        """The statistics less the person's baseline, then perhaps the wince as it is, and the log length.

        A wince is measured from the recording's own rest. It needs no baseline, so a calibrated model keeps it
        plain as well, and can still see that one person hurts more than another.
        """
        columns = statistics_of(layout)
        if self.calibration != "none":
            columns += [Statistic(PLAIN_WINCE, part) for block, part in columns if block == WINCE]
        if self.use_length:
            columns.append(Statistic(CLIP_LENGTH, CLIP_LENGTH))
        return columns

    def rows(self, own: Described, references: Collection[str]) -> dict[str, np.ndarray]:
        """For each of one person's recordings."""
        rows = calibrated({name: each.statistics for name, each in own.items()}, self.calibration, references)
        for name, description in own.items():
            if self.calibration != "none":
                rows[name] = np.append(rows[name], description.statistics[: len(INDEX_VECTOR)])
            if self.use_length:
                rows[name] = np.append(rows[name], np.log(description.seconds))
        return rows

    def table(
        self, by_subject: Iterable[Described], references: Collection[str], sequences: Iterable[str]
    ) -> np.ndarray:
        """(sequences, columns)."""
        rows = {name: row for own in by_subject for name, row in self.rows(own, references).items()}
        return np.array([rows[name] for name in sequences])


def blocks_of(columns: list[Statistic], usable: np.ndarray) -> list[StatisticBlock]:
    """The usable columns by block. Each wince also gives a block of one number: the rise of the pain index."""
    blocks = []
    for name in dict.fromkeys(column.block for column in columns):
        members = np.flatnonzero([column.block == name for column in columns])
        if not usable[members].any():
            continue
        blocks.append(StatisticBlock(name, members[usable[members]]))
        if name in (WINCE, PLAIN_WINCE):
            blocks.append(StatisticBlock(f"{name}_index", members[usable[members]], INDEX_VECTOR[usable[members]]))
    return blocks
