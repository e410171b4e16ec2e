"""Files for users' own rules and notebooks. They have plain names, and are made only when asked for."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from paintrace.methods.gram.jobs import add_kernel_matrices
from paintrace.pipeline.plan import Files, Needs
from paintrace.pipeline.reading_jobs import ReadSubject
from paintrace.pipeline.study_jobs import StudyJobs


def add_named_files(jobs: StudyJobs, subjects: Mapping[str, ReadSubject]) -> None:
    trajectories = jobs.data.trajectories(jobs.study.features[0])
    for key, subject in subjects.items():
        inputs: Files = {"trajectories": trajectories[key]}
        wildcards = {"subject": file_name_of(subject.name)}
        jobs.planner.add("subject_trajectories", None, inputs, Needs(per_input_megabyte=2), wildcards=wildcards)
    add_kernel_matrices(jobs)


def file_name_of(subject: str) -> str:
    """The name itself, with what a file's name cannot hold written as in an address.

    >>> file_name_of("Zoë 7"), file_name_of("../a/b")
    ('Zoë 7', '%2E.%2Fa%2Fb')
    """
    return re.sub(r"^\.|[^\w .+-]", lambda found: quote(found[0], safe="").replace(".", "%2E"), subject)
