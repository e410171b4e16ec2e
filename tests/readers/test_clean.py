"""Tracking failures never become movement, and every recording gets one frame rate."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading

POINTS = w.moving_face(20, 70)


def in_study(*paths, fps=None, **keys):
    return read_sample(Sample("a", "s", tuple(map(str, paths)), **keys), "auto", Reading(fps=fps))


def assert_mended(recording, expected, filled):
    assert_allclose(recording.points, expected, atol=5e-3)
    assert np.flatnonzero(recording.filled).tolist() == filled


@pytest.mark.parametrize(("column", "good", "bad"), [("success", 1, 0), ("confidence", 0.98, 0.69)])
def test_failed_frame_that_jumps_200_pixels(tmp_path, column, good, bad):
    failed = np.arange(20) == 7
    jumping = POINTS + 200 * failed[:, None, None]
    path = w.write_openface(tmp_path / "a.csv", jumping, **{column: np.where(failed, bad, good)})
    recording = read_recording(path)
    assert_mended(recording, POINTS[:, :68], [7])
    assert column in recording.notes[0]
    assert recording.frames_left_out == 0


def test_min_confidence_is_a_setting(tmp_path):
    path = w.write_openface(tmp_path / "a.csv", POINTS, confidence=0.5)
    with pytest.raises(InputError, match=r"no usable frame \(confidence under 0.7: 20\)"):
        read_recording(path)
    assert len(read_recording(path, min_confidence=0.5)) == 20


def test_long_gaps_and_failed_ends_are_left_out(tmp_path):
    success = np.ones(20, int)
    success[[0, 1, 4, 5, 6, 10, 11, 12, 13, 19]] = 0
    recording = read_recording(w.write_openface(tmp_path / "a.csv", POINTS, success=success), max_gap=0.1)
    kept = np.r_[2:10, 14:19]
    assert_mended(recording, POINTS[kept, :68], [2, 3, 4])
    assert_allclose(recording.times, kept / 30, atol=1e-3)
    assert recording.stretches.tolist() == [0] * 8 + [1] * 5
    assert recording.frames_left_out == 7
    assert "Filled 3 frames" in recording.notes[1]
    assert "Left out 7 frames" in recording.notes[2]


def test_black_and_broken_aam_frames(tmp_path):
    points = POINTS[:, w.KEPT_BY_UNBC]
    folder = w.write_aam(tmp_path / "aam", points * (np.arange(20) >= 7)[:, None, None])
    (folder / "ll042t1aaaff010_aam.txt").write_text("")
    (folder / "ll042t1aaaff015_aam.txt").unlink()
    recording = read_recording(folder)
    assert_mended(recording, points[7:], [2, 7])
    assert recording.frames_left_out == 7


@pytest.mark.parametrize(
    "absent",
    [
        None,
        [],
        [[]],
        [np.zeros((70, 3))],
        [np.tile([-1, -1, 0], (70, 1))],
        [w.with_confidence(POINTS[5] + 200, 0.1)],
        [np.vstack([[-1, -1, 0], w.with_confidence(POINTS[5, 1:])])],
        [np.full((70, 3), np.nan)],
    ],
    ids=["no file", "nobody", "no face", "zeros", "minus ones", "unsure", "one missing point", "nan"],
)
def test_every_way_that_openpose_loses_a_face(tmp_path, absent):
    frames = list(w.one_person(POINTS))
    frames[5] = absent
    assert_mended(read_recording(w.write_openpose(tmp_path, frames)), POINTS, [5])


def test_confidence_above_one_is_kept(tmp_path):
    recording = read_recording(w.write_openpose(tmp_path, w.with_confidence(POINTS, 1.4)[:, None]))
    assert_mended(recording, POINTS, [])
    assert (recording.confidences == 1.4).all()


def test_cut_off_last_json_file(tmp_path):
    last = max(w.write_openpose(tmp_path, w.one_person(POINTS)).iterdir())
    last.write_bytes(last.read_bytes()[:900])
    recording = read_recording(tmp_path)
    assert_array_equal(recording.points, POINTS[:-1])
    assert recording.frames_left_out == 1
    assert "cut-off" in recording.notes[0]


def test_cut_off_last_row(tmp_path):
    path = w.write_openface(tmp_path / "a.csv", POINTS)
    path.write_bytes(path.read_bytes()[:-300])
    recording = read_recording(path)
    assert_mended(recording, POINTS[:-1, :68], [])
    assert "cut off" in recording.notes[0]


@pytest.mark.parametrize("cell", ["", "NA", "nan", "0", "-1", "inf"])
def test_rows_without_a_face_keep_their_place(tmp_path, cell):
    cells = POINTS.astype(object)
    cells[3] = cell
    assert_mended(read_recording(w.write_wide(tmp_path / "a.csv", cells)), POINTS, [3])


def test_frames_that_a_long_table_omits(tmp_path):
    path = w.write_long(tmp_path / "a.csv", POINTS, np.r_[0:4, 6:20])
    assert_mended(read_recording(path), POINTS, [4, 5])


def test_a_rate_near_the_study_rate_is_untouched(tmp_path):
    points = (w.face()[:, :2] + np.random.default_rng(0).normal(size=(100, 68, 2))).round(1)
    times = (np.arange(100) / 29.97).round(3)
    recording = in_study(w.write_openface(tmp_path / "a.csv", points, timestamp=times))
    assert_array_equal(recording.points, points)
    assert_array_equal(recording.times, times)
    assert recording.notes == ()


@pytest.mark.parametrize("rate", [12, 25, 31, 60, 90])
@pytest.mark.parametrize("timed", [True, False])
def test_other_rates_are_resampled(tmp_path, rate, timed):
    columns = {"time": np.arange(rate + 1) / rate} if timed else {}
    path = w.write_wide(tmp_path / "a.csv", w.moving_face(rate + 1, fps=rate), **columns)
    recording = in_study(path) if timed else read_sample(Sample("a", "s", (str(path),), fps=rate), "2d", Reading())
    assert_mended(recording, w.moving_face(31), [])
    assert recording.fps == 30
    assert recording.notes == (f"Resampled from {rate} to 30 frames a second.",)
    assert read_recording(path).fps == pytest.approx(rate if timed else 30)


def test_uneven_timestamps_become_even(tmp_path):
    times = (np.arange(31) + np.r_[0, np.random.default_rng(0).uniform(-0.3, 0.3, 29), 0]) / 30
    still, later = w.moving_face(2, fps=1)
    points = still + times[:, None, None] * (later - still)
    recording = in_study(w.write_openface(tmp_path / "a.csv", points, timestamp=times))
    assert_allclose(recording.points, w.moving_face(31), atol=1e-3)
    assert "uneven" in recording.notes[-1]


def test_start_and_end(tmp_path):
    path = w.write_openface(tmp_path / "a.csv", POINTS)
    for recording in (in_study(path, start=0.1, end=0.5), in_study(path, w.write_clip(tmp_path, 0.1, 0.5))):
        assert_mended(recording, POINTS[3:15, :68], [])
        assert recording.times[0] == 0.1
    assert len(read_recording(path, end=20 / 30)) == 20


@pytest.mark.parametrize(("start", "end"), [(-1, 0.5), (0, 0.8), (0.7, None), (0.4, 0.2), (np.nan, None)])
def test_a_trim_outside_the_recording_is_an_error(tmp_path, start, end):
    with pytest.raises(InputError, match=r"outside the recording, which lasts 0\.67 s"):
        in_study(w.write_openface(tmp_path / "a.csv", POINTS), start=start, end=end)


def test_trimming_a_source_without_times_needs_its_rate(tmp_path):
    sources = (w.write_pts(tmp_path / "pts", POINTS), w.write_clip(tmp_path, 0.2, 0.6))
    with pytest.raises(InputError, match="Set `fps`"):
        in_study(*sources)
    assert_array_equal(in_study(*sources, fps=25).points, POINTS[5:15])
