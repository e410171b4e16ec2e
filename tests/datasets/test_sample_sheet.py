import subprocess
import sys

import pytest

from paintrace.datasets import list_dataset, list_unlabelled
from paintrace.errors import InputError
from paintrace.recordings.sample import Sample
from paintrace.study.data import Dataset


@pytest.fixture
def sheet(write):
    def dataset(*lines, more="", **keys):
        for name in "abcd":
            write(f"faces/{name}.csv")
        path = write("samples.csv", "\n".join([f"sequence,subject,path,pain{more}", *lines]))
        return Dataset(**{"path": path, "label": "Pain", "scale": (0, 10)} | keys)

    return dataset


def test_every_column_reaches_the_listing(sheet, tmp_path):
    dataset = sheet(
        r"t1,007,faces\a.csv,2.5,faces/b.csv,1,4.5,25,no,Porto",
        "t0,007,./faces/../faces/c.csv,,,,,,Yes",
        more=",path_face,start,end,fps,reference,Site",
    )
    listing = list_dataset(dataset)
    a, b, c = (str(tmp_path / "faces" / f"{name}.csv") for name in "abc")
    assert listing.samples == [Sample("t0", "007", (c,)), Sample("t1", "007", (a, b), 1, 4.5, 25)]
    assert listing.labels == {"t1": 2.5}
    assert listing.references == ["t0"]
    assert listing.columns == {"site": {"t0": "", "t1": "Porto"}}
    assert (listing.scale, listing.label_files, listing.simulated) == ((0, 10), [dataset.path], False)


def test_order_is_natural_and_names_stay_text(sheet):
    lines = [
        "{x}/../y,s10,faces/a.csv,1",
        "t10,s2,faces/b.csv,1",
        "t9,s2,faces/c.csv,1",
        "²,NA,faces/d.csv,1",
    ]
    listing = list_dataset(sheet(*lines))
    assert [sample.sequence for sample in listing.samples] == ["²", "t9", "t10", "{x}/../y"]
    assert list_dataset(sheet(*reversed(lines))) == listing


def test_all_problems_come_at_once(sheet, refusal):
    dataset = sheet(
        "t1,s1,faces/gone.csv,1",
        "t2,s1,faces/a.csv,11",
        "t2,S 1,faces/b.csv,0",
        "t4,s2,faces/a.csv,high",
        r"t5,,C:\faces\c.csv,1",
        f"t6,s3,{'x' * 300},1",
        exclude=["t44"],
        scores="scores.csv",
    )
    message = refusal(dataset)
    for expected in (
        "11 problems",
        "gone.csv does not exist",
        "line 3: the label Pain of 't2' is 11, outside the scale 0 to 10",
        "line 4: the sequence name 't2' is repeated",
        "'S 1' differs only in case",
        "listed under subject 's2' and also under 's1'",
        "line 5: `pain` is 'high'",
        "line 6: `subject` is empty",
        "Windows drive",
        "too long",
        "'t44', which is no subject or sequence. Did you mean 't4'?",
        "`dataset.scores` applies to lee",
    ):
        assert expected in message


@pytest.mark.parametrize(
    ("cells", "message"),
    [("-1,,,", "`start` is -1"), ("3,2,,", "`end` is 2"), (",,0,", "`fps` is 0"), (",,,maybe", "yes or no")],
)
def test_bad_optional_cells(sheet, refusal, cells, message):
    assert message in refusal(sheet(f"t1,s1,faces/a.csv,1,{cells}", more=",start,end,fps,reference"))


@pytest.mark.parametrize("column", ["start (s)", "end_time", "frame rate"])
def test_a_nearly_right_column_is_not_ignored(sheet, refusal, column):
    assert f"`{column}` would be ignored" in refusal(sheet("t1,s1,faces/a.csv,1,2", more=f",{column}"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"label": None}, "`dataset.label` is missing"),
        ({"scale": None}, "`dataset.scale` is missing"),
        ({"scale": (5, 5)}, "`dataset.scale` is [5, 5]"),
        ({"exclude": ["s1"]}, "no recording to score"),
    ],
)
def test_bad_keys(sheet, refusal, keys, message):
    assert message in refusal(sheet("t1,s1,faces/a.csv,1", **keys))


def test_two_subjects_may_share_a_file_only_at_different_times(sheet, refusal, tmp_path):
    (tmp_path / "link.csv").symlink_to("faces/a.csv")
    lines = ["t1,s1,faces/a.csv,1,0,5", "t2,s1,faces/a.csv,1,1,2"]
    assert len(list_dataset(sheet(*lines, "t3,s2,link.csv,1,5,", more=",start,end")).samples) == 3
    assert "also under 's1'" in refusal(sheet(*lines, "t3,s2,link.csv,1,4,", more=",start,end"))


def test_excluded_rows_may_be_broken(sheet):
    dataset = sheet("t1,s1,faces/a.csv,1", "t2,s1,gone.csv,1", "t3,s2,faces/b.csv,99", exclude=["t2", "s2"])
    listing = list_dataset(dataset)
    assert listing.labels == {"t1": 1}
    assert [sample.sequence for sample in listing.excluded] == ["t2", "t3"]


def test_accents_in_a_path_match_either_unicode_form(sheet, write):
    path = write("Zoe\u0308.csv")
    (sample,) = list_dataset(sheet("t1,s1,Zo\u00eb.csv,1")).samples
    assert [source.replace("\u00eb", "e\u0308") for source in sample.sources] == [path]


def test_trim_files_follow_the_sources(sheet, write):
    beside, inside = write("faces/a.csv.clip.json"), write("take/clip.json")
    first, second = list_dataset(sheet("t1,s1,faces/a.csv,1", "t2,s1,take,1")).samples
    assert (first.sources[1:], second.sources[1:]) == ((beside,), (inside,))


def test_simulated_files_keep_their_mark_in_another_sheet(sheet, write, tmp_path):
    write("made/SIMULATED")
    (tmp_path / "link.csv").symlink_to(write("made/deep/a.csv"))
    assert list_dataset(sheet("t1,s1,made/deep/a.csv,1")).simulated
    assert list_dataset(sheet("t1,s1,link.csv,1")).simulated
    assert list_dataset(sheet("t1,s1,faces/a.csv,1", simulated=True)).simulated
    assert not list_dataset(sheet("t1,s1,faces/a.csv,1")).simulated


def test_unlabelled_sheet_needs_only_paths(write):
    a, b = write("a.csv"), write("b.csv")
    samples, references = list_unlabelled(write("new.csv", "path,end,reference\nb.csv,,yes\na.csv,2,\n"))
    assert samples == [Sample("b.csv", "", (b,)), Sample("a.csv 0-2", "", (a,), end=2)]
    assert references == ["b.csv"]
    with pytest.raises(InputError, match=r"line 3: .*gone\.csv does not exist"):
        list_unlabelled(write("new.csv", "Path\na.csv\ngone.csv\n"))


def test_listing_imports_no_heavy_library():
    code = "import sys, paintrace.datasets; print({'numpy', 'pandas', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
