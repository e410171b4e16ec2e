"""One recording, written in every format, reads back the same."""

import gzip
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readers import written as w

from paintrace.errors import InputError, MissingFeatureError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading

POINTS = w.moving_face(12, 70)
SIZE = np.array([1388, 1038, 1388])


def npy(folder, values):
    np.save(folder / "a.npy", values)
    return folder / "a.npy"


def gzipped(path):
    path.with_suffix(".csv.gz").write_bytes(gzip.compress(path.read_bytes()))
    return path.with_suffix(".csv.gz")


def dlib(folder, points):
    names = [f"img{n}.png" for n in range(len(points))]
    return w.write_wide(folder / "a.csv", points[::-1], "part_{point}_{axis}", image_name=names[::-1])


WRITERS = {
    "openface": lambda d, p: w.write_openface(d / "a.csv", p),
    "openface with spaces": lambda d, p: w.write_openface(d / "a.csv", p, ", "),
    "openface gzipped": lambda d, p: gzipped(w.write_openface(d / "a.csv", p)),
    "openface of images": lambda d, p: w.write_openface(d / "a.csv", p, timestamp=0),
    "pts": lambda d, p: w.write_pts(d / "video" / "annot", p).parent,
    "wide": lambda d, p: w.write_wide(d / "a.csv", p),
    "wide from 1": lambda d, p: w.write_wide(d / "a.tsv", p, "Landmark{point}_{axis}", 1, "\t"),
    "wide in ms": lambda d, p: w.write_wide(d / "a.csv", p, timestamp_ms=np.arange(12) * 100 // 3),
    "dlib in reverse": dlib,
    "long": lambda d, p: w.write_long(d / "a.csv", p, range(11, -1, -1)),
    "npy": npy,
    "npy transposed": lambda d, p: npy(d, p.transpose(0, 2, 1)),
    "npy with centroid": lambda d, p: npy(d, np.concatenate([p, p.mean(axis=1, keepdims=True)], axis=1)),
    "npy with confidences": lambda d, p: npy(d, w.with_confidence(p)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_68_points(tmp_path, name):
    recording = read_recording(WRITERS[name](tmp_path, POINTS[:, :68]))
    assert recording.points.dtype == np.float64
    assert_allclose(recording.points, POINTS[:, :68], atol=1e-4)
    assert_allclose(recording.times, np.arange(12) / 30, atol=1e-3)
    assert not recording.filled.any()
    assert recording.blendshapes is None


@pytest.mark.parametrize("key", ["face_keypoints", "face_keypoints_2d"])
@pytest.mark.parametrize("name", ["v_{:012}_keypoints.json", "ll042t1aaaff{}_keypoints.json", "v_{:012}.json"])
def test_openpose_versions_and_names(tmp_path, name, key):
    recording = read_recording(w.write_openpose(tmp_path, w.one_person(POINTS), name, key))
    assert_array_equal(recording.points, POINTS)
    assert_array_equal(recording.confidences, np.full((12, 70), 0.8))


def test_features_pick_among_aam_and_openpose(tmp_path):
    aam = w.write_aam(tmp_path / "aam", POINTS[:, w.KEPT_BY_UNBC] + 7)
    sample = Sample("a", "s", (str(aam), str(w.write_openpose(tmp_path / "pose", w.one_person(POINTS)))))
    for features in ("auto", "2d"):
        points = read_sample(sample, features, Reading()).points
        assert_allclose(points, POINTS[:, w.KEPT_BY_UNBC] + 7, atol=1e-4)
    assert_array_equal(read_sample(sample, "openpose", Reading()).points, POINTS)
    reduced = read_sample(sample, "openpose66", Reading())
    assert_array_equal(reduced.points, POINTS[:, w.KEPT_BY_UNBC])
    assert reduced.confidences.shape == (12, 66)
    for features in ("3d", "mesh", "blendshapes"):
        with pytest.raises(MissingFeatureError, match=features):
            read_sample(sample, features, Reading())


def test_openface_3d_is_told_from_2d_by_case(tmp_path):
    solid = w.moving_face(12, 68, 3) - [320, 240, -600]
    path = w.write_openface(tmp_path / "a.csv", POINTS, points_3d=solid)
    assert_allclose(read_recording(path).points, POINTS[:, :68], atol=1e-4)
    assert_allclose(read_recording(path, features="3d").points, solid, atol=1e-4)


@pytest.mark.parametrize("signs", [(1, -1), (-1, 1), (1, 1, 1), (1, -1, -1), (1, -1, 1), (1, 1, -1), (-1, 1, 1)])
def test_every_source_gets_one_handedness(tmp_path, signs):
    points = w.moving_face(3, 68, len(signs))
    assert_array_equal(read_recording(npy(tmp_path, points * signs)).points, points)


@pytest.mark.parametrize("size", [468, 478])
@pytest.mark.parametrize("storage", ["normalised", "long with z normalised", "unnamed"])
def test_mediapipe_is_scaled_by_the_image(tmp_path, size, storage):
    mesh = w.moving_face(3, size, 3)
    if storage == "normalised":
        path = npy(tmp_path, mesh / SIZE)
    elif storage == "unnamed":
        path = w.write_csv(tmp_path / "a.csv", list(range(3 * size)), (mesh / SIZE).reshape(3, -1))
    else:
        path = w.write_long(tmp_path / "a.csv", mesh / [1, 1, SIZE[0]])
    with pytest.raises(InputError, match="image_size"):
        read_recording(path, column_order="interleaved")
    keys = {"image_size": SIZE[:2], "column_order": "interleaved"}
    for features in ("auto", "3d", "mesh"):
        points = read_recording(path, features=features, **keys).points
        assert points.dtype == np.float32
        assert_allclose(points, mesh, atol=1e-4)
    assert_allclose(read_recording(path, features="2d", **keys).points, mesh[..., :2])


@pytest.mark.parametrize("lowest", [0, -1])
def test_openpose_keypoint_scale(tmp_path, lowest):
    unit = (POINTS / (SIZE[:2] - 1)) * (1 - lowest) + lowest
    frames = list(w.one_person(unit))
    frames[4] = [np.tile([lowest, lowest, 0], (70, 1))]
    folder = w.write_openpose(tmp_path, frames)
    with pytest.raises(InputError, match="image_size"):
        read_recording(folder)
    assert_allclose(read_recording(folder, image_size=(1388, 1038)).points, POINTS)


@pytest.mark.parametrize("leading", [None, "{}", "frame{}.png"])
@pytest.mark.parametrize(("order", "other"), [("interleaved", "blocks"), ("blocks", "interleaved")])
def test_unnamed_columns_need_their_order(tmp_path, order, other, leading):
    points = POINTS[:, :68]
    rows = (points if order == "interleaved" else points.transpose(0, 2, 1)).reshape(12, -1).tolist()
    rows = [[leading.format(n), *row] for n, row in enumerate(rows)] if leading else rows
    path = w.write_csv(tmp_path / "a.csv", None, rows)
    assert_array_equal(read_recording(path, column_order=order).points, points)
    for keys in ({}, {"column_order": other}):
        with pytest.raises(InputError, match=f"column_order.*{order}"):
            read_recording(path, **keys)


@pytest.mark.parametrize("spell", [str, str.upper, str.lower, w.underscored])
@pytest.mark.parametrize("kind", ["livelink", "wide", "long"])
def test_blendshapes_keep_their_values(tmp_path, spell, kind):
    values, order = w.moving_blendshapes(4), np.random.default_rng(0).permutation(52)
    names, path = [spell(BLENDSHAPE_NAMES[i]) for i in order], tmp_path / "a.csv"
    if kind == "livelink":
        w.write_livelink(path, values[:, order], names)
    elif kind == "wide":
        w.write_csv(path, names, values[:, order])
    else:
        rows = [[n, name, row[i]] for n, row in enumerate(values) for name, i in zip(names, order, strict=True)]
        w.write_csv(path, ["frame", "category_name", "score"], rows)
    recording = read_recording(path)
    assert recording.points is None
    assert list(recording.blendshapes) == list(BLENDSHAPE_NAMES)
    assert_array_equal(recording.blendshapes, values)


def test_mediapipe_blendshapes_have_a_neutral_and_no_tongue(tmp_path):
    values = w.moving_blendshapes(4)
    rows = np.roll(values, 1, axis=1)
    values[:, BLENDSHAPE_NAMES.index("tongueOut")] = 0
    path = w.write_csv(tmp_path / "a.csv", ["_neutral", *BLENDSHAPE_NAMES[:-1]], rows)
    assert_array_equal(read_recording(path).blendshape_values, values)
    w.write_csv(path, BLENDSHAPE_NAMES[1:], rows[:, 1:])
    with pytest.raises(InputError, match="lacks the blendshape `browDownLeft`"):
        read_recording(path)


def test_livelink_timecodes_count_frames_past_midnight(tmp_path):
    values = w.moving_blendshapes(80)
    stored, counts = values.copy(), np.full(80, 61)
    stored[9], counts[9] = 0.5, 0
    path = w.write_livelink(tmp_path / "a.csv", stored, step=2, first_frame=86399 * 60, counts=counts)
    recording = read_recording(path)
    assert recording.fps == pytest.approx(30)
    assert_allclose(recording.blendshape_values, values)
    assert np.flatnonzero(recording.filled).tolist() == [9]


@pytest.mark.parametrize("zipped", [False, True])
def test_doubled_folders_and_mac_clutter(tmp_path, zipped):
    inner = w.write_openpose(tmp_path / "video" / "video", w.one_person(POINTS))
    if zipped:
        source = w.write_zip(tmp_path / "video.zip", inner, "video/video/")
    else:
        source = inner.parent
        w.write_openpose(source / "__MACOSX", [[]])
        (inner / ".DS_Store").write_bytes(b"\0")
        (inner / "._video_000000000003_keypoints.json").write_bytes(b"\0")
    recording = read_recording(source)
    assert_array_equal(recording.points, POINTS)
    assert recording.notes == ()


def test_reading_imports_no_heavy_library(tmp_path):
    paths = [
        w.write_openface(tmp_path / "a.csv", POINTS),
        w.write_aam(tmp_path / "aam", POINTS[:, :66]),
        w.write_openpose(tmp_path / "pose", w.one_person(POINTS)),
        w.write_lee(tmp_path / "lee", np.arange(2) / 60, w.moving_face(2, 1220, 3), w.moving_blendshapes(2)),
    ]
    script = (
        "import sys, paintrace; print([len(paintrace.read_recording(path)) for path in sys.argv[1:]],"
        "{'pandas', 'scipy', 'numba'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *paths], text=True)
    assert output.strip() == "[12, 12, 12, 2] set()"


def test_normalised_points_under_openface_headers(tmp_path):
    path = w.write_openface(tmp_path / "a.csv", POINTS / SIZE[:2])
    with pytest.raises(InputError, match="image_size"):
        read_recording(path)
    assert_allclose(read_recording(path, image_size=SIZE[:2]).points, POINTS[:, :68], atol=0.1)
