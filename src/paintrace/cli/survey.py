"""Read a study's recordings as the workflow would, and keep only what became of each."""

import signal
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from paintrace.errors import InputError, raise_problems
from paintrace.evaluation.cohort import Member, Roster
from paintrace.evaluation.intake import Intake, intake_of
from paintrace.evaluation.quality import QualityRow, quality_rows
from paintrace.evaluation.selection import copy_problems, own_copies, scored_members, selection_problems
from paintrace.evaluation.splits import require_enough_subjects
from paintrace.files.progress import progress
from paintrace.methods.lineup import lineup_of
from paintrace.pipeline.reading_jobs import checksums_of, demands_of, read_job
from paintrace.recordings.check import problems_of
from paintrace.recordings.forecast import outcome_without_tracking
from paintrace.recordings.outcome import Outcome, Outcomes
from paintrace.recordings.read import ReadJob
from paintrace.study.settings import Study
from paintrace.video.face_model import face_model_path

_SAMPLES_A_TASK = 4


class Survey(NamedTuple):
    study: Study
    roster: Roster
    quality: list[QualityRow]
    scored: list[Member]
    videos: list[Outcome]  # forecast, and still to be tracked


def survey(study: Study, cores: int) -> Survey:
    """Raises all the recordings' problems in one InputError."""
    intake = intake_of(study)
    roster = replace(intake.roster, checksums=checksums_of(study, intake))
    learners = [learner for method in lineup_of(study, roster) for learner in method.learners()]
    outcomes = _read_all(study, intake, cores)
    videos = list({each.sequence: each for group in outcomes.values() for each in group if each.forecast}.values())
    demands = demands_of(study, intake, learners, roster.checksums)
    copies = own_copies(roster, outcomes)
    raise_problems([*_tracker_problems(videos), *problems_of(outcomes, demands), *copy_problems(roster, copies)])
    raise_problems(list(selection_problems(roster, outcomes, copies)))
    scored = scored_members(roster, outcomes)
    for protocol in intake.protocols:
        require_enough_subjects(protocol.name, len({member.subject for member in scored if not member.external}))
    return Survey(study, roster, list(quality_rows(roster, outcomes)), scored, videos)


def _tracker_problems(videos: list[Outcome]) -> list[str]:
    try:
        if videos:
            face_model_path()
    except InputError as error:
        return [str(error)]
    return []


def _read_all(study: Study, intake: Intake, cores: int) -> Outcomes:
    jobs = [
        replace(read_job(study, subject, features), samples=[sample])
        for subject in intake.subjects
        for sample in subject.samples
        for features in study.features
    ]
    outcomes: Outcomes = {features: [] for features in study.features}
    # Ctrl-C ends the workers at once and without a traceback each.
    with ProcessPoolExecutor(cores, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)) as pool:
        read = progress(pool.map(_only_outcome, jobs, chunksize=_SAMPLES_A_TASK), "reading", len(jobs))
        for job, outcome in zip(jobs, read, strict=True):
            outcomes[job.features].append(outcome)
    return outcomes


def _only_outcome(job: ReadJob) -> Outcome:
    return outcome_without_tracking(job.samples[0], job)
