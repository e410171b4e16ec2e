"""Hand tracked videos to the reading stage."""

from pathlib import Path

from msgspec.structs import replace

from paintrace.recordings.read import ReadJob


def with_landmarks_under(results: str, job: ReadJob) -> ReadJob:
    """The plan names landmark files from the results folder. Raw files have absolute paths, which stay as they are."""
    folder = Path(results).absolute()
    samples = [replace(sample, sources=tuple(str(folder / path) for path in sample.sources)) for sample in job.samples]
    return replace(job, samples=samples)
