"""BioVid Heat Pain, Part A: its samples.csv, and its videos or landmarks that the user extracted."""

import re
from pathlib import Path

from paintrace.datasets.drafts import DraftListing, DraftSample
from paintrace.datasets.folders import root_folder, undoubled
from paintrace.datasets.own_headers import read_dataset_sheet
from paintrace.datasets.patterns import PathPattern
from paintrace.datasets.sheets import column_name
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import BIOVID_LABEL, Dataset

LOW_RESPONDERS = frozenset(
    """082315_w_60 082414_m_64 082909_m_47 083009_w_42 083013_w_47 083109_m_60 083114_w_55
    091914_m_46 092009_m_54 092014_m_56 092509_w_51 092714_m_64 100514_w_51 100914_m_39
    101114_w_37 101209_w_61 101809_m_59 101916_m_40 111313_m_64 120614_w_61""".split()  # noqa: SIM905
)
COLUMNS = ("subject_id", "subject_name", "class_id", "class_name", "sample_id", "sample_name")


def list_biovid(dataset: Dataset) -> DraftListing:
    label = column_name(dataset.label or BIOVID_LABEL)
    samples_file = _samples_file(dataset.path)
    sheet = read_dataset_sheet(samples_file, dataset, ["subject_name", "sample_name", label], ["reference"])
    known = ["subject", "sequence", *sheet.columns, *filter(None, sheet.headers.values())]
    pattern = PathPattern(dataset.landmarks or _videos_pattern(samples_file), known)
    scale = (0, 4) if label == BIOVID_LABEL else None
    listing = DraftListing([], label, scale, [str(sheet.path)], sheet.decimal_marks)
    if dataset.exclude_low_responders:
        listing.left_out = LOW_RESPONDERS
    own = [name for name in sheet.columns if name.replace(" ", "_") in (*COLUMNS, "reference")] + [label]
    for row in sheet.rows:
        subject = row.text("subject_name")
        draft = DraftSample(Sample(row.text("sample_name"), subject, ()), row.where, problems=row.problems)
        draft.take_rating(row, label)
        row.text("subject_name", required=True)
        row.text("sample_name", required=True)
        if person := re.fullmatch(r"\d+_([mw])_(\d+)", subject):
            draft.columns = {"sex": person[1], "age": person[2]}
        draft.columns |= row.others(own)
        draft.add_source(pattern, row.cells)
        listing.drafts.append(draft)
    return listing


def _videos_pattern(samples_file: Path) -> str:
    for part in samples_file.absolute().parents[:3]:  # samples.csv may lie in starting_point/starting_point
        if (part / "video").is_dir():
            return f"{undoubled(part / 'video')}/{{subject}}/{{sequence}}.mp4"
    raise InputError(
        f"`dataset.landmarks` is missing, and there is no `video` folder beside {samples_file.parent}. Unpack BioVid's "
        "videos there, or give a pattern like landmarks/{subject}/{sequence}.csv."
    )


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
