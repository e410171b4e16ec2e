"""The jobs between reading and fitting: trajectories, frames and kernel blocks. None of them holds a label."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import combinations_with_replacement

from paintrace.kernel.blocks import BlockJob
from paintrace.kernel.estimate import block_megabytes, block_seconds
from paintrace.pipeline.groups import group_subjects
from paintrace.pipeline.plan import Files, Needs
from paintrace.pipeline.planner import Lengths, Planner, label_of, sampling_label, smoothing_label
from paintrace.pipeline.reading_jobs import Read
from paintrace.study.settings import Study
from paintrace.trajectories.specs import GramSpec
from paintrace.trajectories.subject import TrajectoryJob

GPU_IN_CORES = 20  # a cautious guess
SECONDS_A_THREAD, MOST_THREADS = 60, 16


class DataJobs:
    """Adds each job to the plan when its file is first asked for. Subjects go by their keys in `read`."""

    def __init__(self, planner: Planner, study: Study, read: Read, earlier_groups: Iterable[list[str]]) -> None:
        self._planner, self._study, self._subjects = planner, study, read.subjects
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

    def _blocks(self, spec: GramSpec) -> list[str]:
        # In order of name: an order by key would follow the files' contents, and so would the rounding.
        groups = sorted(self._planner.plan.groups, key=lambda group: self._name(group[0]))
        pairs = combinations_with_replacement(groups, 2)
        return [self._block(spec, rows, [] if columns == rows else columns) for rows, columns in pairs]

    def _name(self, key: str) -> str:
        return self._subjects[key].name

    def _block(self, spec: GramSpec, rows: list[str], columns: list[str]) -> str:
        """Without `columns`, the rows meet themselves. A group is labelled by its first subject."""
        paths = self.trajectories(spec.features)
        setting = {"smoothing": smoothing_label(spec.smoothing), "sampling": sampling_label(spec.step)}
        first_row, first_column = self._name(rows[0]), self._name((columns or rows)[0])
        job = self._planner.add(
            "kernel",
            BlockJob(spec, self._study.device),
            {"rows": [paths[key] for key in rows], "columns": [paths[key] for key in columns]},
            partial(self._block_needs, spec, rows, columns),
            wildcards=setting | {"rows": label_of(first_row), "columns": label_of(first_column)},
        )
        return job.output

    def _block_needs(self, spec: GramSpec, rows: list[str], columns: list[str], lengths: Lengths) -> Needs:
        sides = [[lengths[name] for key in side for name in self._subjects[key].sequences] for side in (rows, columns)]
        seconds, megabytes = block_seconds(spec, *sides), 200 + block_megabytes(spec, *sides)
        if self._study.device == "cuda":
            return Needs(15 + seconds / GPU_IN_CORES, 2000 + megabytes, 4, threads=4, gpus=1)
        return Needs(1 + seconds, megabytes, threads=min(1 + int(seconds / SECONDS_A_THREAD), MOST_THREADS))
