"""What `paintrace run` shows while jobs run: how far each stage is, and the time left."""

import shutil
import time
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import IO

from paintrace.pipeline.plan import Plan, job_key
from paintrace.pipeline.stages import STAGES

SECONDS_BETWEEN_LINES = 30  # in a file, where a line cannot be written over
_LEAST_SHARE_FOR_A_RATE = 0.05
_CLEAR_LINE = "\r\x1b[K"


class ProgressDisplay:
    """One line that is written over in a terminal, and a line for each finished stage."""

    def __init__(self, stream: IO[str], counts: Mapping[str, int], cores: int) -> None:
        """`counts` has the number of jobs of each rule."""
        self._stream, self._cores = stream, cores
        self._left = Counter({rule: counts[rule] for rule in STAGES if rule in counts})
        self._totals = _by_title(self._left)
        self._seconds: dict[str, dict[str, float]] = {}  # estimates for the jobs to come, by rule and key
        self._seconds_done = 0.0
        self._began = self._last_line = time.monotonic()

    def use_estimates(self, plan: Plan, started_mark: str) -> None:
        for stage, jobs in plan.jobs.items():
            self._seconds[stage] = {key: job.needs.seconds for key, job in jobs.items() if started_mark in job.after}

    def finish_job(self, rule: str, wildcards: Mapping[str, str]) -> None:
        if rule not in self._left:
            return
        self._left[rule] -= 1
        self._seconds_done += self._seconds.get(rule, {}).pop(job_key(rule, wildcards), 1.0)
        title = STAGES[rule].title
        if not _by_title(self._left)[title]:
            self.say(f"{title}: done after {_clock(time.monotonic() - self._began)}{self._time_left(', ')}")

    def say(self, text: str) -> None:
        self.clear()
        print(text, file=self._stream, flush=True)
        self._last_line = time.monotonic()

    def refresh(self) -> None:
        left = _by_title(self._left)
        stages = ", ".join(
            f"{title} {total - left[title]}/{total}" for title, total in self._totals.items() if left[title]
        )
        if not stages:
            return
        line = f"[{_clock(time.monotonic() - self._began)}{self._time_left(', ')}] {stages}"
        if self._stream.isatty():
            print(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1], end="", file=self._stream, flush=True)
        elif time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self.say(line)

    def clear(self) -> None:
        if self._stream.isatty():
            print(_CLEAR_LINE, end="", file=self._stream, flush=True)

    def _time_left(self, before: str) -> str:
        """The estimates, scaled by how those of the finished jobs turned out."""
        to_come = sum(
            count * fmean(self._seconds.get(rule, {}).values() or [1.0]) for rule, count in self._left.items()
        )
        if not to_come:
            return ""
        seconds = to_come / self._cores
        if self._seconds_done > _LEAST_SHARE_FOR_A_RATE * to_come:
            seconds = to_come * (time.monotonic() - self._began) / self._seconds_done
        return f"{before}about {_clock(seconds)} left"


def _by_title(counts: Mapping[str, int]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for rule, count in counts.items():
        totals[STAGES[rule].title] += count
    return totals


def _clock(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
