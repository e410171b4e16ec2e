"""Bad and oversized input gives a message, never a traceback."""

import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import limits, read_recording

POINTS = w.moving_face(4, 70)


def test_missing_empty_and_mixed_sources(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read_recording(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="known format"):
        read_recording(tmp_path)
    for video in "ab":
        w.write_openpose(tmp_path, w.one_person(POINTS), video + "_{:012}_keypoints.json")
    with pytest.raises(InputError, match="several recordings"):
        read_recording(tmp_path)


@pytest.mark.parametrize("keys", [{"fsp": 30}, {"fps": 0}, {"features": "4d"}, {"start": "soon"}])
def test_bad_settings_are_named(tmp_path, keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        read_recording(w.write_wide(tmp_path / "a.csv", POINTS), **keys)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.array([POINTS[0], None], object), "not a plain NumPy array"),
        (POINTS[:, :39], "39 points per frame"),
        (POINTS[:0], "shape"),
        (POINTS * np.nan, "no usable frame"),
        (np.ones((4, 52)), "52 unnamed numbers"),
    ],
)
def test_bad_arrays(tmp_path, values, message):
    np.save(tmp_path / "a.npy", values)
    with pytest.raises(InputError, match=message):
        read_recording(tmp_path / "a.npy")


def test_randomly_damaged_files_are_read_or_refused(tmp_path):
    np.save(tmp_path / "a.npy", POINTS)
    pose = w.write_openpose(tmp_path / "pose", w.one_person(POINTS[:1]))
    paths = [
        tmp_path / "a.npy",
        w.write_openface(tmp_path / "openface.csv", POINTS),
        w.write_long(tmp_path / "long.csv", POINTS),
        w.write_livelink(tmp_path / "take.csv", w.moving_blendshapes(4)),
        w.write_zip(tmp_path / "pose.zip", pose),
    ]
    rng = np.random.default_rng(0)
    for path in paths:
        sound = path.read_bytes()
        for _ in range(60):
            start = rng.integers(len(sound))
            path.write_bytes(sound[:start] + bytes([rng.choice(list(b',"\n-e9\xff'))]) + sound[start + 3 :])
            try:
                recording = read_recording(path)
            except InputError as error:
                assert str(error).startswith(str(path))
            else:
                assert np.isfinite(recording.blendshape_values if "take" in path.name else recording.points).all()


def test_resampling_cannot_pass_the_frame_limit(tmp_path):
    path = w.write_wide(tmp_path / "a.csv", POINTS, time=np.arange(4) / 30)
    with pytest.raises(InputError, match="over the limit"):
        read_recording(path, fps=1e9)


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(5 * 2**30)
    (tmp_path / "bomb.csv.gz").write_bytes(gzip.compress(b"0" * 2**24) * 256)
    (tmp_path / "rows.csv").write_bytes(b"1,2\n" * (limits.MOST_ROWS + 1))
    np.save(tmp_path / "frames.npy", np.zeros((limits.MOST_FRAMES + 1, 66, 2), np.int8))
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("v_000000000000_keypoints.json", b"{}")
        archive.filelist[0].file_size = 3 * 2**30
    script = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
import paintrace
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        paintrace.read_recording(path)
    except paintrace.InputError as error:
        print(error)
"""
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    messages = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True, env=one_thread)
    assert ["the limit of" in message for message in messages.splitlines()] == [True] * 5
