"""A clinic's sheet, with its own headers, gaps and habits."""

import pytest

from paintrace.cli.inputs import samples_of
from paintrace.datasets import list_dataset
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset

OWN = {"subject": "Record ID", "path": "file"}


@pytest.fixture
def sheet(write):
    def dataset(*lines, **keys):
        for name in "abcd":
            write(f"{name}.csv")
        return Dataset(**{"path": write("ward.csv", "\n".join(lines)), "label": "NRS", "scale": (0, 10)} | keys)

    return dataset


def test_its_headers_are_mapped_to_ours(sheet, tmp_path):
    columns = OWN | {"End": "Stop (s)", "age": "Age at visit"}
    lines = ["record_id,Subject,File,NRS,Stop (s),Age at visit", "007,maths,a.csv,3,1.5,40", "007,art,b.csv,4,,41"]
    listing = list_dataset(sheet(*lines, columns=columns, covariates=["age"]))
    assert listing.samples == [
        Sample("a.csv 0-1.5", "007", (f"{tmp_path}/a.csv",), end=1.5),
        Sample("b.csv", "007", (f"{tmp_path}/b.csv",)),
    ]
    assert listing.columns == {"age": {"a.csv 0-1.5": "40", "b.csv": "41"}}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "It has `record id`, `file`, `nrs`, `start ms`. The header needs"),
        (OWN | {"strat": "file"}, "the key `strat`, which is none of"),
        (OWN | {"fps": "rate"}, "has no column `rate`"),
        (OWN | {"subject": None}, "that column is needed"),
        (OWN | {"start": "start ms"}, "`start` is in seconds, but the column `start ms` is not"),
    ],
)
def test_a_wrong_mapping(sheet, refusal, columns, message):
    assert message in refusal(sheet("Record ID,file,NRS,start ms", "1,a.csv,3,400", columns=columns))


@pytest.mark.parametrize("last", ["Total,,", "Total,,41", "Mean:,,3.5", "* at rest,,", "NRS was asked twice"])
def test_a_total_is_no_recording(sheet, last):
    listing = list_dataset(sheet("subject,path,NRS", "Sum,a.csv,3", "p2,b.csv,#NULL!", last))
    assert [[sample.subject for sample in each] for each in (listing.samples, listing.unrated)] == [["Sum"], ["p2"]]


def test_paths_are_built_from_any_columns(sheet, write, tmp_path):
    path = write("{faces}/P007/day 1.csv")
    pattern = f"{tmp_path}/{{faces}}/P{{Record ID:03}}/{{Visit}}.csv"
    dataset = sheet("Record ID,visit,NRS", "7,day 1,3", columns={"subject": "Record ID"}, landmarks=pattern)
    assert list_dataset(dataset).samples == [Sample("P007/day 1.csv", "7", (path,))]


@pytest.mark.parametrize(
    ("pattern", "message"), [("{day}.csv", "has {day}, but there is no such"), ("{visit}.csv", "`visit` is empty")]
)
def test_a_path_is_not_built_from_nothing(sheet, refusal, tmp_path, pattern, message):
    assert message in refusal(sheet("subject,visit,NRS", "7,,3", landmarks=f"{tmp_path}/{pattern}"))


def test_unrated_lines_are_left_out_unchecked(sheet):
    lines = ["p1,a.csv,3,NA", "p1,b.csv,NA,TRUE", "p1,a.csv,,.00", "p2,gone.csv,n/a,Unchecked", "p3,,#N/A,", ",,,0"]
    listing = list_dataset(sheet("subject,path,NRS,reference", *lines))
    assert (listing.labels, listing.references) == ({"a.csv": 3}, ["b.csv"])
    assert {sample.sequence for sample in listing.unrated} == {"a.csv (line 4)", "gone.csv", "(line 6)"}


@pytest.mark.parametrize(
    ("line", "message"), [("None,", "not a number"), (",maybe", "yes or no"), (",,4", "past the last named column")]
)
def test_a_doubtful_line_is_not_taken_for_unrated(sheet, refusal, line, message):
    assert message in refusal(sheet("subject,path,NRS,reference", "p1,a.csv,3,", f"p2,b.csv,{line}"))


def test_one_cause_is_one_message_with_a_count(sheet, refusal):
    message = refusal(sheet("subject,path,NRS", *(f"p{i},John Doe/{i} a.csv,{i}/10" for i in range(768))))
    assert message.startswith("2 problems") and len(message) < 1200
    assert message.count("This comes 768 times, also at line 3, line 4") == 2


@pytest.mark.parametrize(
    ("header", "cell", "own"),
    [
        *((header, "0.4", "start") for header in ("start time (s)", "clip_start", "StartTime", "From [s]", "trim in")),
        *((header, "1.2", "end") for header in ("stop", "Finish (sec)", "t_end", "to", "Movement ends", "last frame")),
        *((header, "25", "fps") for header in ("FPS (Hz)", "video_fps", "Frame-rate", "frames/s", "Sampling rate")),
        *((header, "1", "reference") for header in ("reference___1", "is_reference", "Ref?")),
        ("Begin", "0:04", "start"),
        ("Reference clip (choice=Yes)", "Checked", "reference"),
    ],
)
def test_a_column_that_looks_like_ours_is_asked_about(sheet, refusal, header, cell, own):
    lines = f"subject,path,NRS,{header}", f"p1,a.csv,3,{cell}"
    assert f"`columns: {{{own}: {header.lower()!r}}}`" in refusal(sheet(*lines))
    assert list_dataset(sheet(*lines, columns={own: None})).columns == {header.lower(): {"a.csv": cell}}


def test_a_duration_beside_a_start_is_asked_about(sheet, refusal):
    assert "`duration (s)` would be ignored" in refusal(sheet("subject,path,NRS,start,Duration (s)", "p,a.csv,3,1,2"))


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("start date", "2025-01-31"),
        ("Treatment start", "31/01/2025"),
        ("pain at start", "4"),
        ("weekend", "1"),
        ("gender", "1"),
        ("duration", "12"),
        ("heart rate", "70"),
        ("time to surgery", "3"),
        ("reference number", "88231"),
        ("stop", ""),
    ],
)
def test_other_columns_are_carried_along(sheet, header, cell):
    listing = list_dataset(sheet(f"subject,path,NRS,{header}", f"p1,a.csv,3,{cell}"))
    assert listing.columns == {header.lower(): {"a.csv": cell}}


def test_a_sheet_to_score_keeps_its_headers_too(write):
    recording, path = write("a.csv"), write("new.csv", "Record ID,file,stop\n007,a.csv,2")
    with pytest.raises(InputError, match="`--column end='stop'`"):
        samples_of([path], None, OWN)
    assert samples_of([path], None, OWN | {"end": "stop"})[0] == [Sample("a.csv 0-2", "007", (recording,), end=2)]
