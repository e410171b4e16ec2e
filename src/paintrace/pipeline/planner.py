"""A plan while it is being built."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import msgspec

from paintrace.pipeline.code import Code
from paintrace.pipeline.plan import Files, Job, Needs, Plan, as_list, digest, flat, job_key, log_path
from paintrace.pipeline.stages import STAGES
from paintrace.shipped import shipped

Lengths = Mapping[str, float]  # each recording's frames, by sequence
Estimate = Callable[[Lengths], Needs]
_LONGEST_LABEL = 24


def label_of(text: str) -> str:
    """The readable part of a name that ends in a digest. Plain enough for any shell, disk and cluster."""
    return re.sub(r"[^A-Za-z0-9]+", "-", text).strip("-")[:_LONGEST_LABEL] or "unnamed"


def smoothing_label(smoothing: float | None) -> str:
    return "none" if smoothing is None else f"{smoothing:.10g}"


def sampling_label(step: int) -> str:
    """As a study spells it: 1, 0.5, 0.33, 0.25, ..."""
    return f"{1 / step:.2g}"


class Planner:
    def __init__(self, plan: Plan, guessed_lengths: dict[str, float], environment: str = "") -> None:
        """`environment` describes the jobs' libraries, if they are not those of this Python."""
        self.plan, self.code = plan, Code()
        self.checked: list[str] = []  # once the check is planned, all further jobs wait for it
        self.guessed_lengths, self._environment = guessed_lengths, environment
        self._estimates: dict[str, Estimate] = {}  # by digest
        self._digests: dict[str, str] = {}  # by output
        self.code_digest = cache(self._code_digest)

    def add(
        self,
        stage: str,
        settings: Any = None,
        inputs: Files | None = None,
        needs: Needs | Estimate = Needs(),  # noqa: B008  # it is frozen
        *,
        wildcards: Mapping[str, str] | None = None,
        identity: Any = None,
        modules: Collection[str] = (),
        outputs: Files | None = None,
    ) -> Job:
        """Add a job.

        Parameters
        ----------
        settings
            What the stage's script gets. It must have a JSON form.
        needs
            Or a function that gives them from the recordings' lengths, which are only guessed until they are read.
        wildcards
            The stage's, but for `digest`.
        identity
            What counts in the digest instead of the settings, if they hold paths or do not tell all.
        modules
            Those that the job imports by name, unseen in its script's imports.
        outputs
            For a stage that has no patterns for them.
        """
        inputs, encoded = inputs or {}, msgspec.json.encode(settings)
        mark = digest(
            stage,
            msgspec.Raw(encoded) if identity is None else identity,
            {name: [self._digests[path] for path in as_list(paths)] for name, paths in inputs.items()},
            self.code_digest(stage, frozenset(modules)),
        )
        values = dict(wildcards or {})
        if not STAGES[stage].makes_results:
            values["digest"] = mark
        if outputs is None:
            patterns = STAGES[stage].outputs
            outputs = {name: pattern.format(study=self.plan.name, **values) for name, pattern in patterns.items()}
        if callable(needs):
            self._estimates[mark], needs = needs, needs(self.guessed_lengths)
        job = Job(
            stage=stage,
            digest=mark,
            wildcards=values,
            settings=encoded.decode(),
            inputs=inputs,
            outputs=outputs,
            log=log_path(stage, self.plan.name, values),
            needs=needs,
            after=list(self.checked),
        )
        self._digests |= dict.fromkeys(flat(outputs), mark)
        self.plan.jobs.setdefault(stage, {})[job_key(stage, values)] = job
        return job

    def needs_of(self, job: Job, lengths: Lengths) -> Needs:
        """Given the real lengths. The threads stay as planned, since a cluster job reads them from the saved plan."""
        if job.digest not in self._estimates:
            return job.needs
        real = self._estimates[job.digest]({**self.guessed_lengths, **lengths})
        return msgspec.structs.replace(real, threads=job.needs.threads)

    def _code_digest(self, stage: str, modules: frozenset[str]) -> str:
        files = [shipped(f"workflow/scripts/{stage}.py"), *filter(None, map(self.code.file_of, modules))]
        if libraries := STAGES[stage].libraries:
            return self.code.digest(files, libraries)
        return digest(self.code.digest(files), self._environment)
