"""The UNBC-McMaster Shoulder Pain Archive, in its own folder tree."""

from pathlib import Path

from paintrace.datasets.drafts import DraftListing, DraftSample
from paintrace.datasets.folders import children, root_folder, subfolders, undoubled
from paintrace.datasets.patterns import PathPattern
from paintrace.datasets.sheets import clean_name
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

LANDMARKS_FOLDER = "AAM_landmarks"
IMAGES_FOLDER = "Images"
LABELS_FOLDER = "Sequence_Labels"
RATING_MAXIMA = {"VAS": 10, "OPR": 5, "AFF": 16, "SEN": 16}


def list_unbc(dataset: Dataset) -> DraftListing:
    rating = (dataset.label or "VAS").strip().upper().replace("OPI", "OPR")
    if rating not in RATING_MAXIMA:
        raise InputError(f"`dataset.label` is {dataset.label!r}. For `unbc`, use VAS, OPR, AFF or SEN.")
    root, recordings = _root_and_recordings(dataset.path)
    ratings = {name: undoubled(undoubled(root / LABELS_FOLDER) / name) for name in RATING_MAXIMA}
    for needed in (recordings, ratings[rating]):
        if not needed.is_dir():
            raise InputError(
                f"{needed} is missing. Set `dataset.path` to the folder that holds {LABELS_FOLDER}, and "
                f"{LANDMARKS_FOLDER} or {IMAGES_FOLDER}, all unpacked."
            )
    listing = DraftListing([], rating, (0, RATING_MAXIMA[rating]), [])
    pattern = PathPattern(dataset.landmarks, ["subject", "sequence"]) if dataset.landmarks else None
    # Both trees are listed, so that a sequence that is missing from either is noticed.
    names = {(subject.name, path.name) for subject in subfolders(recordings) for path in subfolders(subject)}
    for subject in subfolders(ratings[rating]):
        names |= {(subject.name, path.stem) for path in children(subject) if path.suffix == ".txt"}
    for subject_name, sequence in sorted(names):
        folder = str(recordings / subject_name / sequence)
        files = {name: tree / subject_name / f"{sequence}.txt" for name, tree in ratings.items()}
        draft = DraftSample(
            Sample(clean_name(sequence), clean_name(subject_name), (folder,)), f"{subject_name}/{sequence}"
        )
        if sequence.endswith("aff"):
            draft.columns["affected"] = "no" if sequence.endswith("unaff") else "yes"
        _add_ratings(draft, files, rating)
        if pattern:
            draft.add_source(pattern, {})
        listing.drafts.append(draft)
        listing.label_files.append(str(files[rating]))
    listing.label_files = [file for file in listing.label_files if Path(file).is_file()]
    return listing


def _root_and_recordings(path: str) -> tuple[Path, Path]:
    """The archive's root, and its tree of landmarks, or that of images if it has no other or if the path names it."""
    root = undoubled(root_folder(path, "unbc"))
    if root.name == IMAGES_FOLDER:
        return next(folder for folder in root.absolute().parents if folder.name != IMAGES_FOLDER), root
    if not (root / LANDMARKS_FOLDER).is_dir() and (root / IMAGES_FOLDER).is_dir():
        return root, undoubled(root / IMAGES_FOLDER)
    return root, undoubled(root / LANDMARKS_FOLDER)


def _add_ratings(draft: DraftSample, files: dict[str, Path], label: str) -> None:
    for name, file in files.items():
        value = _whole_number(file)
        if name != label:
            if value is not None:
                draft.columns[name.lower()] = f"{value:g}"
        elif value is None:
            cause = "does not hold one whole number" if file.exists() else "does not exist"
            draft.complain(f"the label file {file} {cause}. Restore it, or `exclude` the sequence.", cause)
        else:
            draft.label = value


def _whole_number(file: Path) -> float | None:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            value = float(stream.read(1000))
    except (FileNotFoundError, ValueError):
        return None
    return value if value.is_integer() else None
