"""The fitting jobs: each learner once for each design, batched by cost."""

import math
from collections.abc import Sequence

from paintrace.evaluation.folds import design_of, identity
from paintrace.evaluation.intake import Intake
from paintrace.evaluation.runner import Design, FitJob
from paintrace.evaluation.splits import EXTERNAL, Protocol, held_out_sets, make_splits
from paintrace.methods.base import Learner, Method, encode_part
from paintrace.pipeline.data_jobs import DataJobs
from paintrace.pipeline.plan import Files, Needs

JOB_SECONDS = 45
MOST_PARTS = 30


def inputs_of(learners: Sequence[Learner], data: DataJobs) -> Files:
    """The label-free files that these learners read. They share their features and their kernel."""
    first, uses = learners[0], {learner.uses for learner in learners}
    files: Files = {}
    if spec := first.kernel():
        files["blocks"] = data.blocks(spec, first.pool_prototypes)
    if "trajectories" in uses:
        files["trajectories"] = list(data.trajectories(first.features).values())
    if "frames" in uses:
        files["recordings"] = list(data.recordings[first.features].values())
        files["frames"] = list(data.frames(first.features).values())
    return files


def add_fits(runs: Sequence[tuple[Method, Protocol]], intake: Intake, data: DataJobs, cohort: str) -> list[str]:
    batches: dict[tuple, dict[bytes, Learner]] = {}
    for method, protocol in runs:
        design = design_of(method, protocol)
        for learner in method.learners():
            family = learner.kernel() or ("controls" if method.is_control else method.name)
            batches.setdefault((design, learner.features, family), {})[identity(design, encode_part(learner))] = learner
    return [
        path
        for (design, _, _), learners in batches.items()
        for path in _add_batch(design, list(learners.values()), intake, data, cohort)
    ]


def _add_batch(design: Design, learners: list[Learner], intake: Intake, data: DataJobs, cohort: str) -> list[str]:
    scored = [
        m for m in intake.roster.members if m.label is not None and (design.protocol.name == EXTERNAL or not m.external)
    ]
    own, others = (list(dict.fromkeys(m.subject for m in scored if m.external == side)) for side in (False, True))
    sets = len(held_out_sets(make_splits(design.protocol, own, others, design.inner_folds)))
    recordings = sum(not design.extremes or member.label in intake.roster.scale for member in scored)
    seconds = sets * sum(learner.seconds(recordings) for learner in learners)
    parts = min(math.ceil(seconds / JOB_SECONDS), sets, MOST_PARTS)
    megabytes = max(learner.megabytes(recordings, data.typical_frames) for learner in learners)
    needs = Needs(1 + seconds / parts, 400 + megabytes + 1e-5 * recordings * sets / parts)
    inputs, encoded = inputs_of(learners, data) | {"cohort": cohort}, list(map(encode_part, learners))
    return [data.plan.add("fit", FitJob(design, encoded, part, parts), inputs, needs) for part in range(parts)]
