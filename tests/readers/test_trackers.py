"""The files of py-feat, LibreFace, MediaPipe Holistic, OpenFace and Live Link Face, as those tools lay them out."""

import json
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readers import written as w

from paintrace.errors import InputError, MissingFeatureError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.readers import read_recording, read_sample
from paintrace.recordings.readers.choice import format_of
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading

POINTS = w.moving_face(8).round(4)
MESH = w.moving_face(8, 478, 3).round(4)
SIZE = np.array([640, 480, 640])
UNITS = np.linspace([0.1, 0.9], [0.8, 0.2], 8)


def in_study(path, features="auto", **keys):
    return read_sample(Sample("a", "s", (str(path),)), features, Reading(**keys))


def write_pyfeat(path, points, frames=None, fps=25, **more):
    frames = np.arange(len(points)) if frames is None else np.asarray(frames)
    table = {"FaceRectX": 220, "FaceRectY": 140, "FaceRectWidth": 200, "FaceRectHeight": 180, "FaceScore": 0.99}
    table |= {f"{axis}_{n}": points[:, n, i] for i, axis in enumerate("xy") for n in range(68)}
    table |= {
        "Pitch": 0.1,
        "Roll": 0.0,
        "Yaw": 0.2,
        "X": 0.01,
        "Y": 0.02,
        "Z": 5.0,
        "anger": 0.1,
        "Identity": "Person_0",
    }
    table |= {f"Identity_{n}": 0.5 for n in range(1, 33)}
    table |= {"input": "a, take 2.mp4".join('""'), "frame": frames}
    table |= {"approx_time": [f"{int(n / fps) // 60:02}:{int(n / fps) % 60:02}" for n in frames]} | more
    return w.write_csv(path, list(table), zip(*(np.broadcast_to(c, len(points)) for c in table.values()), strict=True))


def test_pyfeat_has_points_a_mesh_blendshapes_and_action_units(tmp_path):
    shapes = w.moving_blendshapes(8)
    more = {f"mesh_{a}_{n}": MESH[:, n, i] / (200 if a == "z" else 1) for i, a in enumerate("xyz") for n in range(478)}
    more |= dict(zip(BLENDSHAPE_NAMES, shapes.T, strict=True)) | {"AU04": UNITS[:, 0], "AU43": UNITS[:, 1], "AU09": ""}
    path = write_pyfeat(tmp_path / "a.csv", POINTS, FrameHeight=480, FrameWidth=640, **more)
    recording = read_recording(path)
    assert_array_equal(recording.points, POINTS)
    assert_array_equal(recording.blendshapes, shapes)
    assert_array_equal(recording.action_units[["AU04", "AU43"]], UNITS)
    assert (recording.tracker, recording.action_unit_names, recording.timed) == ("py-feat", ("AU04", "AU43"), False)
    assert_array_equal(read_recording(path, features="2d").points, POINTS)
    assert_allclose(read_recording(path, features="3d").points, MESH, atol=1e-3)


@pytest.mark.parametrize(
    ("fps", "skip", "rows"), [(25, 1, 30), (15, 1, 20), (60, 2, 40), (30, 24, 20), (24, 24, 30), (17, 1, 70)]
)
def test_pyfeat_rate_comes_from_its_whole_seconds(tmp_path, fps, skip, rows):
    points = w.moving_face(rows)
    recording = read_recording(write_pyfeat(tmp_path / "a.csv", points, np.arange(rows) * skip, fps))
    assert recording.timed
    assert recording.fps == pytest.approx(fps / skip, rel=0.01)
    assert_allclose(recording.points, points)


def test_pyfeat_times_that_a_spreadsheet_took_for_hours_are_refused(tmp_path):
    path = write_pyfeat(tmp_path / "a.csv", w.moving_face(60), approx_time=[f"00:0{n // 25}:00" for n in range(60)])
    with pytest.raises(InputError, match="`approx_time` that fits no frame rate"):
        read_recording(path)


def test_pyfeat_asks_if_its_times_rule_out_the_rate(tmp_path):
    path = write_pyfeat(tmp_path / "a.csv", w.moving_face(40), fps=60)
    for keys in ({}, {"fps": 25}):
        with pytest.raises(InputError, match=r"`approx_time`.*Set `fps`"):
            read_recording(path, **keys)
    assert len(read_recording(path, fps=60)) == 40


def test_pyfeat_with_a_second_face_and_a_frame_without_any(tmp_path):
    faces = np.insert(POINTS, 3, POINTS[3] * 0.4 + [500, 0], axis=0)
    faces[6] = np.nan
    units = np.insert(UNITS[:, 0], 3, 1.0)
    recording = read_recording(write_pyfeat(tmp_path / "a.csv", faces, np.r_[0:4, 3:8], AU04=units))
    assert_allclose(recording.points, POINTS, atol=1e-3)
    assert_allclose(recording.action_units["AU04"], UNITS[:, 0])
    assert np.flatnonzero(recording.filled).tolist() == [5]


