"""Lee et al.'s iPhone recordings, raw or staged for export, with a sheet of scores."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from paintrace.datasets.entries import Entry, Found
from paintrace.datasets.folders import children, root_folder, subfolders, undoubled
from paintrace.datasets.sheets import Row, column_name, read_sheet
from paintrace.errors import InputError
from paintrace.sample import Sample
from paintrace.study.data import Dataset

KEY_COLUMNS = ("patient", "collection", "rating")
_TAKE = re.compile(r"(\d+)_(\d+)_(\d+)_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
_STAGED = re.compile(r"-(?:(face|pose)\.zip(?:\.gpg)?|(clip)\.json)")

Key = tuple[int, ...]  # patient, collection, rating
Takes = dict[str, dict[str, Path]]  # by A_B_C_date_time, then by face, pose or clip


def list_lee(dataset: Dataset) -> Found:
    label = column_name(dataset.label or "pain")
    if label in KEY_COLUMNS:
        raise InputError(
            f"`dataset.label` is `{label}`, which numbers the recordings and is not a pain score. "
            "Name the column of the scores sheet that holds the score."
        )
    recordings = _find_recordings(undoubled(root_folder(dataset.path, "lee")))
    if not dataset.scores:
        raise InputError(
            "`dataset.scores` is missing. The recordings hold no pain scores: give a sheet with the columns "
            f"patient, collection, rating and {label}."
        )
    found = Found([], label, (0, 10), [dataset.scores])
    scores: dict[Key, list[Row]] = defaultdict(list)
    for row in read_sheet(dataset.scores, [*KEY_COLUMNS, label]).rows:
        if key := _key(row):
            scores[key].append(row)
        else:
            found.problems += row.problems
    for key in sorted({*recordings, *scores}):
        takes, rows = recordings.get(key, {}), scores.get(key, [])
        # A line with neither a score nor a recording is an action that the patient declined.
        if takes or any(row.text(label) for row in rows):
            entry = _entry(key, takes, rows[0].where if rows else dataset.scores)
            _add_score(entry, rows, label)
            found.entries.append(entry)
    return found


def _key(row: Row) -> Key | None:
    numbers = [re.fullmatch(r"[pP]?(\d{1,18})(?:[.,]0+)?", row.text(column)) for column in KEY_COLUMNS]
    for column, number in zip(KEY_COLUMNS, numbers, strict=True):
        if not number:
            row.complain(f"`{column}` is {row.text(column)!r}. Write the whole number in the files' names.")
    return tuple(int(number[1]) for number in numbers if number) if all(numbers) else None


def _entry(key: Key, takes: Takes, where: str) -> Entry:
    patient, collection, rating = key
    parts = next(iter(takes.values()), {})
    sources = tuple(str(parts[part]) for part in ("face", "pose", "clip") if part in parts)
    name = f"{patient}_{collection}_{rating}"
    entry = Entry(Sample(name, f"p{patient}", sources), where)
    entry.columns = {"collection": str(collection), "action": str(rating)}
    described = f"patient {patient}, collection {collection}, rating {rating}"
    if len(takes) > 1:
        entry.complain(f"{described} was recorded more than once: {', '.join(takes)}. Move all but one away.")
    elif not parts.keys() - {"clip"}:
        entry.complain(f"no recording was found for {described}. Add its files, or `exclude` {name}.")
    return entry


def _add_score(entry: Entry, rows: list[Row], label: str) -> None:
    name = entry.sample.sequence
    if not rows:
        entry.complain(f"no line has the patient, collection and rating of {name}. Add one, or `exclude` it.")
        return
    row, *repeats = rows
    entry.reference = row.flag("reference")
    entry.label = row.number(label, required=not entry.reference)
    entry.columns |= row.others([*KEY_COLUMNS, label, "reference"])
    entry.problems += row.problems
    entry.problems += [
        f"{repeat.where}: the patient, collection and rating of {name} are repeated from {row.where}. Keep "
        "one line. `rating` numbers the recordings of a collection; it is not the score."
        for repeat in repeats
    ]


def _find_recordings(root: Path) -> dict[Key, Takes]:
    recordings: dict[Key, Takes] = defaultdict(dict)
    for take, part, path in _parts(root):
        key = tuple(int(number) for number in take.groups())
        recordings[key].setdefault(take[0], {}).setdefault(part, path)
    if not recordings:
        raise InputError(
            f"{root} holds no recordings. Set `dataset.path` to the folder that holds the patients' folders: "
            "p1/1/1/1_1_1_DATE_TIME.json in the raw layout, p1/1_1_1_DATE_TIME-face.zip in the stage layout."
        )
    return recordings


def _parts(root: Path) -> Iterator[tuple[re.Match[str], str, Path]]:
    """Every part of every take. Where one is there twice, the copy that is cheaper to open comes first."""
    for path in _raw_tree(root):
        if (take := _TAKE.match(path.name)) and path.name.endswith("clip.json"):
            yield take, "clip", path
        elif take and path.suffix == ".json":
            yield take, "face", path.parent
    for path in _raw_tree(undoubled(root / "pose")):
        if (take := _TAKE.fullmatch(path.name)) and path.is_dir():
            yield take, "pose", path
    for patient in [*subfolders(root), *subfolders(root / "stage")]:
        for path in children(patient):
            if (take := _TAKE.match(path.name)) and (staged := _STAGED.fullmatch(path.name, take.end())):
                yield take, staged[1] or staged[2], path


def _raw_tree(root: Path) -> list[Path]:
    return [
        path
        for patient in subfolders(root)
        if re.fullmatch(r"p\d+", patient.name)
        for collection in subfolders(patient)
        for rating in subfolders(collection)
        for path in children(rating)
    ]
