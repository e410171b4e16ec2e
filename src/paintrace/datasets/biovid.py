"""BioVid Heat Pain, Part A: its samples.csv, and landmarks that the user extracted."""

import re
from pathlib import Path

from paintrace.datasets.entries import Entry, Found
from paintrace.datasets.folders import check_pattern, root_folder, undoubled
from paintrace.datasets.sheets import column_name, read_sheet
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

LOW_RESPONDERS = frozenset(
    """082315_w_60 082414_m_64 082909_m_47 083009_w_42 083013_w_47 083109_m_60 083114_w_55
    091914_m_46 092009_m_54 092014_m_56 092509_w_51 092714_m_64 100514_w_51 100914_m_39
    101114_w_37 101209_w_61 101809_m_59 101916_m_40 111313_m_64 120614_w_61""".split()  # noqa: SIM905
)
COLUMNS = ("subject_id", "subject_name", "class_id", "class_name", "sample_id", "sample_name")


def list_biovid(dataset: Dataset) -> Found:
    label = column_name(dataset.label or "class_id")
    sheet = read_sheet(_samples_file(dataset.path), ["subject_name", "sample_name", label])
    found = Found([], label, (0, 4) if label == "class_id" else None, [str(sheet.path)])
    if dataset.exclude_low_responders:
        found.left_out = LOW_RESPONDERS
    if dataset.landmarks:
        found.problems = check_pattern(dataset.landmarks)
    else:
        found.problems = [
            "`dataset.landmarks` is missing. BioVid comes without landmarks: extract them from the videos, "
            "and give a pattern like landmarks/{subject}/{sequence}.csv."
        ]
    own = [name for name in sheet.columns if name.replace(" ", "_") in (*COLUMNS, "reference")] + [label]
    for row in sheet.rows:
        subject = row.text("subject_name", required=True)
        entry = Entry(
            Sample(row.text("sample_name", required=True), subject, ()),
            row.where,
            reference=row.flag("reference"),
            problems=row.problems,
        )
        entry.label = row.number(label, required=not entry.reference)
        if person := re.fullmatch(r"\d+_([mw])_(\d+)", subject):
            entry.columns = {"sex": person[1], "age": person[2]}
        entry.columns |= row.others(own)
        if dataset.landmarks and not found.problems:
            entry.add_landmarks(dataset.landmarks)
        found.entries.append(entry)
    return found


def _samples_file(path: str) -> Path:
    if Path(path).is_file():
        return Path(path)
    root = root_folder(path, "biovid")
    for part in (undoubled(root), undoubled(root / "PartA")):
        for folder in (undoubled(part / "starting_point"), part):
            if (folder / "samples.csv").is_file():
                return folder / "samples.csv"
    raise InputError(
        f"{root} has no starting_point/samples.csv. Set `dataset.path` to the PartA folder or to that file."
    )