def test_pyfeat_inputs(tmp_path):
    order = [0, 7, 1, 2, 3, 4, 5, 6]
    images = write_pyfeat(tmp_path / "a.csv", POINTS[order], input=[f"f{n + 3}.png" for n in order])
    assert_array_equal(read_recording(images).points, POINTS)
    with pytest.raises(InputError, match="several videos"):
        read_recording(
            write_pyfeat(tmp_path / "a.csv", POINTS, np.arange(8) % 4, input=np.repeat(["a.mp4", "b.mp4"], 4))
        )


@pytest.mark.parametrize("per_second", [1, 1000])
def test_libreface_writes_seconds_or_milliseconds(tmp_path, per_second):
    columns = {"frame_idx": range(8), "frame_time_in_ms": np.arange(8) / 60 * per_second}
    columns |= {"au_4": np.arange(8) % 2, "au_4_intensity": UNITS[:, 0], "facial_expression": ["Neutral"] * 8}
    path = w.write_wide(tmp_path / "a.csv", MESH / SIZE, "lm_mp_{point}_{axis}", **columns)
    recording = read_recording(path, image_size=SIZE[:2])
    assert_allclose(recording.points, MESH, atol=1e-3)
    assert_allclose(recording.action_units["AU04"], UNITS[:, 0])
    assert (recording.fps, recording.tracker) == (60, "LibreFace")
    assert in_study(path, "action_units").points is None


@pytest.mark.parametrize("storage", ["flat", "points", "wide", "long"])
@pytest.mark.parametrize("order", [("pose", "face", "left", "right"), ("face", "left", "pose", "right")])
def test_holistic(tmp_path, storage, order):
    rng = np.random.default_rng(0)
    parts = {"pose": rng.random((8, 33, 3)), "left": rng.random((8, 21, 3)), "right": np.zeros((8, 21, 3))}
    parts["face"] = MESH[:, :468] / SIZE
    every = np.concatenate([parts[name] for name in order], axis=1)
    path = tmp_path / "a.npy"
    if storage == "flat":
        parts["pose"] = w.with_confidence(parts["pose"])
        np.save(path, np.concatenate([parts[name].reshape(8, -1) for name in order], axis=1))
    elif storage == "points":
        np.save(path, every)
    elif storage == "wide":
        path = w.write_wide(tmp_path / "a.csv", every, "{axis}{point}", 1, **{f"v{n + 1}": [0] * 8 for n in range(543)})
    else:
        rows = [
            [i, name, n, *xyz, 0.9 if name == "pose" else 0]
            for i in range(8)
            for name in order
            for n, xyz in enumerate(parts[name][i])
        ]
        path = w.write_csv(tmp_path / "a.csv", ["frame", "type", "landmark_index", *"xyz", "visibility"], rows)
    assert_allclose(read_recording(path, image_size=SIZE[:2]).points, MESH[:, :468], atol=1e-3)


def test_openface_action_units_are_filled_with_the_points(tmp_path):
    failed = np.arange(8) == 3
    columns = {"AU04_r": np.where(failed, 5, UNITS[:, 0]), "AU04_c": 1, "AU45_r": UNITS[:, 1], "success": 1 - failed}
    for points in (POINTS, None):
        path = w.write_openface(tmp_path / "a.csv", POINTS, **columns, timestamp=np.arange(8) / 25)
        if points is None:
            w.write_csv(path, None, [line.split(",")[:10] for line in path.read_text().splitlines()])
        recording = read_recording(path)
        assert_allclose(recording.action_units, UNITS)
        assert list(recording.action_units) == ["AU04", "AU45"]
        assert_allclose(recording.action_units.index, np.arange(8) / 25)
    assert recording.layout.name == "action_units"
    for features, option in (("2d", "-2Dfp"), ("3d", "-3Dfp")):
        with pytest.raises(MissingFeatureError, match=option):
            read_recording(path, features=features)


@pytest.mark.parametrize("with_2d", [True, False])
def test_openface_in_3d_follows_the_person_nearest_in_the_picture(tmp_path, with_2d):
    head = w.moving_face(8, 68, 3) - [320, 240, 0]
    near, far = head + np.array([0, 0, 500]), head * 1.1 + [600, 0, 1500]
    solid = np.stack([far, near], axis=1).reshape(16, 68, 3)
    flat = 500 * solid[..., :2] / solid[..., 2:] + 300
    path = w.write_openface(
        tmp_path / "a.csv", flat, points_3d=solid, frame=np.arange(16) // 2, face_id=np.arange(16) % 2
    )
    if not with_2d:
        path.write_text(path.read_text().replace(",x_", ",u_").replace(",y_", ",w_"))
    assert_allclose(read_recording(path, features="3d").points, near, atol=1e-3)


