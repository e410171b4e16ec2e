"""Files that the trackers themselves wrote, against a plain parse of each."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading


def openface_points(path, axes):
    table = pd.read_csv(path, skipinitialspace=True)
    return np.stack([table[[f"{axis}_{n}" for n in range(68)]] for axis in axes], axis=-1)


def openpose_faces(path):
    people = json.loads(path.read_text())["people"]
    return np.reshape([person["face_keypoints_2d"] for person in people], (-1, 70, 3))


@pytest.mark.parametrize("name", ["all-columns-no-success.csv", "spaced-header.csv"])
@pytest.mark.parametrize(("features", "axes"), [("2d", "xy"), ("3d", "XYZ")])
def test_openface(shared_data, name, features, axes):
    path = shared_data / "formats" / "openface" / name
    assert_allclose(read_recording(path, features=features).points, openface_points(path, axes), rtol=1e-14)


def test_ravdess_keeps_every_frame(shared_data):
    for index, path in enumerate(sorted((shared_data / "ravdess" / "clips").iterdir())):
        recording = read_sample(Sample("a", "s", (str(path),)), "2d", Reading())
        assert recording.notes == ()
        if index % 32 == 0:
            assert_allclose(recording.points, openface_points(path, "xy"), rtol=1e-14)


def test_openpose_with_one_person(shared_data):
    folder = shared_data / "formats" / "openpose" / "one-person"
    faces = np.array([openpose_faces(path)[0] for path in sorted(folder.iterdir())])
    recording = read_recording(folder)
    assert_array_equal(recording.points, faces[..., :2])
    assert_array_equal(recording.confidences, faces[..., 2])


def test_openpose_does_not_follow_a_cut_to_other_people(shared_data):
    recording = read_recording(shared_data / "formats" / "openpose" / "several-people")
    assert 120 < len(recording) <= 130
    assert len(recording) + recording.frames_left_out == 180
    assert np.abs(np.diff(recording.points.mean(axis=1), axis=0)).max() < 10


def test_openpose_without_faces(shared_data):
    with pytest.raises(InputError, match="--face"):
        read_recording(shared_data / "formats" / "openpose" / "no-face")


def test_livelink(shared_data):
    path = shared_data / "formats" / "livelink" / "range-of-motion.csv"
    recording, table = read_recording(path), pd.read_csv(path)
    shapes = recording.blendshapes[~recording.filled]
    assert_allclose(shapes, table[[name[0].upper() + name[1:] for name in shapes]])
    assert recording.fps == pytest.approx(30, abs=0.01)
    assert recording.filled.sum() == 1
