"""What `paintrace check` prints about a sound study."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import mean
from typing import Any

import numpy as np

from paintrace.cli.survey import Survey
from paintrace.pipeline.build import build_plan

MOST_BARS = 17  # UNBC's longest scale
BAR_WIDTH = 40
MOST_NOTES = 20


def summary_of(survey: Survey) -> Iterator[str]:
    study, used = survey.study, [row for row in survey.quality if row["status"] == "used"]
    yield f"The study {study.name} has no problems." + " Its data is simulated." * survey.roster.simulated
    yield ""
    yield from _counts(survey)
    for features in study.features:
        yield _frames([row for row in used if row["features"] == features])
    yield from _notes(survey.quality)
    yield ""
    yield from _histogram(survey)
    yield ""
    yield f"Methods:     {', '.join(study.methods)}, and the controls"
    costs = [job.needs for job in build_plan(study, frames=mean(row["frames"] for row in used)).all_jobs()]
    yield f"Time:        roughly {_duration(sum(cost.seconds for cost in costs))} on one core, in {len(costs):,} jobs"
    yield f"Memory:      roughly {max(cost.megabytes for cost in costs) / 1000:.1f} GB for the largest job"


def _counts(survey: Survey) -> Iterator[str]:
    each = Counter(member.subject for member in survey.scored).values()
    external = {member.subject for member in survey.scored if member.external}
    statuses = Counter({row["sequence"]: row["status"] for row in survey.quality}.values())
    yield f"Subjects:    {len(each):,}" + f", of whom {len(external):,} in the test set" * bool(external)
    yield (
        f"Recordings:  {statuses['used']:,} scored ({_span(min(each), max(each))} a subject), "
        f"{statuses['reference']:,} for reference, {statuses['left out']:,} left out"
    )


def _frames(rows: list[dict[str, Any]]) -> str:
    frames = [row["frames"] for row in rows]
    return (
        f"Frames:      {sum(frames):,} of {rows[0]['layout']} at {rows[0]['fps']:g} a second "
        f"({_span(min(frames), max(frames))} a recording), {sum(row['filled'] for row in rows):,} filled, "
        f"{sum(row['left_out'] for row in rows):,} left out"
    )


def _notes(quality: list[dict[str, Any]]) -> Iterator[str]:
    """One line for each recording that is left out or has gaps, the worst first."""
    worst = sorted(quality, key=lambda row: -math.inf if row["status"] == "left out" else -_lost(row))
    lines: dict[str, str] = {}
    for row in (row for row in worst if row["status"] == "left out" or _lost(row)):
        lines.setdefault(row["sequence"], "Left out. " * (row["status"] == "left out") + row["notes"])
    if lines:
        yield "\nFilled or left out:"
    yield from (f"  {sequence}: {text}" for sequence, text in list(lines.items())[:MOST_NOTES])
    if len(lines) > MOST_NOTES:
        yield f"  ... and {len(lines) - MOST_NOTES:,} more, which a run lists in quality.csv"


def _lost(row: dict[str, Any]) -> int:
    return row["filled"] + row["left_out"]


def _histogram(survey: Survey) -> Iterator[str]:
    labels, (least, greatest) = np.array([member.label for member in survey.scored], float), survey.roster.scale
    if greatest - least < MOST_BARS and not (np.append(labels, least) % 1).any():
        bars = {f"{value:g}": int((labels == value).sum()) for value in np.arange(least, math.floor(greatest) + 1)}
    else:
        counts, edges = np.histogram(labels, 10, (least, greatest))
        bars = {f"{edges[i]:g} to {edges[i + 1]:g}": int(count) for i, count in enumerate(counts)}
    yield f"Labels ({survey.roster.label_name}):"
    for name, count in bars.items():
        bar = "#" * math.ceil(BAR_WIDTH * count / max(bars.values()))
        yield f"  {name:>{max(map(len, bars))}} {count:>6,}  {bar}".rstrip()


def _span(least: int, greatest: int) -> str:
    return f"{least:,}" if least == greatest else f"{least:,} to {greatest:,}"


def _duration(seconds: float) -> str:
    return f"{math.ceil(seconds / 60)} min" if seconds < 7200 else f"{seconds / 3600:,.0f} h"
