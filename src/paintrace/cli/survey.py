"""Read a study's recordings as the workflow would, and keep only what became of each."""

import signal
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from msgspec.structs import replace

from paintrace.cohort import Member, Roll, quality_rows, scored_members
from paintrace.errors import raise_problems
from paintrace.evaluation.splits import require_enough_subjects
from paintrace.methods.catalogue import methods_of
from paintrace.planning.data_jobs import demands_of, read_job
from paintrace.planning.roster import Roster, roster_of
from paintrace.progress import progress
from paintrace.quality import Entries, problems_of
from paintrace.recordings import Entry, ReadJob, read_entry
from paintrace.study import Study

_SAMPLES_A_TASK = 4


class Survey(NamedTuple):
    study: Study
    roll: Roll
    quality: list[dict[str, Any]]  # the rows of quality.csv
    scored: list[Member]


def survey(study: Study, cores: int) -> Survey:
    """Raises all the recordings' problems in one InputError."""
    roster = roster_of(study)
    learners = [learner for method in methods_of(study, roster.roll) for learner in method.learners()]
    entries = _read_all(study, roster, cores)
    raise_problems(list(problems_of(entries, demands_of(study, learners))))
    quality = list(quality_rows(roster.roll, entries))
    scored = scored_members(roster.roll, entries)
    for protocol in roster.protocols:
        require_enough_subjects(protocol.name, len({member.subject for member in scored if not member.external}))
    return Survey(study, roster.roll, quality, scored)


def _read_all(study: Study, roster: Roster, cores: int) -> Entries:
    jobs = [
        replace(read_job(study, subject, features), samples=[sample])
        for subject in roster.subjects
        for sample in subject.samples
        for features in study.features
    ]
    entries: Entries = {features: [] for features in study.features}
    # Ctrl-C ends the workers at once and without a traceback each.
    with ProcessPoolExecutor(cores, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)) as pool:
        read = progress(pool.map(_entry, jobs, chunksize=_SAMPLES_A_TASK), "reading", len(jobs))
        for job, entry in zip(jobs, read, strict=True):
            entries[job.features].append(entry)
    return entries


def _entry(job: ReadJob) -> Entry:
    return read_entry(job.samples[0], job)[0]
