"""What is settled or refused before any recording is opened."""

from itertools import cycle

import pytest
from running import sheet_rows, write_sheet, write_study

from paintrace import InputError
from paintrace.evaluation.intake import intake_of
from paintrace.simulate import simulate_cohort
from paintrace.study.loading import load_study


@pytest.fixture
def rows(tmp_path):
    return sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=2, frames=12))


def intake(folder, own, other, **keys):
    write_sheet(folder / "other.csv", other)
    test_dataset = {"path": "other.csv", "label": "pain", "scale": [0, 10]} | keys
    return intake_of(load_study([write_study(folder, own, test_dataset=test_dataset)]))


def test_a_link_does_not_hide_a_recording_that_is_in_both(tmp_path, rows):
    (tmp_path / "link.npy").symlink_to(rows[0]["path"])
    with pytest.raises(InputError, match=r"link\.npy is in both"):
        intake(tmp_path, rows[:-2], [rows[-1] | {"path": "link.npy"}])


def test_an_excluded_recording_does_not_take_the_name_of_a_scored_one(tmp_path, rows):
    name = rows[0]["sequence"]
    members = intake(tmp_path, rows[:-2], [rows[-2], rows[-1] | {"sequence": name}], exclude=[name]).roster.members
    assert [member.sequence for member in members if member.excluded] == [f"external/{name}"]


def test_a_respelt_subject_is_in_both(tmp_path, rows):
    with pytest.raises(InputError, match=r"'S-1': differs only in case, .* from 's01'"):
        intake(tmp_path, rows[:-2], [rows[-1] | {"subject": "S-1"}])


def settled(folder, rows, cells, **keys):
    """The covariate as methods get it."""
    lines = [row | {"Age": cell} for row, cell in zip(rows, cycle(cells))]
    roster = intake_of(load_study([write_study(folder, lines, {"covariates": "age"} | keys)])).roster
    return [member.columns["age"] for member in roster.members][: len(cells)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("41|NA|52,5|n/a|41.0", "41||52.5||41"),
        ("Yes|NA|no|TRUE|Yes", "Yes||no|Yes|Yes"),
        ("Porto|porto|Porto|NA|N/A|None", "Porto|Porto|Porto|NA||None"),
        ("X|Y|N", "X|Y|N"),
        ("18-25|26-35|65+", "18-25|26-35|65+"),
    ],
)
def test_covariates_get_one_spelling_and_keep_their_case(tmp_path, rows, cells, expected):
    assert settled(tmp_path, rows, cells.split("|")) == expected.split("|")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("41|52|unknown|63", "`age` is 'unknown', but the column holds numbers"),
        ("41|?|?|?|52", r"`age` is '\?'"),
        ("1|2|1|2|1|2|n.k.|refused|unknown", "`age` is 'n.k.'"),
        ("41|52|>89", "`age` is '>89'"),
        ("41 y|42 y|43 y|44 y|45 y|46 y|47 y", "`age` is '41 y'.* comes 10 times"),
        ("950|1,200", "could be 1.200 or 1200"),
        ("|NA", "`age` is empty for every recording"),
    ],
)
def test_a_column_of_numbers_never_becomes_categories(tmp_path, rows, cells, message):
    with pytest.raises(InputError, match=message):
        settled(tmp_path, rows, cells.split("|"))


def test_codes_can_be_declared_categories(tmp_path, rows):
    assert settled(tmp_path, rows, ["1", "2.0", "ICU", ""], categories="Age") == ["age 1", "age 2", "ICU", ""]


def test_constant_labels(tmp_path, rows):
    with pytest.raises(InputError, match="Every label pain is 3"):
        intake_of(load_study([write_study(tmp_path, [row | {"pain": 3} for row in rows])]))


def test_subject_calibration_needs_two_recordings_that_are_read(tmp_path, rows):
    rows[0]["pain"] = ""
    with pytest.raises(InputError, match=r"only one recording: s01\."):
        intake_of(load_study([write_study(tmp_path, rows, calibration="subject")]))
    rows[0]["reference"] = "yes"
    assert len(intake_of(load_study([write_study(tmp_path, rows, calibration="subject")])).subjects) == 5
