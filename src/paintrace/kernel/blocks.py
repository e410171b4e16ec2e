"""The kernel stage: blocks of L between two groups of subjects, and whole matrices from those blocks."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from paintrace.files.progress import progress
from paintrace.files.storage import PathLike, load_header, open_arrays, save_arrays
from paintrace.kernel.similarity import distances_from_logs
from paintrace.kernel.similarity import distances_of as distances_of
from paintrace.kernel.similarity import similarities as similarities
from paintrace.trajectories.specs import AlignedSpec, GramSpec, Spec
from paintrace.trajectories.subject import SubjectFaces, load_subject


class BlockJob(Struct, frozen=True):
    spec: Spec
    references: tuple[str, ...] = ()  # among this block's recordings
    pool: tuple[str, ...] | None = None  # the columns, if not all of their subjects' recordings
    device: str = "cpu"


class Block(Struct):
    spec: Spec
    rows: list[str]
    columns: list[str]


def write_block(
    job: BlockJob,
    rows: Sequence[PathLike],
    block: PathLike,
    columns: Sequence[PathLike] = (),
    threads: int = 1,
) -> None:
    """Without `columns`, the rows meet themselves."""
    left = _people(rows, None)
    right = _people(columns, job.pool) if columns else left
    header = Block(job.spec, *([name for person in side for name in person.faces] for side in (left, right)))
    arrays: dict[str, np.ndarray] = {}
    if header.rows and header.columns:
        kernels = _kernels(job, left, right if columns else None, threads)
        for c, (logs, self_logs) in enumerate(progress(kernels, "kernel", len(job.spec.channels))):
            arrays |= {f"logs_{c}_{s}": values for s, values in enumerate(logs)}
            if self_logs is not None:
                arrays[f"self_{c}"] = self_logs
    save_arrays(block, header, arrays)


def _kernels(
    job: BlockJob, left: list[SubjectFaces], right: list[SubjectFaces] | None, threads: int
) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
    """For each of the spec's channels, L; and L(x, x) of the rows, unless another block holds that."""
    from paintrace.kernel import log_gak, self_log_gak

    spec = replace(job.spec, references=job.references) if isinstance(job.spec, AlignedSpec) else job.spec
    options: dict[str, Any] = {"sigmas": spec.sigmas, "threads": threads, "device": job.device}
    partners = None if right is None else spec.channels_of(right)
    for sequences, parts in spec.channels_of(left):
        others = None if partners is None else next(partners).sequences
        found = log_gak(sequences, others, parts=parts, each_part=bool(parts), **options)
        for logs in found if parts else [found]:
            if others is None:
                yield logs, np.einsum("sii->si", logs)
            else:
                yield logs, None if job.pool is None else self_log_gak(sequences, **options)


def _people(paths: Sequence[PathLike], sequences: tuple[str, ...] | None) -> list[SubjectFaces]:
    wanted = None if sequences is None else set(sequences)
    return [person for path in paths if (person := load_subject(path, wanted))]


class _Place(NamedTuple):
    """Which of a block's rows (or columns) are wanted, and where they go."""

    source: np.ndarray
    target: np.ndarray


def _place(names: list[str], positions: dict[str, int], copies: int) -> _Place:
    found = np.array([(i, positions[name]) for i, name in enumerate(names) if name in positions], int).reshape(-1, 2)
    return _Place(*np.vstack([found + copy * np.array([len(names), len(positions)]) for copy in range(copies)]).T)


def _grid(rows: np.ndarray, columns: np.ndarray) -> tuple:
    """np.ix_, but slices where the indices are consecutive, which copy ten times as fast."""
    if all(np.array_equal(each, each[0] + np.arange(len(each))) for each in (rows, columns)):
        return tuple(slice(each[0], each[-1] + 1) for each in (rows, columns))
    return np.ix_(rows, columns)


class Kernels:
    """The matrices of one spec over the given sequences. Mirror images, if any, follow in the same order."""

    def __init__(self, spec: Spec, paths: Sequence[PathLike], sequences: Sequence[str]) -> None:
        self.spec = spec
        headers = [(path, header) for path in paths if (header := load_header(path, Block)).spec == spec]
        self._pooled = isinstance(spec, AlignedSpec) and spec.pool
        copies = 2 if isinstance(spec, GramSpec) and spec.mirror else 1
        rows = {name: i for i, name in enumerate(sequences)}
        names = [name for name in headers[0][1].columns if name in rows] if self._pooled else sequences
        columns = {name: i for i, name in enumerate(names)}
        self.size = copies * len(rows)
        self.columns = np.array([rows[name] for name in names]) if self._pooled else np.arange(self.size)
        places = [(path, _place(h.rows, rows, copies), _place(h.columns, columns, copies)) for path, h in headers]
        self._blocks = [(path, left, right) for path, left, right in places if len(left.source) and len(right.source)]

    def self_logs(self, channel: str) -> np.ndarray:
        """L(x, x), shaped (sigmas, rows)."""
        logs, member = (
            np.empty((len(self.spec.sigmas), self.size)),
            f"self_{self.spec.channels.index(channel)}",
        )
        for path, left, _ in self._blocks:
            with open_arrays(path, Block) as (_, arrays):
                if member in arrays:
                    logs[:, left.target] = arrays[member][:, left.source]
        return logs

    def distances(self, channel: str, sigma: float, out: np.ndarray | None = None) -> np.ndarray:
        """Δ = ½L(x, x) + ½L(y, y) − L(x, y) in float32, shaped (rows, columns)."""
        c, s = self.spec.channels.index(channel), self.spec.sigmas.index(sigma)
        own = self.self_logs(channel)[s]
        out = np.empty((self.size, len(self.columns)), np.float32) if out is None else out
        for path, left, right in self._blocks:
            with open_arrays(path, Block) as (_, arrays):
                logs = arrays[f"logs_{c}_{s}"][_grid(left.source, right.source)]
            values = distances_from_logs(logs, own[left.target], own[self.columns[right.target]]).astype(np.float32)
            out[_grid(left.target, right.target)] = values
            if not self._pooled:
                out[_grid(right.target, left.target)] = values.T
        return out
