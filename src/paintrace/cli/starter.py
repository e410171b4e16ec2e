"""A first study and sheet for a folder of recordings."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from paintrace.datasets.folders import children, natural_order
from paintrace.datasets.lee import take_at
from paintrace.errors import InputError, raise_problems
from paintrace.files.csv_files import as_text, csv_text
from paintrace.files.storage import write_text
from paintrace.recordings.readers.choice import format_of
from paintrace.recordings.readers.formats import livelink
from paintrace.recordings.readers.source import TABLE_SUFFIXES

STUDY, SHEET, LABEL = "study.yaml", "samples.csv", "pain"
LEAST_SUBJECT_FOLDERS = 3  # two are more likely conditions, such as before and after
_WHOLE_RECORDING = re.compile(rf"({'|'.join(map(re.escape, (*TABLE_SUFFIXES, '.npy', '.zip')))})(\.gz)?(\.gpg)?$", re.I)
_FRAME_ENDINGS = (".json", ".pts", "_aam.txt")
_NEVER_RECORDINGS = ("results", "frame_log.csv")  # ours, and Live Link Face's
_LIVE_LINK_COPY = re.compile(r"_(raw|cal|neutral)(?=\.csv$)")

_TEMPLATE = """\
# `paintrace check study.yaml` checks this study, and `paintrace run study.yaml` runs it.
# Paths are relative to this file. Only `dataset` is needed.
name: {name}  # outputs go to results/NAME/ in the working folder

dataset:
  path: {sheet}  # a line for each recording: sequence, subject, path and the label
  label: {label}  # the column to predict
  scale: [0, 10]  # its least and greatest possible value
  # covariates: [age, sex]  # further columns, to show whether the face adds anything to them
  # exclude: [name]  # subjects or sequences to leave out
  reading:
    # fps: 30  # the rate that all recordings are brought to, and that files without times are taken to have
    # image_size: [1280, 720]  # for coordinates that were divided by it, as MediaPipe's are
    # column_order: interleaved  # for unnamed columns: interleaved (x, y, x, y) or blocks (all x, then all y)

# recommended, gram_gak, deepfacelift or misvm. The first is the main one, and the controls always run.
methods: [recommended, gram_gak]

# loso leaves one subject out. 5-fold (or any K) is faster with many subjects.
protocols: [loso]

# What a face is measured from: none, subject (all of that person's recordings),
# or reference (those with `yes` in the sheet's `reference` column, such as a clip at rest).
calibration: none

# auto, 2d, 3d, mesh or blendshapes.
features: auto
"""


class Started(NamedTuple):
    recordings: int
    subjects: list[str]  # taken from folders' names; empty if the column is left to fill
    skipped: list[str]  # why, for each file that might have been a recording


def start_study(folder: Path) -> Started:
    """Write the study and the sheet into the folder, unless either is there."""
    folder = folder.resolve()
    taken = [path for path in (folder / STUDY, folder / SHEET) if path.exists() or path.is_symlink()]
    raise_problems([f"{path} exists, and is never overwritten. Move it away to start again." for path in taken])
    finder = _Finder()
    found = finder.recordings_in(folder)
    if found == [folder]:
        raise InputError(f"{folder} is itself one recording. Name the folder that holds them all.")
    if found and take_at(found[0]):
        raise InputError(
            f"{folder} has Lee et al.'s layout, which needs no sample sheet. Write a study with `kind: lee`, "
            "`path` and `scores` under `dataset:`."
        )
    paths = sorted((path.relative_to(folder) for path in found), key=lambda path: natural_order(path.as_posix()))
    subjects = _subjects(paths)
    rows = [
        {"sequence": sequence, "subject": subject, "path": _path_cell(path)}
        for sequence, subject, path in zip(_sequences(paths), subjects, paths, strict=True)
    ]
    sheet = csv_text(("sequence", "subject", "path", LABEL, "reference"), rows)
    write_text(folder / SHEET, sheet if sheet.isascii() else "\ufeff" + sheet)  # or Excel would garble the accents
    name = re.sub(r"\W+", "_", folder.name).strip("_")[:60] or "study"
    write_text(folder / STUDY, _TEMPLATE.format(name=f'"{name}"', sheet=SHEET, label=LABEL))
    return Started(len(paths), list(dict.fromkeys(filter(None, subjects))), finder.skipped)


class _Finder:
    def __init__(self) -> None:
        self.skipped: list[str] = []
        self._seen: set[Path] = set()

    def recordings_in(self, folder: Path) -> list[Path]:
        if folder.resolve() in self._seen:  # a link back
            return []
        self._seen.add(folder.resolve())
        paths = [path for path in children(folder) if path.name not in _NEVER_RECORDINGS]
        found = [each for path in paths if path.is_dir() for each in self.recordings_in(path)]
        whole = [path for path in paths if not path.name.lower().endswith(_FRAME_ENDINGS)]
        if not found and len(whole) < len(paths) and format_of(str(folder)):
            return [folder]
        files = [path for path in whole if _WHOLE_RECORDING.search(path.name) and path.is_file()]
        return found + [path for path in files if self._is_recording(path)]

    def _is_recording(self, path: Path) -> bool:
        try:
            kind = format_of(str(path))
        except InputError as error:
            self.skipped.append(str(error))
            return False
        if kind is None:
            self.skipped.append(f"{path}: holds no landmarks in a known format.")
        elif kind is livelink.FORMAT and (better := _better_copy(path)):
            self.skipped.append(f"{path}: is the same take as {better.name}.")
            return False
        return kind is not None


def _better_copy(path: Path) -> Path | None:
    """Live Link Face saves a take up to three times. Not every take is calibrated, so raw values compare best."""
    copies = (path.with_name(_LIVE_LINK_COPY.sub(ending, path.name)) for ending in ("", "_raw", "_cal"))
    best = next((copy for copy in copies if copy.exists()), path)
    return None if best == path else best


def _sequences(paths: list[Path]) -> list[str]:
    """The shortest names that tell all recordings apart."""
    for names in ([path.name for path in paths], [path.as_posix() for path in paths]):
        if len(set(stems := [_WHOLE_RECORDING.sub("", name) for name in names])) == len(paths):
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
