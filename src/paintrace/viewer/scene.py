"""One recording as the page needs it. It is shown whole, so that an earlier trim can also be widened."""

import base64
from pathlib import Path
from typing import Any

import numpy as np

from paintrace.datasets.folders import marked_simulated, trim_files
from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, Layout
from paintrace.recordings.read import form_of
from paintrace.recordings.readers import read_recording
from paintrace.recordings.recording import Recording
from paintrace.recordings.sample import Sample

STEPS = 16_000  # that stand for 1 in the page's 16-bit numbers
# Of the standard points: the jaw, brows and nose, then the eyes and lips, which are closed.
_OPEN_LINES = (range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36))
_CLOSED_LINES = (range(36, 42), range(42, 48), range(48, 60), range(60, 68))


def scene_of(sample: Sample, **reading: Any) -> dict[str, Any]:
    trims = trim_files(sample.sources)
    sources = [source for source in sample.sources if source not in trims] or trims
    try:
        recording, timed = read_recording(*sources, start=0, **reading), True  # only times can place a start
    except InputError:
        reading["fps"] = sample.fps
        recording, timed = read_recording(*sources, **reading), False
    marks, problems = _marks(recording, sample, reading) if trims else ([0, len(recording) - 1], [])
    target = Path(trims[0] if trims else f"{sources[0]}.clip.json")
    notes = [*problems, *(f"{trim} trims it too. Delete that file, or only the overlap is kept." for trim in trims[1:])]
    if not timed:
        notes.append(
            f"The file holds no times. A study that uses its trim must set `fps` to {sample.fps:g}."
            if sample.fps
            else "The file holds no times. To trim it, give `paintrace view` its frame rate with --fps."
        )
    times, following = recording.times, np.append(recording.times[1:], np.inf)
    return {
        "name": sample.sequence,
        "form": form_of(recording) + ", simulated" * marked_simulated(sources),
        "notes": [*notes, *recording.notes],
        "fps": recording.fps,
        "starts": times.round(4).tolist(),
        "ends": np.minimum(times + 1 / recording.fps, following).round(4).tolist(),  # a trim's end is not included
        "stretches": recording.stretches.tolist(),
        "filled": np.flatnonzero(recording.filled).tolist(),
        "marks": marks,
        "trim": {"name": target.name, "folder": str(target.parent), "exists": bool(trims)},
        "canTrim": timed or sample.fps is not None,
        "steps": STEPS,
        **_points(recording),
        "blendshapes": _packed(recording.blendshape_values),
        "blendshapeNames": BLENDSHAPE_NAMES,
        "blendshapeRegions": _regions(BLENDSHAPES),
    }


def _marks(whole: Recording, sample: Sample, reading: dict[str, Any]) -> tuple[list[int], list[str]]:
    """The first and last frame that the present trim keeps. A faulty trim is noted, so that it can be replaced."""
    try:
        kept = read_recording(*sample.sources, **reading).times
    except InputError as error:
        return [0, len(whole) - 1], [f"The present trim cannot be used. {error}"]
    return [int(np.abs(whole.times - time).argmin()) for time in (kept[0], kept[-1])], []


def _points(recording: Recording) -> dict[str, Any]:
    """Each frame is centred, and all share the scale that fits them into the unit ball."""
    if recording.points is None:
        return {"points": "", "dimensions": 0, "regions": [], "lines": []}
    centred = recording.points - recording.points.mean(axis=1, keepdims=True)
    standard = recording.layout.standard
    lines = [[standard[number] for number in line if number in standard] for line in _OPEN_LINES + _CLOSED_LINES]
    return {
        "points": _packed(centred / np.linalg.norm(centred, axis=2).max()),
        "dimensions": centred.shape[2],
        "regions": _regions(recording.layout),
        "lines": [line + line[:1] * (i >= len(_OPEN_LINES)) for i, line in enumerate(lines)],
    }


def _regions(layout: Layout) -> list[str]:
    names = {index: name for name, members in layout.regions.items() for index in members}
    return [names.get(index, "other") for index in range(layout.size)]


def _packed(values: np.ndarray | None) -> str:
    if values is None:
        return ""
    return base64.b64encode(np.rint(values.clip(-2, 2) * STEPS).astype("<i2").tobytes()).decode()
