"""The jobs that open raw files, and their check. None of them holds a label."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from paintrace.evaluation.intake import Intake, Subject
from paintrace.methods.base import Learner
from paintrace.pipeline.plan import Needs, digest
from paintrace.pipeline.planner import Planner, label_of
from paintrace.pipeline.raw_files import Fingerprint, RawFiles
from paintrace.pipeline.track_jobs import TrackJobs
from paintrace.recordings.check import Demands
from paintrace.recordings.read import ReadJob
from paintrace.recordings.sample import Sample
from paintrace.study.data import Features
from paintrace.study.settings import Study


class ReadSubject(NamedTuple):
    name: str
    sequences: list[str]
    recordings: dict[str, str]  # their file, by features


class Read(NamedTuple):
    subjects: dict[str, ReadSubject]  # by a digest of their raw files, in order of name
    checksums: dict[str, str]  # of the raw files, by sequence
    recordings: list[str]  # all of the subjects' files


def read_job(study: Study, subject: Subject, features: Features) -> ReadJob:
    return ReadJob(subject.samples, features, subject.reading, study.test_dataset is not None, subject.fps)


def demands_of(study: Study, intake: Intake, learners: Sequence[Learner], checksums: dict[str, str]) -> Demands:
    specs = [learner.kernel() for learner in learners]
    steps = {spec.step for spec in specs if spec is not None}
    return Demands(
        steps=sorted(steps | {1}, reverse=True),
        regions=study.regions,
        same_confidences=any(learner.uses == "frames" for learner in learners),
        sources={sample.sequence: sample.sources for sample in _samples(intake)},
        checksums=checksums,
    )


def checksums_of(study: Study, intake: Intake) -> dict[str, str]:
    """Of each sequence's raw files."""
    return _checksums(RawFiles(study.dataset.path).fingerprints(_samples(intake)))


def add_reading(planner: Planner, study: Study, intake: Intake, learners: Sequence[Learner]) -> Read:
    """Also adds the check, which all later jobs wait for."""
    raw_files = RawFiles(study.dataset.path)
    fingerprints = raw_files.fingerprints(_samples(intake))
    tracking = TrackJobs(planner, raw_files, study)
    subjects = dict(_add_subject(planner, study, subject, fingerprints, tracking) for subject in intake.subjects)
    tracking.save()
    recordings = [subject.recordings[features] for features in study.features for subject in subjects.values()]
    demands = demands_of(study, intake, learners, _checksums(fingerprints))
    check = planner.add("check", demands, {"recordings": recordings}, identity=replace(demands, sources={}))
    planner.checked = [check.output]
    return Read(subjects, demands.checksums, recordings)


def _add_subject(
    planner: Planner, study: Study, subject: Subject, fingerprints: Mapping[str, Fingerprint], tracking: TrackJobs
) -> tuple[str, ReadSubject]:
    name, sequences = subject.samples[0].subject, [sample.sequence for sample in subject.samples]
    contents = [fingerprints[sequence] for sequence in sequences]
    tracked = tracking.add(subject, contents)
    placeless = [replace(each, sources=tuple(Path(path).name for path in each.sources)) for each in tracked.samples]
    stage = "read_encrypted" if any(sample.encrypted for sample in subject.samples) else "read"
    needs = Needs(megabytes=500) if tracked.marks else _reading_needs(contents)
    recordings: dict[str, str] = {}
    for features in study.features:
        settings = replace(read_job(study, subject, features), samples=tracked.samples)
        identity = replace(settings, samples=placeless), contents
        job = planner.add(stage, settings, needs=needs, wildcards={"subject": label_of(name)}, identity=identity)
        job.after = tracked.marks
        recordings[features] = job.output
    return digest(placeless, subject.reading, contents), ReadSubject(name, sequences, recordings)


def _reading_needs(contents: list[Fingerprint]) -> Needs:
    files, size = sum(each.files for each in contents), sum(each.size for each in contents)
    largest = max(each.size for each in contents)
    return Needs(0.3 + 3e-5 * files + size / 2e8, 200 + min((size + 8 * largest) / 1e6, 6000))


def _samples(intake: Intake) -> list[Sample]:
    return [sample for subject in intake.subjects for sample in subject.samples]


def _checksums(fingerprints: Mapping[str, Fingerprint]) -> dict[str, str]:
    return {sequence: fingerprint.checksum for sequence, fingerprint in fingerprints.items()}
