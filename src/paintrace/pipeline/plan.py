"""A study's jobs. Files between the stages are named by a digest of all that they depend on.

So they cannot go stale, studies share them, and changing one thing reruns just what follows from it.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paintrace.pipeline.stages import STAGES, Call

PACKAGE = Path(__file__).parents[1]
Files = dict[str, str | list[str]]  # relative to the results folder


class Needs(Struct, frozen=True):
    """A rough guess, for batching and for a cluster's limits."""

    seconds: float = 1.0  # on one core
    megabytes: float = 400.0
    per_input_megabyte: float = 0.0  # further memory
    threads: int = 1
    gpus: int = 0


class Job(Struct):
    param: str
    inputs: Files
    outputs: Files
    needs: Needs


def flat(files: Files) -> list[str]:
    return [path for value in files.values() for path in ([value] if isinstance(value, str) else value)]


def digest(*values: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:20]


@cache
def source_digest(sources: str) -> str:
    paths = [PACKAGE / name for name in sources.split()]
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return digest([file.read_bytes() for file in files if file.is_file() and "__pycache__" not in file.parts])


class Plan(Struct):
    name: str
    jobs: dict[str, dict[str, Job]] = {}  # by stage and key
    groups: list[list[str]] = []  # of subjects, each named by a digest of their raw files
    targets: list[str] = []

    def add(
        self,
        stage: str,
        settings: Any,
        inputs: Files,
        needs: Needs | None = None,
        key: str = "",
        beyond: Any = None,
        outputs: Files | None = None,
    ) -> Any:
        """Add a job and give its outputs, or its only one. `beyond` is what else the result depends on.

        The input `checked` only makes a job wait, so it is no part of the digest.
        """
        patterns = STAGES[stage].outputs
        encoded = msgspec.json.encode(settings)
        contents = {name: paths for name, paths in inputs.items() if name != "checked"}
        mark = digest(stage, source_digest(STAGES[stage].sources), encoded, contents, beyond)
        key = key or (mark if any("{key}" in pattern for pattern in patterns.values()) else "")
        outputs = outputs or {name: pattern.format(name=self.name, key=key) for name, pattern in patterns.items()}
        param = msgspec.json.encode(Call(stage, mark, msgspec.Raw(encoded))).decode()
        self.jobs.setdefault(stage, {})[key] = Job(param, inputs, outputs, needs or Needs())
        return next(iter(outputs.values())) if len(outputs) == 1 else outputs

    def all_jobs(self) -> list[Job]:
        """In an order in which they can run."""
        return [job for stage in STAGES for job in self.jobs.get(stage, {}).values()]

    def files(self) -> set[str]:
        return {path for job in self.all_jobs() for path in flat(job.inputs) + flat(job.outputs)}
