"""Pack a study in Lee et al.'s layout into a stage folder, which another site can run as it is."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import yaml

from paintrace.datasets import Listing, list_dataset
from paintrace.datasets.folders import SIMULATED_MARKER, trim_files
from paintrace.datasets.lee import find_recordings, key_of, read_scores, sequence_of
from paintrace.datasets.sheets import write_sheet
from paintrace.datasets.staging import write_staged, zipped
from paintrace.errors import raise_problems
from paintrace.files.progress import progress
from paintrace.recordings.readers import gpg, limits
from paintrace.recordings.readers.source import Source
from paintrace.recordings.sample import Sample, is_trim_file
from paintrace.study.checks import is_outside_predictions
from paintrace.study.settings import Study

STAGE, SCORES = "stage", "scores.csv"
THREADS = 4  # each holds one zip in memory


def export_study(study: Study, folder: Path, recipient: str | None = None) -> int:
    """Write a new folder, whole or not at all, for its owner alone. Gives the number of recordings."""
    raise_problems(list(_obstacles(study, folder)))
    listing = list_dataset(study.dataset)
    raise_problems([problem for sample in listing.samples for problem in _several_trims(sample)])
    takes = {sequence_of(key): next(iter(each.items())) for key, each in find_recordings(study.dataset).items()}
    if recipient is not None:
        gpg.encrypt(b"", recipient)  # a wrong key shows before any work is done
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch,
        ThreadPoolExecutor(THREADS) as pool,
    ):
        partial = Path(scratch, folder.name)
        partial.mkdir(0o700)
        staged = pool.map(lambda each: _stage(partial / STAGE, each, *takes[each.sequence], recipient), listing.samples)
        list(progress(staged, "packing", len(listing.samples)))
        write_sheet(partial / SCORES, _scores(study, listing))
        (partial / "study.yaml").write_text(yaml.safe_dump(_settings(study), sort_keys=False), encoding="utf-8")
        if listing.simulated:
            (partial / SIMULATED_MARKER).write_text("This folder holds simulated data.\n", encoding="utf-8")
        partial.rename(folder)
    return len(listing.samples)


def _obstacles(study: Study, folder: Path) -> Iterator[str]:
    if study.dataset.kind != "lee":
        yield f"`dataset.kind` is {study.dataset.kind}, and only data in the `lee` layout can be exported."
    if study.test_dataset is not None:
        yield "A stage folder holds one data set. Export a study without `test_dataset`."
    if outside := list(filter(is_outside_predictions, study.methods)):
        yield f"`methods` names {', '.join(outside)}, which would not travel. Export a study without it."
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        yield f"{folder} is in use. Name a new folder, so that nothing is overwritten."
    if folder.resolve().is_relative_to(Path(study.dataset.path).resolve()):
        yield f"{folder} lies in the data set {study.dataset.path}. Name a folder outside it."


def _several_trims(sample: Sample) -> Iterator[str]:
    if len(trims := trim_files(sample.sources)) > 1:
        yield f"{sample.sequence} is trimmed by {' and '.join(trims)}, but a stage folder holds one trim. Keep one."


def _stage(stage: Path, sample: Sample, take: str, parts: dict[str, Path], recipient: str | None) -> None:
    for part in parts.keys() - {"clip"}:
        write_staged(stage, take, part, *_packed(parts[part], take, part, recipient))
    for trim in trim_files(sample.sources):
        write_staged(stage, take, "clip", Path(trim).read_bytes())


def _packed(path: Path, take: str, part: str, recipient: str | None) -> tuple[bytes, bool]:
    """The zip's content, and whether it is encrypted. What was encrypted never comes out plain."""
    with ExitStack() as cleanup:
        source = Source(str(path), cleanup)
        with source.blamed():
            if source.encrypted and recipient is None:
                return path.read_bytes(), True
            names = [name for name in source.files(".json") if _belongs(Path(name).name, take, part)]
            content = zipped((name, source.read(name)) for name in names)
            limits.check_bytes(len(content), limits.MOST_ZIP_BYTES, "its zip")
    return (content, False) if recipient is None else (gpg.encrypt(content, recipient), True)


def _belongs(name: str, take: str, part: str) -> bool:
    """Whatever else lies among the recordings, such as videos and notes, stays behind."""
    frame = part == "pose" and name.removesuffix(".json").removesuffix("_keypoints")[-1:].isdecimal()
    return frame or (name.startswith(take) and not is_trim_file(name))


def _scores(study: Study, listing: Listing) -> Iterator[list[Any]]:
    """The exported recordings' lines. Labels are written anew, as a decimal comma needs its sheet to be understood."""
    sheet = read_scores(study.dataset, listing.label_name)
    exported = {sample.sequence for sample in listing.samples}
    yield sheet.columns
    for row in sheet.rows:
        sequence = sequence_of(key_of(row) or ())
        if sequence in exported:
            cells = row.cells | {listing.label_name: listing.labels.get(sequence, "")}
            yield [cells.get(column, "") for column in sheet.columns]


def _settings(study: Study) -> dict[str, Any]:
    """Every setting, so that a later version's defaults change nothing, but no path or name of this site."""
    settings = msgspec.json.decode(msgspec.json.encode(study))
    settings["dataset"] |= {"path": STAGE, "scores": SCORES, "exclude": [], "columns": {}}
    return {key: value for key, value in settings.items() if key not in ("python_path", "test_dataset")}
