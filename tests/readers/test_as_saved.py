"""Tables and arrays as NumPy, pandas and R save them give the same recording as a plain file."""

import csv

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading

POINTS = w.moving_face(50, fps=25).round(3)
NAMES = [f"{axis}{point}" for point in range(68) for axis in "xy"]
TABLE = pd.DataFrame(POINTS.reshape(50, -1), columns=NAMES).assign(time=np.arange(50) / 25)
SAVERS = {
    "savetxt": lambda path: np.savetxt(path, TABLE, header=" ".join(TABLE)),
    "savetxt with commas": lambda path: np.savetxt(path, TABLE, header=",".join(TABLE), delimiter=","),
    "to_string": lambda path: path.write_text(TABLE.to_string()),
    "write.table": lambda path: TABLE.rename(index=str).to_csv(
        path, sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False
    ),
}


@pytest.mark.parametrize("saver", SAVERS)
def test_headers_that_libraries_write(tmp_path, saver):
    SAVERS[saver](tmp_path / "a.txt")
    recording = read_recording(tmp_path / "a.txt")
    assert_allclose(recording.points, POINTS)
    assert recording.fps == 25


@pytest.mark.parametrize(("axis", "point"), [("{}_px", "{}"), ("landmark_{}", "{}"), ("{}", "face_{}")])
def test_other_names_in_a_long_table(tmp_path, axis, point):
    rows = [[frame, point.format(n), *xy] for frame in range(3) for n, xy in enumerate(POINTS[frame])]
    path = w.write_csv(tmp_path / "a.csv", ["frame", "landmark", *map(axis.format, "xy")], rows)
    assert_allclose(read_recording(path).points, POINTS[:3])


@pytest.mark.parametrize(("frames", "column"), [([0] * 136, "`point`"), (range(136), "`Frame No.`")])
def test_a_broken_long_table_is_told_by_its_column(tmp_path, frames, column):
    rows = [[frame, row % 68, *POINTS[0, row % 68]] for row, frame in enumerate(frames)]
    with pytest.raises(InputError, match=column):
        read_recording(w.write_csv(tmp_path / "a.csv", ["Frame No.", "point", "x", "y"], rows))


def test_the_place_of_the_head_does_not_make_a_table_long(tmp_path):
    path = w.write_csv(tmp_path / "a.csv", ["frame", "X", "Y", "AU04_r"], [[0, 1, 2, 0.5], [1, 1, 2, 1.5]])
    assert read_recording(path).action_units["AU04"].tolist() == [0.5, 1.5]


def test_unknown_columns_are_quoted(tmp_path):
    with pytest.raises(InputError, match="its columns are u0, v0"):
        read_recording(w.write_csv(tmp_path / "a.csv", ["u0", "v0"], [[1, 2]]))


@pytest.mark.parametrize("shift", [(-320, -240, 0), (2000, 0, 0)])
def test_a_stretched_mesh_needs_the_image_size_wherever_it_lies(tmp_path, shift):
    mesh = w.moving_face(3, 478, 3) + shift
    np.save(tmp_path / "a.npy", mesh / [640, 360, 640])
    with pytest.raises(InputError, match="Set `image_size`"):
        read_recording(tmp_path / "a.npy")
    assert_allclose(read_recording(tmp_path / "a.npy", image_size=(640, 360)).points, mesh, atol=1e-3)


def test_a_resampled_trim_fills_its_span(tmp_path):
    recording = read_recording(w.write_wide(tmp_path / "a.csv", POINTS, time=TABLE.time), start=0.4, end=1.2, fps=30)
    assert_allclose(recording.points, w.moving_face(36, fps=30)[12:], atol=1e-3)
    assert not recording.filled.any()


def test_a_rate_that_the_times_overrule_is_noted(tmp_path):
    path = str(w.write_wide(tmp_path / "a.csv", POINTS, time=TABLE.time))
    notes = [read_sample(Sample("a", "p", (path,), fps=fps), "2d", Reading(fps=25)).notes for fps in (25, 30)]
    assert notes == [(), ("`fps` changes nothing here: the source's own times give 25 a second.",)]
