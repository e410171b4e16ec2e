"""What would flatter a result is refused alike by `check` and by a run."""

import re

import numpy as np
import pytest
from running import run_study, write_sheet, write_study

from paintrace import InputError
from paintrace.files.csv_files import read_csv


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def refused(paintrace, tmp_path):
    def check(study, message):
        assert re.search(message, paintrace("check", study, "-c", 1)[2])
        with pytest.raises(InputError, match=message):
            run_study(study, tmp_path / "results", until="cohort")

    return check


def as_table(data, row, name, fps=None):
    """The row's recording once more, in another format and with fewer digits. With `fps`, it has times."""
    values = np.load(data / row["path"]).reshape(-1, 136)
    header = [f"{axis}{point}" for point in range(68) for axis in "xy"]
    if fps:
        values, header = np.column_stack([np.arange(len(values)) / fps, values]), ["time", *header]
    np.savetxt(data / name, values, "%.4f", ",", header=",".join(header), comments="")
    return row | {"sequence": name, "path": name}


def test_a_copy_under_another_subject(refused, data, rows):
    copy = as_table(data, rows[0], "copy.csv") | {"subject": "new"}
    refused(write_study(data, [*rows, copy]), r"s01_01\.npy of subject 's01' is the same recording as .*copy\.csv")


def test_a_least_confidence_that_no_recording_has(refused, data, rows):
    refused(write_study(data, rows, {"reading": {"min_confidence": 0.5}}), "no recording has confidences")


def test_a_part_of_a_copy_in_the_test_set(refused, data, rows):
    write_sheet(data / "other.csv", [as_table(data, rows[0], "copy.csv") | {"subject": "new", "end": 0.8}])
    reading = {"reading": {"fps": 30}}
    other = {"path": "other.csv", "label": "pain", "scale": [0, 10]} | reading
    refused(write_study(data, rows, reading, test_dataset=other), r"shares its frames with .*copy\.csv")


@pytest.mark.parametrize(
    ("cells", "message"), [({"pain": 9.5}, "it has two labels"), ({"reference": "yes"}, "one is a reference")]
)
def test_a_copy_with_another_role(refused, data, rows, cells, message):
    refused(write_study(data, [*rows, as_table(data, rows[0], "copy.csv") | cells]), message)


def test_a_copy_is_no_second_recording_to_calibrate_by(refused, data, rows):
    study = write_study(data, [*rows[2:], as_table(data, rows[2], "copy.csv")], calibration="subject")
    refused(study, r"only one recording: s01\.")


def test_recordings_with_and_without_times_need_a_rate(paintrace, refused, data, rows):
    rows[0] = as_table(data, rows[0], "timed.csv", fps=25)
    refused(write_study(data, rows), "11 of the 12 recordings have no times.*`fps`")
    assert paintrace("check", write_study(data, rows, {"reading": {"fps": 25}}), "-c", 1)[0] == 0


def test_a_test_set_does_not_inherit_a_rate_but_is_brought_to_it(refused, data, rows, tmp_path):
    write_sheet(data / "other.csv", rows[-3:])
    own, other = {"reading": {"fps": 60}}, {"path": "other.csv", "label": "pain", "scale": [0, 10]}
    refused(write_study(data, rows[:-3], own, test_dataset=other), "3 of the 12 recordings have no times")
    study = write_study(data, rows[:-3], own, test_dataset=other | {"reading": {"fps": 30}})
    quality = read_csv(run_study(study, tmp_path / "results", until="quality") / "quality.csv")
    assert set(zip(quality.external, quality.fps, quality.frames, strict=True)) == {(False, 60, 30), (True, 60, 59)}


def test_what_is_harmless_is_counted(paintrace, data, rows, tmp_path):
    rows = [row | {"age": 30 + number} for number, row in enumerate(rows)]
    rows[1]["age"], rows[4]["pain"], rows[5]["pain"] = "NA", "", "NA"
    study = write_study(data, [*rows, as_table(data, rows[0], "z.csv")], {"covariates": "age"})
    out = paintrace("check", study, "-c", 1)[1]
    for text in ("2 left out (2 unrated)", "age (numbers, 1 missing)", "z.csv: It is the same recording as s01_01."):
        assert text in out
    quality = read_csv(run_study(study, tmp_path / "results", until="quality") / "quality.csv").set_index("sequence")
    assert quality.reason.dropna().to_dict() == {"s02_02": "unrated", "s02_03": "unrated"}
    assert quality.missing_covariates.dropna().to_dict() == {"s01_02": "age"}
    assert quality.copy_of.dropna().to_dict() == {"z.csv": "s01_01"}
