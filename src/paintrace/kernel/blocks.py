"""The kernel stage: blocks of L between two groups of subjects, and whole matrices from those blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.files.progress import progress
from paintrace.files.storage import PathLike, load_header, open_arrays, save_arrays
from paintrace.kernel.devices import Device
from paintrace.kernel.similarity import distances_from_logs
from paintrace.trajectories.specs import GramSpec
from paintrace.trajectories.subject import SubjectFaces, load_subject


class BlockJob(Struct, frozen=True):
    spec: GramSpec
    device: Device = "cpu"


class Block(Struct):
    """Member `logs_C_S` of the file is L of channel C at σ number S. On the diagonal, `self_C` is L(x, x) for all σ."""

    spec: GramSpec
    rows: list[str]
    columns: list[str]


def write_block(
    job: BlockJob,
    rows: Sequence[PathLike],
    block: PathLike,
    columns: Sequence[PathLike] = (),
    threads: int = 1,
) -> None:
    """`rows` and `columns` are subjects' trajectory files. Without `columns`, the rows meet themselves."""
    left = _subjects(rows)
    right = _subjects(columns) if columns else None
    header = Block(job.spec, _sequences(left), _sequences(left if right is None else right))
    arrays: dict[str, np.ndarray] = {}
    if header.rows and header.columns:
        for c, logs in enumerate(progress(_logs(job, left, right, threads), "kernel", len(job.spec.channels))):
            arrays |= {f"logs_{c}_{s}": values for s, values in enumerate(logs)}
            if right is None:
                arrays[f"self_{c}"] = logs.diagonal(axis1=1, axis2=2)
    save_arrays(block, header, arrays)


def _subjects(paths: Sequence[PathLike]) -> list[SubjectFaces]:
    return [subject for subject in map(load_subject, paths) if subject is not None]


def _sequences(subjects: list[SubjectFaces]) -> list[str]:
    return [name for subject in subjects for name in subject.faces]


def _logs(
    job: BlockJob, left: list[SubjectFaces], right: list[SubjectFaces] | None, threads: int
) -> Iterator[np.ndarray]:
    """For each of the spec's channels, L shaped (σ, rows, columns)."""
    from paintrace.kernel.pairwise import log_gak

    partners = None if right is None else job.spec.channels_of(right)
    for X, parts in job.spec.channels_of(left):
        Y = None if partners is None else next(partners).sequences
        each_part = parts is not None
        logs = log_gak(
            X, Y, sigmas=job.spec.sigmas, parts=parts, each_part=each_part, threads=threads, device=job.device
        )
        del X, Y  # before the next channel's frames are made
        yield from logs if each_part else [logs]


class _Place(NamedTuple):
    """Which of a block's rows (or columns) are wanted, and where they go."""

    source: np.ndarray
    target: np.ndarray


def _place(names: list[str], positions: dict[str, int], mirror: bool) -> _Place:
    source = np.array([i for i, name in enumerate(names) if name in positions], int)
    target = np.array([positions[names[i]] for i in source], int)
    if mirror:
        return _Place(np.append(source, source + len(names)), np.append(target, target + len(positions)))
    return _Place(source, target)


def _grid(rows: np.ndarray, columns: np.ndarray) -> tuple:
    """np.ix_, but slices where the indices are consecutive, which copy ten times as fast."""
    if all(np.all(np.diff(each) == 1) for each in (rows, columns)):
        return tuple(slice(each[0], each[-1] + 1) for each in (rows, columns))
    return np.ix_(rows, columns)


class Kernels:
    """The matrices of one spec over the given sequences. Mirror images, if any, follow in the same order."""

    def __init__(self, spec: GramSpec, paths: Sequence[PathLike], sequences: Sequence[str]) -> None:
        positions = {name: i for i, name in enumerate(sequences)}
        self.spec, self.size = spec, spec.copies * len(positions)
        self._blocks: list[tuple[PathLike, _Place, _Place]] = []
        for path in paths:
            header = load_header(path, Block)
            if header.spec == spec:
                left, right = (_place(names, positions, spec.mirror) for names in (header.rows, header.columns))
                if len(left.source) and len(right.source):
                    self._blocks.append((path, left, right))

    def _self_logs(self, c: int, s: int) -> np.ndarray:
        logs = np.empty(self.size)
        for path, left, _ in self._blocks:
            with open_arrays(path, Block) as (_, arrays):
                if f"self_{c}" in arrays:
                    logs[left.target] = arrays[f"self_{c}"][s, left.source]
        return logs

    def distances(self, channel: str, sigma: float, out: np.ndarray | None = None) -> np.ndarray:
        """Δ in float32, shaped (size, size)."""
        c, s = self.spec.channels.index(channel), self.spec.sigmas.index(sigma)
        self_logs = self._self_logs(c, s)
        out = np.empty((self.size, self.size), np.float32) if out is None else out
        for path, left, right in self._blocks:
            with open_arrays(path, Block) as (_, arrays):
                logs = arrays[f"logs_{c}_{s}"][_grid(left.source, right.source)]
            values = distances_from_logs(logs, self_logs[left.target], self_logs[right.target]).astype(np.float32)
            out[_grid(left.target, right.target)] = values
            out[_grid(right.target, left.target)] = values.T
        return out
