"""Keep the terminal calm while Snakemake runs jobs: its output is set aside, and its events feed one display."""

import os
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from paintrace.cli.progress_display import ProgressDisplay
from paintrace.pipeline.adapter import Event, listen
from paintrace.pipeline.job import MESSAGE_START
from paintrace.pipeline.starting import load_start, started_mark

LOCKED = (
    "paintrace: Another run is using this folder, or one was killed and left it locked.\n"
    "If none is going (on a cluster, see `squeue --me` too), run the same command once with --unlock, then again."
)
_NOTHING_TO_DO = "Nothing to be done"
_AFTER_A_FAILED_JOB = ("Exiting because a job", "WorkflowError:\nAt least one job did not")


class CalmTerminal:
    """Commands that run no job, such as --unlock and --dag, print as Snakemake has them."""

    def __init__(self, cores: int) -> None:
        self.is_interrupted = False
        self._cores, self._exits = cores, ExitStack()
        self._is_running = False
        self._display = ProgressDisplay(sys.stderr, {}, cores)
        self._jobs: dict[int, Mapping[str, Any]] = {}
        self._said: set[str] = set()
        self._errors: list[str] = []  # Snakemake's own, which matter only if no job has said what is wrong
        self._has_explained = False
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        self._exits.callback(listen(self._hear))
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def explain_failure(self) -> None:
        """Once the terminal is back."""
        if any("LockException" in error for error in self._errors):
            print(LOCKED, file=sys.stderr)
        elif self._is_running and not self._has_explained:
            print(
                *dict.fromkeys(self._errors),
                "Add --full-log to see all that Snakemake says.",
                sep="\n",
                file=sys.stderr,
            )

    def _hear(self, event: Event) -> bool:
        with self._lock:
            if event.kind == "workflow_started":
                self._set_output_aside()
            elif self._is_running and not self.is_interrupted:
                self._follow(event)
        return self._is_running or not event.message.startswith("Assuming unrestricted shared filesystem")

    def _follow(self, event: Event) -> None:
        details = event.details
        if event.kind == "run_info":
            self._display = ProgressDisplay(self._stream, details["stats"], self._cores)
        elif event.kind == "job_info":
            self._jobs[details["jobid"]] = details
            if details["rule_name"] == "start":
                start = load_start(details["input"][0])
                self._display.use_estimates(start.plan, started_mark(start.token))
        elif event.kind == "job_finished" and (job := self._jobs.get(details["job_id"])):
            self._say_once(_message_in(job["log"]))
            self._display.finish_job(job["rule_name"], job["wildcards"])
        elif event.kind == "job_error":
            self._show_failure(details["rule_name"], details["log"])
        elif event.is_error and not event.message.startswith(_AFTER_A_FAILED_JOB):
            self._errors.append(event.message.strip())
        elif event.message.startswith(MESSAGE_START):
            self._say_once(event.message)
        elif event.message.startswith(_NOTHING_TO_DO):
            self._display.say(f"{_NOTHING_TO_DO}: the results are up to date.")

    def _show_failure(self, rule: str, logs: list[str]) -> None:
        message = _message_in(logs) or self._message_set_aside()
        if not message:
            story = _text_of(logs).strip() or "It left no message. It may have run out of memory or time."
            message = f"{MESSAGE_START}A job of the rule `{rule}` failed. Its log is {', '.join(logs)}\n{story}"
        self._has_explained = True
        self._say_once(message)

    def _message_set_aside(self) -> str:
        """On a full disk, a job cannot write its log."""
        lines = Path(self._aside.name).read_text(encoding="utf-8", errors="replace").splitlines()
        return next((line for line in reversed(lines) if line.startswith(f"{MESSAGE_START}[Errno")), "")

    def _say_once(self, message: str) -> None:
        if message and message not in self._said:
            self._said.add(message)
            self._display.say(message)

    def _set_output_aside(self) -> None:
        """By file descriptor, since jobs inherit those."""
        self._is_running = True
        self._aside = self._exits.enter_context(tempfile.NamedTemporaryFile("ab", prefix="paintrace-"))  # noqa: SIM115
        self._stream = self._exits.enter_context(os.fdopen(os.dup(2), "w", encoding="utf-8", errors="backslashreplace"))
        for stream, descriptor in ((sys.stdout, 1), (sys.stderr, 2)):
            stream.flush()
            original = os.dup(descriptor)
            os.dup2(self._aside.fileno(), descriptor)
            self._exits.callback(os.close, original)
            self._exits.callback(os.dup2, original, descriptor)
            self._exits.callback(stream.flush)
        self._display = ProgressDisplay(self._stream, {}, self._cores)
        self._exits.callback(lambda: self._display.clear())
        stop = threading.Event()
        clock = threading.Thread(target=self._refresh_until, args=(stop,), daemon=True)
        clock.start()
        self._exits.callback(clock.join)
        self._exits.callback(stop.set)

    def _refresh_until(self, stop: threading.Event) -> None:
        while not stop.wait(0.5):
            with self._lock:
                self._display.refresh()


def _text_of(logs: list[str]) -> str:
    with suppress(OSError, IndexError):
        return Path(logs[0]).read_text(encoding="utf-8", errors="replace")
    return ""


def _message_in(logs: list[str]) -> str:
    """What a job wrote for the user, without the libraries' versions that follow it."""
    text = _text_of(logs)
    return text.partition("\nUsed ")[0].strip() if text.startswith(MESSAGE_START) else ""
