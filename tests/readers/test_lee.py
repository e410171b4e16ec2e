"""Lee et al.'s raw and stage layouts."""

import shutil
import subprocess
import tempfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readers import written as w

from paintrace.errors import InputError, MissingFeatureError
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading

TIMES = np.arange(24) / 60
MESH = (w.moving_face(24, 1220, 3, fps=60) - [320, 240, 0]) / 1000
SHAPES = w.moving_blendshapes(24)
POSE = w.moving_face(24, 70, fps=60)


def read(features, *paths):
    return read_sample(Sample("a", "s", tuple(map(str, paths))), features, Reading(fps=60))


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    root = tmp_path_factory.mktemp("lee")
    w.write_openpose(root / "pose" / w.VIDEO, w.one_person(POSE), w.VIDEO + "_{:012}.json")
    return w.write_lee(root / "face", TIMES, MESH, SHAPES), root / "pose"


@pytest.fixture
def stage(raw, tmp_path):
    face = w.write_zip(tmp_path / f"{w.VIDEO}-face.zip", raw[0])
    return face, w.write_zip(tmp_path / f"{w.VIDEO}-pose.zip", raw[1] / w.VIDEO, f"{w.VIDEO}/")


@pytest.fixture
def encrypted(stage, monkeypatch):
    if not shutil.which("gpg"):
        pytest.skip("gpg is not installed")
    # A short path, since the agent's socket lies in it.
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        monkeypatch.setenv("GNUPGHOME", home)
        gpg = ["gpg", "--batch", "--quiet"]
        try:
            subprocess.run([*gpg, "--passphrase", "", "--quick-gen-key", "test", "future-default"], check=True)
            for path in stage:
                subprocess.run([*gpg, "--recipient", "test", "--compress-algo", "none", "-e", path], check=True)
                path.unlink()
            yield [path.with_suffix(".zip.gpg") for path in stage]
        finally:
            subprocess.run(["gpgconf", "--kill", "all"], check=False)


def test_chunk_10_follows_chunk_9_and_padding_is_ignored(raw):
    assert (raw[0] / f"{w.VIDEO}_face_10.json").exists()
    for sources in (raw, sorted(raw[0].iterdir())):
        for features in ("mesh", "3d"):
            recording = read(features, *sources)
            assert_array_equal(recording.points, MESH.astype(np.float32), strict=True)
            assert recording.blendshape_values is None
            assert recording.notes == ()


def test_blendshapes_alone(raw):
    recording = read("blendshapes", *raw)
    assert recording.points is None
    assert_allclose(recording.blendshape_values, SHAPES, atol=1e-7)


def test_auto_returns_points_and_blendshapes(raw):
    for sources, points in ((raw, POSE), (raw[:1], MESH)):
        recording = read_recording(*sources)
        assert_allclose(recording.points, points, atol=1e-7)
        assert_allclose(recording.blendshape_values, SHAPES, atol=1e-7)
    assert read("auto", *raw).blendshape_values is None


def test_openpose_frames_take_the_times_of_the_video(raw, tmp_path):
    times = np.r_[0:10, 12:26] / 60
    recording = read("2d", raw[1], w.write_lee(tmp_path / "rear", times))
    assert np.flatnonzero(recording.filled).tolist() == [10, 11]
    assert_array_equal(recording.points[~recording.filled], POSE)
    with pytest.raises(InputError, match="lists only 5 frames"):
        read("2d", raw[1], w.write_lee(tmp_path / "other", times[:5]))


@pytest.mark.parametrize("features", ["mesh", "3d", "blendshapes"])
def test_the_rear_camera_has_no_mesh(raw, tmp_path, features):
    with pytest.raises(MissingFeatureError, match=features):
        read(features, w.write_lee(tmp_path / "rear", TIMES), raw[1])


def test_a_face_that_is_found_late_is_timed_from_the_video(tmp_path):
    folder = w.write_lee(tmp_path / "face", TIMES, MESH, SHAPES, tracked=range(9, 22))
    assert read("mesh", folder).frames_left_out == 11
    recording = read("mesh", folder, w.write_clip(tmp_path, 0.1, 0.3))
    assert_allclose(recording.points, MESH[9:18], atol=1e-7)
    assert recording.frames_left_out == 3


@pytest.mark.parametrize("clock", [0, w.CLOCK])
def test_the_stage_layout_is_trimmed(stage, tmp_path, clock):
    sources = (w.write_clip(tmp_path, clock + 0.1, clock + 0.3), *stage)
    assert_array_equal(read("2d", *sources).points, POSE[6:18])
    assert_allclose(read("mesh", *sources).points, MESH[6:18], atol=1e-7)
    with pytest.raises(InputError, match=r"clip\.json.*outside the recording"):
        read("mesh", *stage, w.write_clip(tmp_path, clock + 0.1, clock + 5))


def test_a_damaged_chunk_is_named(tmp_path):
    folder = w.write_lee(tmp_path / "face", TIMES[:4], MESH[:4], SHAPES)
    (folder / f"{w.VIDEO}_face_2.json").write_text('{"data": [{"timest')
    with pytest.raises(InputError, match=r"_face_2\.json is damaged"):
        read("mesh", folder)


def test_encrypted_zips_leave_no_file_behind(encrypted, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert_array_equal(read("2d", *encrypted).points, POSE)
    assert_allclose(read("mesh", *encrypted).points, MESH, atol=1e-7)
    assert sorted(tmp_path.iterdir()) == encrypted


def test_only_the_needed_zip_is_decrypted(encrypted):
    face, pose = encrypted
    pose.write_bytes(b"not for our key")
    assert len(read("mesh", pose, face)) == 24
    with pytest.raises(InputError, match=r"pose\.zip\.gpg: could not be decrypted"):
        read("2d", pose, face)


def test_without_gpg(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.zip.gpg").write_bytes(b"secret")
    with pytest.raises(InputError, match="Install GnuPG"):
        read_recording(tmp_path / "a.zip.gpg")
