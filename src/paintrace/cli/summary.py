"""What `paintrace check` prints about a sound study."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from paintrace.cli.survey import Survey
from paintrace.evaluation.cohort import Member
from paintrace.evaluation.quality import EXCLUDED, LACKS_FEATURES, LEFT_OUT, REFERENCE, UNRATED, USED, QualityRow
from paintrace.methods.columns import are_amounts
from paintrace.pipeline.build import estimate_study

MOST_BARS = 17  # UNBC's longest scale
BAR_WIDTH = 40
MOST_NOTES = 10
_REASONS = {UNRATED: "unrated", EXCLUDED: "excluded", LACKS_FEATURES: "without the features"}


def summary_of(survey: Survey) -> Iterator[str]:
    study, used = survey.study, [row for row in survey.quality if row["status"] == USED]
    verdict = f"The study {study.name} has no problems."
    yield f"{verdict} Its data is simulated." if survey.roster.simulated else verdict
    yield ""
    yield from _counts(survey)
    for features in study.features:
        yield _frames([row for row in used if row["features"] == features])
    if survey.videos:
        minutes = sum(video.frames / video.fps for video in survey.videos) / 60
        yield (
            f"Videos:      {len(survey.videos):,}, of {minutes:,.1f} min in all. Only their headers were read: "
            "a run tracks them, and finds any without a face."
        )
    if survey.roster.covariates:
        yield f"Covariates:  {', '.join(_covariate(name, survey.scored) for name in survey.roster.covariates)}"
    yield from _notes(survey.quality)
    yield ""
    yield from _histogram(survey)
    yield ""
    yield f"Methods:     {', '.join(study.methods)}, and the controls"
    jobs = estimate_study(study, {row["sequence"]: row["frames"] for row in survey.quality if row.get("frames")})
    yield f"Time:        roughly {_duration(sum(job.seconds for job in jobs))} on one core, in {len(jobs):,} jobs"
    yield f"Memory:      roughly {max(job.megabytes for job in jobs) / 1000:.1f} GB for the largest job"


def _counts(survey: Survey) -> Iterator[str]:
    each = Counter(member.subject for member in survey.scored).values()
    external = {member.subject for member in survey.scored if member.external}
    lines = {row["sequence"]: row for row in survey.quality}.values()
    statuses = Counter(line["status"] for line in lines)
    reasons = Counter(line["reason"] for line in lines if line["status"] == LEFT_OUT)
    subjects = f"Subjects:    {len(each):,}"
    yield f"{subjects}, of whom {len(external):,} in the test set" if external else subjects
    recordings = (
        f"Recordings:  {statuses[USED]:,} scored ({_span(min(each), max(each))} a subject), "
        f"{statuses[REFERENCE]:,} for reference, {statuses[LEFT_OUT]:,} left out"
    )
    why = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in reasons.items())
    yield f"{recordings} ({why})" if why else recordings


def _frames(rows: list[QualityRow]) -> str:
    frames = [row["frames"] for row in rows]
    return (
        f"Frames:      {sum(frames):,} of {rows[0]['layout']} at {rows[0]['fps']:g} a second "
        f"({_span(min(frames), max(frames))} a recording), {sum(row['filled'] for row in rows):,} filled, "
        f"{sum(row['left_out'] for row in rows):,} left out"
    )


def _covariate(name: str, scored: list[Member]) -> str:
    cells = np.array([member.columns[name] for member in scored])
    kind = "numbers" if are_amounts(cells) else f"{len(set(cells) - {''}):,} categories"
    return f"{name} ({kind}, {np.count_nonzero(cells == ''):,} missing)"


def _notes(quality: list[QualityRow]) -> Iterator[str]:
    """One line for each recording that is a copy, has gaps or is left out."""
    copies = [row for row in quality if row.get("copy_of")]
    left_out = [row for row in quality if row["status"] == LEFT_OUT]
    gappy = sorted((row for row in quality if row["status"] != LEFT_OUT and _lost(row)), key=_lost, reverse=True)
    groups = {
        "Listed twice": {row["sequence"]: f"It is the same recording as {row['copy_of']}." for row in copies},
        "Left out": {row["sequence"]: row["notes"] for row in left_out},
        "With gaps, the worst first": {row["sequence"]: row["notes"] for row in gappy},
    }
    for heading, notes in groups.items():
        if notes:
            yield f"\n{heading}:"
        yield from (f"  {sequence}: {text}" for sequence, text in list(notes.items())[:MOST_NOTES])
        if len(notes) > MOST_NOTES:
            yield f"  ... and {len(notes) - MOST_NOTES:,} more, which a run lists in quality.csv"


def _lost(row: QualityRow) -> int:
    return row["filled"] + row["left_out"]


def _histogram(survey: Survey) -> Iterator[str]:
    labels, (least, greatest) = np.array([member.label for member in survey.scored], float), survey.roster.scale
    if greatest - least < MOST_BARS and all(value.is_integer() for value in (least, *labels)):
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
