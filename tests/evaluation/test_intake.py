"""A study with a second data set."""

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