@pytest.mark.parametrize("zipped", [False, True])
def test_openface_with_a_file_for_each_frame(tmp_path, zipped):
    folder = tmp_path / "frames"
    folder.mkdir()
    for n, face in enumerate(POINTS):
        faces = np.array([face * 0.4 + [500, 0], face] if n == 1 else [face])
        w.write_wide(folder / f"img{n + 8}.csv", faces, separator=", ", face=range(2), confidence=[0.9] * 2)
    (folder / "img10.csv").unlink()
    (folder / "img13.csv").write_bytes((folder / "img13.csv").read_bytes()[:-200])
    source = w.write_zip(tmp_path / "a.zip", folder) if zipped else folder
    recording = read_recording(source)
    assert_allclose(recording.points, POINTS, atol=1e-3)
    assert np.flatnonzero(recording.filled).tolist() == [2, 5]


def test_a_folder_of_whole_recordings_is_not_one_recording(tmp_path):
    for name in ("p1.csv", "p2.csv"):
        w.write_openface(tmp_path / name, POINTS)
    assert format_of(str(tmp_path)) is None
    with pytest.raises(InputError, match=r"p1\.csv.*Name one file"):
        read_recording(tmp_path)


@pytest.mark.parametrize(
    ("rate", "rows", "first"), [(24, 30, 0), (25, 45, 0), (30, 55, 0), (50, 150, 0), (25, 10, 20), (60, 8, 51)]
)
def test_a_timecode_shows_its_rate_where_its_count_starts_again(tmp_path, rate, rows, first):
    values = w.moving_blendshapes(rows)
    recording = read_recording(w.write_livelink(tmp_path / "a.csv", values, first_frame=first, rate=rate))
    assert (recording.fps, recording.timed, recording.filled.any()) == (rate, True, False)
    assert_array_equal(recording.blendshape_values, values)


@pytest.mark.parametrize("source", ["", "p1_1_Phone of Ann_raw.csv", "../take.zip"])
def test_a_take_is_read_with_its_take_json(tmp_path, source):
    folder, values = tmp_path / "20250101_p1_1", w.moving_blendshapes(12)
    folder.mkdir()
    w.write_livelink(folder / "p1_1_Phone of Ann_raw.csv", values, first_frame=3, rate=25)
    w.write_livelink(folder / "p1_1_Phone of Ann_cal.csv", values / 2, first_frame=3, rate=25)
    (folder / "frame_log.csv").write_text("V,0,1,2\n")
    take = {"startTimecode": "00:00:00:03.250", "endTimecode": "00:00:00:14.250"}
    take |= {"startTimestamp": {"value": 1000, "timescale": 1000}, "endTimestamp": {"value": 1440, "timescale": 1000}}
    (folder / "take.json").write_text(json.dumps(take))
    shutil.make_archive(tmp_path / "take", "zip", tmp_path, folder.name)
    recording = read_recording(folder / source)
    assert (recording.fps, recording.timed) == (25, True)
    assert_array_equal(recording.blendshape_values, values)


def test_a_short_timecode_is_not_resampled_on_a_guess(tmp_path):
    path = w.write_livelink(tmp_path / "a.csv", w.moving_blendshapes(13), rate=25)
    recording = read_recording(path)
    assert (len(recording), recording.timed) == (13, False)
    with pytest.raises(InputError, match="set `fps`"):
        in_study(path)
    assert_allclose(in_study(path, fps=25).times, np.arange(13) / 25)


def test_deeplabcut(tmp_path):
    unsure = np.arange(8) == 2
    values = w.with_confidence(POINTS + 200 * unsure[:, None, None], np.where(unsure, 0.1, 0.9)[:, None]).reshape(8, -1)
    head = [["scorer", *["DLC_net"] * 204], ["bodyparts", *np.repeat([f"pt{n}" for n in range(68)], 3)]]
    rows = [*head, ["coords", *["x", "y", "likelihood"] * 68], *([n, *row] for n, row in enumerate(values))]
    assert_allclose(read_recording(w.write_csv(tmp_path / "a.csv", None, rows)).points, POINTS, atol=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        "Frame,Landmark[0].X,Landmark[0].Y,Point3D[0].X\n1,2,3,4\n",
        "FrameNo\tAU4 Evidence\tNOSE_TIP X\t7 X\t7 Y\n1\t2\t3\t4\t5\n",
        '"(1, 2)","(3, 4)","(5, 6)"\n"(1, 2)","(3, 4)","(5, 6)"\n',
        "x_0,y_0,x_1,y_1\n1,2,3,4\n",
    ],
)
def test_sound_files_of_other_kinds_are_called_unsupported(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="not supported"):
        read_recording(tmp_path / "a.csv")
