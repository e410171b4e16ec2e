"""Lee et al.'s iPhone recordings, raw or staged for export, with a sheet of scores."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from paintrace.datasets.drafts import DraftListing, DraftSample
from paintrace.datasets.folders import children, root_folder, subfolders, undoubled
from paintrace.datasets.own_headers import read_dataset_sheet
from paintrace.datasets.sheets import Row, Sheet, column_name, is_blank
from paintrace.errors import InputError, Problem
from paintrace.recordings.sample import Sample, is_trim_file
from paintrace.study.data import Dataset

KEY_COLUMNS = ("patient", "collection", "rating")
_TAKE = re.compile(r"(\d+)_(\d+)_(\d+)_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
_PATIENT = re.compile(r"p\d+")
_STAGED = re.compile(r"-(?:(face|pose)\.zip(?:\.gpg)?|(clip)\.json)")

Key = tuple[int, ...]  # patient, collection, rating
Takes = dict[str, dict[str, Path]]  # by A_B_C_date_time, then by face, pose or clip


def list_lee(dataset: Dataset) -> DraftListing:
    label = column_name(dataset.label or "pain")
    if label in KEY_COLUMNS:
        raise InputError(
            f"`dataset.label` is `{label}`, which numbers the recordings and is not a pain score. "
            "Name the column of the scores sheet that holds the score."
        )
    recordings = find_recordings(dataset)
    if not dataset.scores:
        raise InputError(
            "`dataset.scores` is missing. The recordings hold no pain scores: give a sheet with the columns "
            f"patient, collection, rating and {label}."
        )
    sheet = read_scores(dataset, label)
    listing = DraftListing([], label, (0, 10), [dataset.scores], sheet.decimal_marks)
    scores: dict[Key, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        if key := key_of(row):
            scores[key].append(row)
        else:
            listing.problems += row.problems
    for key in sorted({*recordings, *scores}):
        takes, rows = recordings.get(key, {}), scores.get(key, [])
        # A line with neither a score nor a recording is an action that the patient declined.
        if takes or not all(is_blank(row.text(label)) for row in rows):
            draft = _draft(key, takes, rows[0].where if rows else f"{dataset.scores}, {sequence_of(key)}")
            _add_score(draft, rows, label)
            listing.drafts.append(draft)
    return listing


def read_scores(dataset: Dataset, label: str) -> Sheet:
    return read_dataset_sheet(str(dataset.scores), dataset, [*KEY_COLUMNS, label], ["reference"])


def key_of(row: Row) -> Key | None:
    numbers = [re.fullmatch(r"[pP]?(\d{1,18})(?:[.,]0+)?", row.text(column)) for column in KEY_COLUMNS]
    for column, number in zip(KEY_COLUMNS, numbers, strict=True):
        if not number:
            row.complain(f"`{column}` is {row.text(column)!r}. Write the whole number in the files' names.")
    return tuple(int(number[1]) for number in numbers if number) if all(numbers) else None


def sequence_of(key: Key) -> str:
    return "_".join(map(str, key))


def _draft(key: Key, takes: Takes, where: str) -> DraftSample:
    patient, collection, rating = key
    parts = next(iter(takes.values()), {})
    sources = tuple(str(parts[part]) for part in ("face", "pose", "clip") if part in parts)
    name = sequence_of(key)
    draft = DraftSample(Sample(name, f"p{patient}", sources), where)
    draft.columns = {"collection": str(collection), "action": str(rating)}
    described = f"patient {patient}, collection {collection}, rating {rating}"
    if len(takes) > 1:
        draft.complain(f"{described} was recorded more than once: {', '.join(takes)}. Move all but one away.")
    elif not parts.keys() - {"clip"}:
        draft.complain(f"no recording was found for {described}. Add its files, or `exclude` {name}.")
    return draft


def _add_score(draft: DraftSample, rows: list[Row], label: str) -> None:
    name = draft.sample.sequence
    if not rows:
        draft.complain(f"no line has the patient, collection and rating of {name}. Add one, or `exclude` it.")
        return
    row, *repeats = rows
    draft.take_rating(row, label)
    if repeats:  # another line may hold the score
        draft.unrated = False
    draft.columns |= row.others([*KEY_COLUMNS, label, "reference"])
    draft.problems += row.problems
    draft.problems += [
        Problem(
            repeat.where,
            f"the patient, collection and rating of {name} are repeated from {row.where}. Keep one line. "
            "`rating` numbers the recordings of a collection; it is not the score.",
        )
        for repeat in repeats
    ]


def find_recordings(dataset: Dataset) -> dict[Key, Takes]:
    root = undoubled(root_folder(dataset.path, "lee"))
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


def take_at(path: Path) -> dict[str, Path]:
    """The parts of the take that this absolute path is one of; none if it lies in no such layout."""
    patient = next((folder for folder in path.parents[:4] if _PATIENT.fullmatch(folder.name)), None)
    if patient is None or not (_TAKE.match(path.name) or path.name.isdecimal()):
        return {}
    root = patient.parents[1] if patient.parent.name == "pose" else patient.parent
    parts = list(_parts(root, patient.name))
    own = {take[0]: part for take, part, other in parts if other == path}
    paths = {part: other for take, part, other in reversed(parts) if take[0] in own}  # so the first copy wins
    return paths | dict.fromkeys(own.values(), path)


def _parts(root: Path, only: str = "") -> Iterator[tuple[re.Match[str], str, Path]]:
    """Every part of every take, or of one patient's. Of two copies, the one that is cheaper to open comes first."""
    for path in _raw_tree(root, only):
        if (take := _TAKE.match(path.name)) and is_trim_file(path.name):
            yield take, "clip", path
        elif take and path.suffix == ".json":
            yield take, "face", path.parent
    for path in _raw_tree(undoubled(root / "pose"), only):
        if (take := _TAKE.fullmatch(path.name)) and path.is_dir():
            yield take, "pose", path
    for patient in [*_patients(root, only), *_patients(root / "stage", only)]:
        for path in children(patient):
            if (take := _TAKE.match(path.name)) and (staged := _STAGED.fullmatch(path.name, take.end())):
                yield take, staged[1] or staged[2], path


def _patients(root: Path, only: str) -> list[Path]:
    return [root / only] if only else subfolders(root)


def _raw_tree(root: Path, only: str) -> list[Path]:
    return [
        path
        for patient in _patients(root, only)
        if _PATIENT.fullmatch(patient.name)
        for collection in subfolders(patient)
        for rating in subfolders(collection)
        for path in children(rating)
    ]
