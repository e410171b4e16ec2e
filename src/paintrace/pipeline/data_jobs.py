"""The jobs that hold no label: reading, checking, trajectories, frames and kernel blocks."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, islice

from paintrace.evaluation.intake import Intake, Subject
from paintrace.kernel.blocks import BlockJob
from paintrace.methods.base import Learner
from paintrace.pipeline.groups import group_subjects
from paintrace.pipeline.plan import Files, Needs, Plan, digest
from paintrace.recordings.check import Demands
from paintrace.recordings.read import ReadJob
from paintrace.recordings.readers.limits import MOST_FILES
from paintrace.recordings.sample import files_under
from paintrace.study.settings import Study
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, AlignedSpec, GramSpec, Spec
from paintrace.trajectories.subject import TrajectoryJob

CELLS_A_SECOND = 1e9  # pairs of frames in one 2D region, on one core
GPU_IN_CORES = 20  # a cautious guess
POOL_PER_PROTOTYPE = 2


def raw_files(subject: Subject) -> tuple[str, int, int]:
    """A digest of the files' names, sizes and times; their number; and their bytes. Readers refuse more."""
    mark, count, size = hashlib.sha256(), 0, 0
    for sample in subject.samples:
        for path in (path for source in sample.sources for path in islice(files_under(source), MOST_FILES + 1)):
            try:
                status = os.stat(path)  # noqa: PTH116
            except OSError:  # a broken link; the reader will say so if it matters
                continue
            mark.update(os.fsencode(f"{path}\0{status.st_size}\0{status.st_mtime_ns}\0{status.st_ctime_ns}\0"))
            count, size = count + 1, size + status.st_size
    return digest(subject, mark.hexdigest()), count, size


def demands_of(study: Study, learners: Sequence[Learner]) -> Demands:
    steps = {spec.step for learner in learners if isinstance(spec := learner.kernel(), GramSpec)}
    return Demands(
        sorted(steps | {1}, reverse=True),
        study.regions,
        any(learner.uses == "frames" for learner in learners),
    )


def read_job(study: Study, subject: Subject, features: str) -> ReadJob:
    return ReadJob(subject.samples, features, subject.reading, study.test_dataset is not None)  # type: ignore[arg-type]


class DataJobs:
    """Adds reading and its check to the plan at once, and the later stages when they are first asked for."""

    def __init__(
        self,
        plan: Plan,
        study: Study,
        intake: Intake,
        demands: Demands,
        earlier_groups: list[list[str]],
        frames: float,
    ) -> None:
        """`frames` is the typical length of a recording."""
        self.plan, self.study, self.typical_frames = plan, study, frames
        self.references = set(intake.roster.references)
        self.subjects: dict[str, Subject] = {}
        self.recordings: dict[str, dict[str, str]] = {features: {} for features in study.features}
        for subject in intake.subjects:
            key, count, size = raw_files(subject)
            self.subjects[key] = subject
            stage = "read_encrypted" if any(sample.encrypted for sample in subject.samples) else "read"
            needs = Needs(seconds=0.4 + 3e-5 * count + size / 2e8, megabytes=1000 + min(3 * size / 1e6, 6000))
            for features in study.features:
                self.recordings[features][key] = plan.add(
                    stage, read_job(study, subject, features), {}, needs, beyond=key
                )
        self.all_recordings = [path for paths in self.recordings.values() for path in paths.values()]
        self.checked = plan.add("check", demands, {"recordings": self.all_recordings})
        plan.groups = group_subjects({key: len(s.samples) for key, s in self.subjects.items()}, earlier_groups)
        self.trajectories, self.frames, self.blocks = (
            cache(self._trajectories),
            cache(self._frames),
            cache(self._blocks),
        )

    def _per_subject(self, stage: str, settings: object, features: str) -> dict[str, str]:
        needs = Needs(per_input_megabyte=3)
        paths = self.recordings[features].items()
        return {
            key: self.plan.add(stage, settings, {"recordings": path, "checked": self.checked}, needs)
            for key, path in paths
        }

    def _trajectories(self, features: str) -> dict[str, str]:
        return self._per_subject("trajectories", TrajectoryJob(features, self.study.regions), features)

    def _frames(self, features: str) -> dict[str, str]:
        return self._per_subject("frames", None, features)

    def _blocks(self, spec: Spec, prototypes: int | None = None) -> list[str]:
        groups = sorted(self.plan.groups, key=lambda group: self._name(group[0]))
        if prototypes is None:
            return [self._block(spec, a, b if b != a else []) for a, b in combinations_with_replacement(groups, 2)]
        pool = self._pool(POOL_PER_PROTOTYPE * prototypes)
        owners = sorted(set(pool.values()), key=self._name)
        return [self._block(spec, group, owners, tuple(sorted(pool))) for group in groups]

    def _name(self, key: str) -> str:
        """Order by name: an order by digest would follow the files' times, and so would the rounding."""
        return self.subjects[key].samples[0].subject

    def _pool(self, size: int) -> dict[str, str]:
        """Sequences and their subjects, taken from each subject in turn by a hash of the name and nothing else."""
        ranked = []
        for key, subject in self.subjects.items():
            marks = sorted(
                (digest(s.sequence), s.sequence) for s in subject.samples if s.sequence not in self.references
            )
            ranked += [(rank, mark, name, key) for rank, (mark, name) in enumerate(marks)]
        return {name: key for _, _, name, key in sorted(ranked)[:size]}

    def _block(self, spec: Spec, rows: list[str], columns: list[str], pool: tuple[str, ...] | None = None) -> str:
        paths = self.trajectories(spec.features)
        sides = [[sample.sequence for key in side for sample in self.subjects[key].samples] for side in (rows, columns)]
        uses_references = isinstance(spec, AlignedSpec) and spec.calibration == "reference"
        references = tuple(name for side in sides for name in side if uses_references and name in self.references)
        inputs: Files = {
            "rows": [paths[key] for key in rows],
            "columns": [paths[key] for key in columns],
            "checked": self.checked,
        }
        pairs = len(sides[0]) * (len(pool or sides[1]) or len(sides[0]) / 2)
        return self.plan.add(
            "kernel",
            BlockJob(spec, references, pool, self.study.device),
            inputs,
            self._block_cost(spec, pairs, len(sides[0]) + len(pool or sides[1])),
        )

    def _block_cost(self, spec: Spec, pairs: float, recordings: int) -> Needs:
        if isinstance(spec, GramSpec):
            length, pairs = self.typical_frames / spec.step, pairs * (4 if spec.mirror else 1)
            work: float = sum(3 if name in (PRODUCT, WHOLE_FACE) else 1 for name in spec.channels)
            work *= 3 if spec.features in ("3d", "mesh") else 1
        else:
            length, work = spec.length, len(spec.channels) / 2
        seconds = pairs * length**2 * (work + 0.2 * len(spec.channels) * (len(spec.sigmas) - 1)) / CELLS_A_SECOND
        megabytes = 400 + 16e-6 * pairs * (len(spec.channels) + 1) * len(spec.sigmas) + 0.012 * recordings * length
        if self.study.device == "cuda":
            return Needs(15 + seconds / GPU_IN_CORES, 2000 + megabytes, 4, threads=4, gpus=1)
        return Needs(
            1 + seconds,
            megabytes,
            per_input_megabyte=0 if isinstance(spec, AlignedSpec) else 4,
            threads=min(1 + int(seconds / 60), 16),
        )
