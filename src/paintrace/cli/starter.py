"""A first study and sheet for a folder of recordings."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from paintrace.cli.finder import Finder, without_suffix
from paintrace.cli.name_pattern import NamePattern
from paintrace.datasets.folders import natural_order
from paintrace.datasets.lee import take_at
from paintrace.errors import InputError, raise_problems, some_of
from paintrace.files.csv_files import as_text, csv_text
from paintrace.files.storage import write_text
from paintrace.methods.catalogue import BUILT_IN
from paintrace.study.settings import DEFAULT_METHODS

STUDY, SHEET, LABEL = "study.yaml", "samples.csv", "pain"
LEAST_SUBJECT_FOLDERS = 3  # two are more likely conditions, such as before and after
_NAMES_SHOWN = 3

_TEMPLATE = """\
# `paintrace check study.yaml` checks this study, and `paintrace run study.yaml` runs it.
# Paths are relative to this file. Only `dataset` is needed.
name: {name}  # outputs go to results/NAME/ in the working folder

dataset:
  path: {sheet}  # a line for each recording: subject, path and the label
  label: {label}  # the column to predict; a line where it is empty is left out
  scale: [0, 10]  # its least and greatest possible value
  # columns: {{subject: Record ID, path: file}}  # to use a sheet of your own, with its own headers
  # covariates: [age, sex]  # further columns, to show whether the face adds anything to them
  # exclude: [name]  # subjects or sequences to leave out
  reading:
    # fps: 30  # the rate that all recordings are brought to, and that files without times are taken to have
    # image_size: [1280, 720]  # for coordinates that were divided by it, as MediaPipe's are
    # column_order: interleaved  # for unnamed columns: interleaved (x, y, x, y) or blocks (all x, then all y)

# Any of {built_in}. The first is the main one, and the controls always run.
methods: [{methods}]

# loso leaves one subject out. 5-fold (or any K) is faster with many subjects.
protocols: [loso]

# What a face is measured from: none, subject (all of that person's recordings),
# or reference (those with `yes` in the sheet's `reference` column, such as a clip at rest).
calibration: none

# auto, 2d, 3d, mesh, blendshapes or action_units.
features: auto
"""

Line = dict[str, str]


class Started(NamedTuple):
    lines: list[Line]  # of the sheet
    from_pattern: list[str]  # the columns that it filled
    skipped: list[str]  # why, for each file that might have been a recording
    unfilled: list[str]  # why, for each recording whose name the pattern did not settle


def start_study(folder: Path, pattern: str | None = None) -> Started:
    """Write the study and the sheet into the folder, unless either is there or it holds no recording."""
    folder = folder.resolve()
    name_pattern = None if pattern is None else NamePattern(pattern)
    taken = [path for path in (folder / STUDY, folder / SHEET) if path.exists() or path.is_symlink()]
    raise_problems([f"{path} exists, and is never overwritten. Move it away to start again." for path in taken])
    finder = Finder()
    paths = _recordings(finder, folder)
    lines = [
        {"sequence": sequence, "subject": subject, "path": _path_cell(path)}
        for sequence, subject, path in zip(_sequences(paths), _subjects(paths), paths, strict=True)
    ]
    from_pattern = name_pattern.columns if name_pattern else []
    unfilled = _fill(lines, paths, name_pattern) if name_pattern else []
    sheet = csv_text(list(dict.fromkeys(["sequence", "subject", "path", *from_pattern, LABEL, "reference"])), lines)
    write_text(folder / SHEET, sheet if sheet.isascii() else "\ufeff" + sheet)  # or Excel would garble the accents
    name = re.sub(r"\W+", "_", folder.name).strip("_")[:60] or "study"
    methods = {"built_in": ", ".join(BUILT_IN), "methods": ", ".join(DEFAULT_METHODS)}
    write_text(folder / STUDY, _TEMPLATE.format(name=f'"{name}"', sheet=SHEET, label=LABEL, **methods))
    return Started(lines, from_pattern, finder.skipped, unfilled)


def _recordings(finder: Finder, folder: Path) -> list[Path]:
    """Their paths from the folder, in order."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the one that holds the recordings.")
    found = finder.recordings_in(folder)
    if not found:
        raise InputError(
            f"Found no recording in {folder}, and wrote nothing. Name a folder of videos, or of a tracker's files. "
            + finder.what_was_seen()
        )
    if found == [folder]:
        raise InputError(f"{folder} is itself one recording. Name the folder that holds them all.")
    if take_at(found[0]):
        raise InputError(
            f"{folder} has Lee et al.'s layout, which needs no sample sheet. Write a study with `kind: lee`, "
            "`path` and `scores` under `dataset:`."
        )
    return sorted((path.relative_to(folder) for path in found), key=lambda path: natural_order(path.as_posix()))


def _fill(lines: list[Line], paths: list[Path], pattern: NamePattern) -> list[str]:
    """Put what the names say into the lines. A cell in doubt stays empty, as a wrong subject would be a leak."""
    readings = [pattern.readings(path.as_posix()) for path in paths]
    if not any(readings):
        names = some_of([path.as_posix() for path in paths], _NAMES_SHOWN)
        raise InputError(f"`--pattern` fits none of the recordings, so nothing was written. They are named {names}.")
    unfilled = []
    for line, path, ways in zip(lines, paths, readings, strict=True):
        for column in pattern.columns:
            values = {cells[column] for cells in ways}
            line[column] = values.pop() if len(values) == 1 else ""
        if not ways:
            unfilled.append(f"{path} does not fit the pattern.")
        elif len(ways) > 1:
            one, other = (" | ".join(cells.values()) for cells in ways)
            unfilled.append(f"{path} could be cut as {one} or as {other}.")
    return unfilled


def _sequences(paths: list[Path]) -> list[str]:
    """The shortest names that tell all recordings apart."""
    for names in ([path.name for path in paths], [path.as_posix() for path in paths]):
        stems = list(map(without_suffix, names))
        if len(set(stems)) == len(paths):
            return stems
    return [path.as_posix() for path in paths]


def _subjects(paths: list[Path]) -> list[str]:
    """The first level of folders that differs, if it gathers recordings. A folder for each take names nobody."""
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    names = next((level for level in levels if len(set(level)) > 1), ())
    sizes = Counter(names).values()
    gathers = len(sizes) >= LEAST_SUBJECT_FOLDERS and sum(size > 1 for size in sizes) > len(sizes) / 2
    return list(names) if gathers else [""] * len(paths)


def _path_cell(path: Path) -> str:
    """`./` keeps a name such as `=1.csv` from being a formula, and one such as ` a.csv` from being stripped."""
    text = path.as_posix()
    return text if as_text(text) == text and not text.startswith((" ", "~")) else f"./{text}"
