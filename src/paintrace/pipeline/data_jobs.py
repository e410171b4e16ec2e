"""The jobs between reading and fitting: trajectories, frames and kernel blocks. None of them holds a label."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import combinations_with_replacement

from paintrace.kernel.blocks import BlockJob
from paintrace.pipeline.groups import group_subjects
from paintrace.pipeline.plan import Files, Needs, digest
from paintrace.pipeline.planner import Lengths, Planner, label_of, sampling_label, smoothing_label
from paintrace.pipeline.reading_jobs import Read
from paintrace.study.settings import Study
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, AlignedSpec, GramSpec, Spec
from paintrace.trajectories.subject import TrajectoryJob

CELLS_A_SECOND = 1e9  # pairs of frames in one 2D region, on one core
GPU_IN_CORES = 20  # a cautious guess
POOL_PER_PROTOTYPE = 2
SECONDS_A_THREAD, MOST_THREADS = 60, 16


class DataJobs:
    """Adds each job to the plan when its file is first asked for. Subjects go by their keys in `read`."""

    def __init__(
        self, planner: Planner, study: Study, read: Read, references: Iterable[str], earlier_groups: Iterable[list[str]]
    ) -> None:
        self._planner, self._study, self._subjects = planner, study, read.subjects
        self._references = set(references)
        sizes = {key: len(subject.sequences) for key, subject in read.subjects.items()}
        planner.plan.groups = group_subjects(sizes, earlier_groups)
        self.trajectories = cache(self._trajectories)
        self.frames = cache(self._frames)
        self.blocks = cache(self._blocks)

    def recordings(self, features: str) -> dict[str, str]:
        return {key: subject.recordings[features] for key, subject in self._subjects.items()}

    def _trajectories(self, features: str) -> dict[str, str]:
        return self._for_each_subject("trajectories", TrajectoryJob(features, self._study.regions), features)

    def _frames(self, features: str) -> dict[str, str]:
        return self._for_each_subject("frames", None, features)

    def _for_each_subject(self, stage: str, settings: object, features: str) -> dict[str, str]:
        paths = {}
        for key, subject in self._subjects.items():
            inputs: Files = {"recordings": subject.recordings[features]}
            wildcards = {"subject": label_of(subject.name)}
            job = self._planner.add(stage, settings, inputs, Needs(per_input_megabyte=3), wildcards=wildcards)
            paths[key] = job.output
        return paths

    def _blocks(self, spec: Spec, prototypes: int | None) -> list[str]:
        # In order of name: an order by key would follow the files' contents, and so would the rounding.
        groups = sorted(self._planner.plan.groups, key=lambda group: self._name(group[0]))
        if prototypes is None:
            pairs = combinations_with_replacement(groups, 2)
            return [self._block(spec, rows, [] if columns == rows else columns) for rows, columns in pairs]
        pool = self._pool(POOL_PER_PROTOTYPE * prototypes)
        owners = sorted(set(pool.values()), key=self._name)
        return [self._block(spec, group, owners, tuple(sorted(pool))) for group in groups]

    def _name(self, key: str) -> str:
        return self._subjects[key].name

    def _sequences(self, group: list[str]) -> list[str]:
        return [sequence for key in group for sequence in self._subjects[key].sequences]

    def _pool(self, size: int) -> dict[str, str]:
        """Sequences and their subjects, taken from each subject in turn by a hash of the name and nothing else."""
        ranked = []
        for key, subject in self._subjects.items():
            marks = sorted((digest(name), name) for name in subject.sequences if name not in self._references)
            ranked += [(rank, mark, name, key) for rank, (mark, name) in enumerate(marks)]
        return {name: key for _, _, name, key in sorted(ranked)[:size]}

    def _block(self, spec: Spec, rows: list[str], columns: list[str], pool: tuple[str, ...] | None = None) -> str:
        """Without `columns`, the rows meet themselves. A group is labelled by its first subject."""
        paths = self.trajectories(spec.features)
        references: tuple[str, ...] = ()
        if isinstance(spec, AlignedSpec) and spec.calibration == "reference":
            references = tuple(name for name in self._sequences(rows + columns) if name in self._references)
        first_row, first_column = self._name(rows[0]), self._name((columns or rows)[0])
        job = self._planner.add(
            "kernel",
            BlockJob(spec, references, pool, self._study.device),
            {"rows": [paths[key] for key in rows], "columns": [paths[key] for key in columns]},
            partial(self._block_needs, spec, self._sequences(rows), list(pool or self._sequences(columns))),
            wildcards={"setting": _setting(spec), "rows": label_of(first_row), "columns": label_of(first_column)},
        )
        return job.output

    def _block_needs(self, spec: Spec, rows: list[str], columns: list[str], lengths: Lengths) -> Needs:
        if isinstance(spec, GramSpec):
            copies = 2 if spec.mirror else 1
            sides = [copies * sum(lengths[name] for name in side) / spec.step for side in (rows, columns)]
            work: float = sum(3 if name in (PRODUCT, WHOLE_FACE) else 1 for name in spec.channels)
            work *= 3 if spec.features in ("3d", "mesh") else 1
        else:
            copies, sides, work = 1, [len(side) * spec.length for side in (rows, columns)], len(spec.channels) / 2
        cells = sides[0] * (sides[1] or sides[0] / 2)
        pairs = copies**2 * len(rows) * (len(columns) or len(rows) / 2)
        seconds = cells * (work + 0.2 * len(spec.channels) * (len(spec.sigmas) - 1)) / CELLS_A_SECOND
        megabytes = 400 + 16e-6 * pairs * (len(spec.channels) + 1) * len(spec.sigmas) + 0.012 * sum(sides)
        if self._study.device == "cuda":
            return Needs(15 + seconds / GPU_IN_CORES, 2000 + megabytes, 4, threads=4, gpus=1)
        return Needs(1 + seconds, megabytes, threads=min(1 + int(seconds / SECONDS_A_THREAD), MOST_THREADS))


def _setting(spec: Spec) -> str:
    if isinstance(spec, AlignedSpec):
        return "aligned"
    return f"lambda{smoothing_label(spec.smoothing)}_sampling{sampling_label(spec.step)}"
