"""The UNBC-McMaster Shoulder Pain Archive, in its own folder tree."""

from pathlib import Path

from paintrace.datasets.entries import Entry, Found
from paintrace.datasets.folders import check_pattern, children, root_folder, subfolders, undoubled
from paintrace.datasets.sheets import clean_name
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

LANDMARKS_FOLDER = "AAM_landmarks"
LABELS_FOLDER = "Sequence_Labels"
RATING_MAXIMA = {"VAS": 10, "OPR": 5, "AFF": 16, "SEN": 16}


def list_unbc(dataset: Dataset) -> Found:
    rating = (dataset.label or "VAS").strip().upper().replace("OPI", "OPR")
    if rating not in RATING_MAXIMA:
        raise InputError(f"`dataset.label` is {dataset.label!r}. For `unbc`, use VAS, OPR, AFF or SEN.")
    root = undoubled(root_folder(dataset.path, "unbc"))
    landmarks = undoubled(root / LANDMARKS_FOLDER)
    ratings = {name: undoubled(undoubled(root / LABELS_FOLDER) / name) for name in RATING_MAXIMA}
    for needed in (landmarks, ratings[rating]):
        if not needed.is_dir():
            raise InputError(
                f"{needed} is missing. Set `dataset.path` to the folder that holds {LANDMARKS_FOLDER} and "
                f"{LABELS_FOLDER}, both unpacked."
            )
    found = Found([], rating, (0, RATING_MAXIMA[rating]), [])
    found.problems = check_pattern(dataset.landmarks) if dataset.landmarks else []
    # Both trees are listed, so that a sequence that is missing from either is noticed.
    names = {(subject.name, path.name) for subject in subfolders(landmarks) for path in subfolders(subject)}
    for subject in subfolders(ratings[rating]):
        names |= {(subject.name, path.stem) for path in children(subject) if path.suffix == ".txt"}
    for subject_name, sequence in sorted(names):
        folder = str(landmarks / subject_name / sequence)
        files = {name: tree / subject_name / f"{sequence}.txt" for name, tree in ratings.items()}
        entry = Entry(Sample(clean_name(sequence), clean_name(subject_name), (folder,)), f"{subject_name}/{sequence}")
        if sequence.endswith("aff"):
            entry.columns["affected"] = "no" if sequence.endswith("unaff") else "yes"
        _add_ratings(entry, files, rating)
        if dataset.landmarks and not found.problems:
            entry.add_landmarks(dataset.landmarks)
        found.entries.append(entry)
        found.label_files.append(str(files[rating]))
    found.label_files = [file for file in found.label_files if Path(file).is_file()]
    return found


def _add_ratings(entry: Entry, files: dict[str, Path], label: str) -> None:
    for name, file in files.items():
        value = _whole_number(file)
        if name != label:
            if value is not None:
                entry.columns[name.lower()] = f"{value:g}"
        elif value is None:
            cause = "does not hold one whole number" if file.exists() else "does not exist"
            entry.complain(f"the label file {file} {cause}. Restore it, or `exclude` the sequence.")
        else:
            entry.label = value


def _whole_number(file: Path) -> float | None:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            value = float(stream.read(1000))
    except (FileNotFoundError, ValueError):
        return None
    return value if value.is_integer() else None
