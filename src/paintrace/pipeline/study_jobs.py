"""A study's plan from its cohort on. Methods add their own stages through this."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean

from paintrace.evaluation.folds import design_of, identity
from paintrace.evaluation.intake import Intake
from paintrace.evaluation.runner import Design, FitJob
from paintrace.evaluation.splits import EXTERNAL, Protocol, held_out_sets, make_splits
from paintrace.methods.base import Learner, Method, encode_for_job
from paintrace.pipeline.data_jobs import DataJobs
from paintrace.pipeline.plan import Files, Needs
from paintrace.pipeline.planner import Lengths, Planner, label_of
from paintrace.study.settings import Study
from paintrace.trajectories.specs import GramSpec

JOB_SECONDS = 45
START_SECONDS = 1  # what a job costs before its first fit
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
    _sizes: dict[Design, tuple[int, int]] = field(default_factory=dict)

    def trajectories(self, features: str | None = None) -> list[str]:
        """Of every subject. Without `features`, the study's first."""
        return list(self.data.trajectories(features or self.study.features[0]).values())

    def inputs_of(self, learners: Sequence[Learner]) -> Files:
        """The label-free files that these learners read. They share their features."""
        features, uses = learners[0].features, {learner.uses for learner in learners}
        specs = dict.fromkeys(filter(None, (learner.kernel() for learner in learners)))
        files: Files = {"blocks": [path for spec in specs for path in self.data.blocks(spec)]}
        if "trajectories" in uses:
            files["trajectories"] = self.trajectories(features)
        if "frames" in uses:
            files["recordings"] = list(self.data.recordings(features).values())
            files["frames"] = list(self.data.frames(features).values())
        return files

    def add_fits(self, methods: Sequence[Method], protocols: Sequence[Protocol]) -> list[str]:
        """Each learner is fitted once for each design."""
        families: dict[tuple[Design, str, str], dict[bytes, Learner]] = {}
        for protocol, method in product(protocols, methods):
            design, label = design_of(method, protocol), "controls" if method.is_control else method.name
            for learner in method.learners():
                family = families.setdefault((design, label, learner.features), {})
                family[identity(design, encode_for_job(learner))] = learner
        return [
            path
            for (design, label, _), family in families.items()
            for batch in self._batches(design, family.values())
            for path in self._add_batch(design, batch, label)
        ]

    def _batches(self, design: Design, learners: Iterable[Learner]) -> list[list[Learner]]:
        """Those of one kernel share jobs, so that a new setting refits no other. So do all that are very quick."""
        by_kernel: dict[GramSpec | None, list[Learner]] = {}
        for learner in learners:
            by_kernel.setdefault(learner.kernel(), []).append(learner)
        slow = [batch for batch in by_kernel.values() if self._seconds(design, batch) >= START_SECONDS]
        quick = [learner for batch in by_kernel.values() if batch not in slow for learner in batch]
        return [*slow, quick] if quick else slow

    def _seconds(self, design: Design, learners: list[Learner]) -> float:
        recordings, sets = self._size_of(design)
        return sets * sum(learner.seconds(recordings) for learner in learners)

    def _add_batch(self, design: Design, learners: list[Learner], label: str) -> list[str]:
        (recordings, sets), seconds = self._size_of(design), self._seconds(design, learners)
        parts = max(min(math.ceil(seconds / JOB_SECONDS), sets, MOST_PARTS), 1)

        def needs(lengths: Lengths) -> Needs:
            megabytes = max(learner.megabytes(recordings, fmean(lengths.values())) for learner in learners)
            return Needs(START_SECONDS + seconds / parts, 300 + megabytes + 1e-5 * recordings * sets / parts)

        inputs, encoded = self.inputs_of(learners) | {"cohort": self.cohort}, list(map(encode_for_job, learners))
        wildcards, modules = {"method": label_of(label)}, modules_of(learners)
        settings = [FitJob(design, encoded, part, parts) for part in range(parts)]
        return [
            self.planner.add("fit", each, inputs, needs, wildcards=wildcards, modules=modules).output
            for each in settings
        ]

    def _size_of(self, design: Design) -> tuple[int, int]:
        """How many recordings take part, and how many sets of subjects are held out in turn."""
        if design not in self._sizes:
            self._sizes[design] = self._count(design)
        return self._sizes[design]

    def _count(self, design: Design) -> tuple[int, int]:
        roster = self.intake.roster
        scored = [member for member in roster.members if member.label is not None]
        if design.protocol.name != EXTERNAL:
            scored = [member for member in scored if not member.external]
        own = list(dict.fromkeys(member.subject for member in scored if not member.external))
        external = list(dict.fromkeys(member.subject for member in scored if member.external))
        if design.extremes:
            scored = [member for member in scored if member.label in roster.scale]
        return len(scored), len(held_out_sets(make_splits(design.protocol, own, external, design.inner_folds)))
