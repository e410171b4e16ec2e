"""A study's plan from its cohort on. Methods add their own stages through this."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from paintrace.evaluation.folds import design_of, identity
from paintrace.evaluation.intake import Intake
from paintrace.evaluation.runner import Design, FitJob
from paintrace.evaluation.splits import EXTERNAL, Protocol, held_out_sets, make_splits
from paintrace.methods.base import Learner, Method, encode_part
from paintrace.pipeline.data_jobs import DataJobs
from paintrace.pipeline.plan import Files, Needs
from paintrace.pipeline.planner import Lengths, Planner, label_of
from paintrace.study.settings import Study

JOB_SECONDS = 45
MOST_PARTS = 30


def modules_of(parts: Iterable[Learner | Method]) -> set[str]:
    """A job gets these by name, so its script's imports do not show their code."""
    return {type(part).__module__ for part in parts}


@dataclass(frozen=True)
class StudyJobs:
    planner: Planner
    study: Study
    intake: Intake
    data: DataJobs
    cohort: str
    results: Files = field(default_factory=dict)  # which the run makes, and the report may read

    def trajectories(self, features: str | None = None) -> list[str]:
        """Of every subject. Without `features`, the study's first."""
        return list(self.data.trajectories(features or self.study.features[0]).values())

    def inputs_of(self, learners: Sequence[Learner]) -> Files:
        """The label-free files that these learners read. They share their features and their kernel."""
        first, uses = learners[0], {learner.uses for learner in learners}
        files: Files = {}
        if spec := first.kernel():
            files["blocks"] = self.data.blocks(spec)
        if "trajectories" in uses:
            files["trajectories"] = self.trajectories(first.features)
        if "frames" in uses:
            files["recordings"] = list(self.data.recordings(first.features).values())
            files["frames"] = list(self.data.frames(first.features).values())
        return files

    def add_fits(self, methods: Sequence[Method], protocols: Sequence[Protocol]) -> list[str]:
        """Each learner is fitted once for each design. Those that read the same files share jobs."""
        batches: dict[tuple, dict[bytes, Learner]] = {}
        labels: dict[tuple, str] = {}
        for protocol in protocols:
            for method in methods:
                design, label = design_of(method, protocol), "controls" if method.is_control else method.name
                for learner in method.learners():
                    batch = design, learner.features, learner.kernel() or label
                    batches.setdefault(batch, {})[identity(design, encode_part(learner))] = learner
                    labels[batch] = label
        return [
            path
            for batch, learners in batches.items()
            for path in self._add_batch(batch[0], list(learners.values()), labels[batch])
        ]

    def _add_batch(self, design: Design, learners: list[Learner], label: str) -> list[str]:
        recordings, sets = self._size_of(design)
        seconds = sets * sum(learner.seconds(recordings) for learner in learners)
        parts = max(min(math.ceil(seconds / JOB_SECONDS), sets, MOST_PARTS), 1)

        def needs(lengths: Lengths) -> Needs:
            megabytes = max(learner.megabytes(recordings, fmean(lengths.values())) for learner in learners)
            return Needs(1 + seconds / parts, 300 + megabytes + 1e-5 * recordings * sets / parts)

        inputs, encoded = self.inputs_of(learners) | {"cohort": self.cohort}, list(map(encode_part, learners))
        wildcards, modules = {"method": label_of(label)}, modules_of(learners)
        settings = [FitJob(design, encoded, part, parts) for part in range(parts)]
        return [
            self.planner.add("fit", each, inputs, needs, wildcards=wildcards, modules=modules).output
            for each in settings
        ]

    def _size_of(self, design: Design) -> tuple[int, int]:
        """How many recordings take part, and how many sets of subjects are held out in turn."""
        roster = self.intake.roster
        scored = [member for member in roster.members if member.label is not None]
        if design.protocol.name != EXTERNAL:
            scored = [member for member in scored if not member.external]
        own = list(dict.fromkeys(member.subject for member in scored if not member.external))
        external = list(dict.fromkeys(member.subject for member in scored if member.external))
        if design.extremes:
            scored = [member for member in scored if member.label in roster.scale]
        return len(scored), len(held_out_sets(make_splits(design.protocol, own, external, design.inner_folds)))
