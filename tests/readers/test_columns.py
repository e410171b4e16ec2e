"""A column that could change a recording is used, or named in the error."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording

FRAMES = np.r_[0:5, 7:14]  # two are absent
SOUND = w.moving_face(14, fps=25).round(4)
LOST, UNSURE = FRAMES == 2, FRAMES == 10
POINTS = SOUND[FRAMES] + 200 * (LOST | UNSURE)[:, None, None]
SECONDS = FRAMES / 25
COLUMNS = {"frame": FRAMES, "time": SECONDS, "success": 1 - LOST, "confidence": np.where(UNSURE, 0.05, 0.9)}
KNOWN_NAMES = {
    "frame": dict.fromkeys(("frame", "Frame No.", "frame_id", "FRAME_IDX", "image_index", "frameCount"), FRAMES),
    "time": dict.fromkeys(("time", "Time (s)", "timestamp_sec", "t", "elapsed", "pts_time", "seconds"), SECONDS)
    | {"time (min)": SECONDS / 60, "rec_time": [f"20250301_1000{n // 25:02}_{40 * n:03}" for n in FRAMES]}
    | dict.fromkeys(("timestamp_ms", "Time [ms]", "pos_msec", "frame_time_in_ms", "millis"), FRAMES * 40)
    | {"time (µs)": FRAMES * 40_000, "unix_time": 1_700_000_000_000 + FRAMES * 40}
    | {
        "DateTime": [
            f"2025-03-01T23:59:59.{760 + 40 * n:03}Z" if n < 6 else f"2025-03-02T00:00:00.{40 * n - 240:03}Z"
            for n in FRAMES
        ]
    },
    "success": dict.fromkeys(("success", "detected", "face_found", "is_valid", "Tracked", "n_faces"), 1 - LOST)
    | {"has_face": ~LOST, "no_face": LOST, "tracking_lost": LOST * 1, "status": np.where(LOST, "lost", "ok")},
    "confidence": dict.fromkeys(("confidence", "conf", "Detection Score", "likelihood"), COLUMNS["confidence"])
    | {"confidence (%)": np.where(UNSURE, 5, 90)},
}
DOUBTFUL_NAMES = {
    "frame": dict.fromkeys(("idx", "sample", "frame_of_video"), FRAMES),
    "time": {"Zeit": SECONDS, "offset": SECONDS, "pts": FRAMES * 40, "timestamp": FRAMES * 40, "k": FRAMES * 40},
    "success": {"state": 1 - LOST, "flag": LOST * 1, "occluded": LOST, "face": 1 - LOST, "usable": ~LOST},
    "confidence": dict.fromkeys(("score", "quality", "prob", "Konfidenz"), COLUMNS["confidence"]),
}
BYSTANDERS = {
    "note": ["fine"] * 12,
    "block": np.arange(12) // 6,
    "pain_score": np.arange(12) % 5 / 10,
    "blink_detected": np.arange(12) % 2,
    "inference_time_ms": 30 + np.arange(12) * 7 % 5,
    "FrameWidth": [640] * 12,
    "yaw": np.arange(12) / 30,
    "phase_state": ["rest"] * 6 + ["move"] * 6,
    "emotion_confidence": np.arange(12) / 12,
}


def write(folder, points=POINTS, **columns):
    return w.write_wide(folder / "a.csv", points, **columns)


def assert_right(recording):
    assert_allclose(recording.points, SOUND, atol=1e-3)
    assert_allclose(recording.times, np.arange(14) / 25, atol=1e-6)
    assert np.flatnonzero(recording.filled).tolist() == [2, 5, 6, 10]
    assert recording.timed


@pytest.mark.parametrize(("role", "name"), [(role, name) for role in KNOWN_NAMES for name in KNOWN_NAMES[role]])
def test_other_spellings_are_used(tmp_path, role, name):
    columns = {key: values for key, values in COLUMNS.items() if key != role}
    assert_right(read_recording(write(tmp_path, **columns, **{name: KNOWN_NAMES[role][name]})))


@pytest.mark.parametrize("seed", range(120))
def test_renamed_reordered_and_added_columns_give_the_same_or_are_named(tmp_path, seed):
    rng = np.random.default_rng(seed)
    columns, doubtful = {}, []
    for role in COLUMNS:
        names = DOUBTFUL_NAMES[role] if rng.random() < 0.2 else KNOWN_NAMES[role]
        name = str(rng.choice(list(names)))
        columns[name] = names[name]
        if names is DOUBTFUL_NAMES[role]:
            doubtful.append(name)
    columns |= {name: values for name, values in BYSTANDERS.items() if rng.random() < 0.4}
    path = write(tmp_path, **columns)
    cells = np.array([line.split(",") for line in path.read_text().splitlines()])
    w.write_csv(path, None, cells[:, rng.permutation(cells.shape[1])])
    try:
        recording = read_recording(path)
    except InputError as error:
        assert any(f"`{name}`" in str(error) for name in doubtful), error
        assert "`column_roles`" in str(error)
    else:
        assert_right(recording)


@pytest.mark.parametrize(
    ("role", "name", "answer"),
    [
        ("time", "Zeit", "seconds"),
        ("time", "timestamp", "milliseconds"),
        ("time", "k", "milliseconds"),
        ("success", "state", "found"),
        ("success", "flag", "failed"),
        ("confidence", "quality", "confidence"),
    ],
)
def test_column_roles_answers_the_question(tmp_path, role, name, answer):
    columns = {key: values for key, values in COLUMNS.items() if key != role}
    path = write(tmp_path, **columns, **{name: DOUBTFUL_NAMES[role][name]})
    with pytest.raises(InputError, match=f"`{name}`.*`column_roles`.*{answer}"):
        read_recording(path)
    assert_right(read_recording(path, column_roles={name.upper(): answer}))
    assert len(read_recording(path, column_roles={name: "ignore"})) == 14


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "sample"])
def test_an_index_that_skips_frames_is_named(tmp_path, name):
    path = write(tmp_path, SOUND[FRAMES], **{name: FRAMES})
    with pytest.raises(InputError, match="may number the frames"):
        read_recording(path)
    assert_allclose(read_recording(path, column_roles={name or "1": "frame"}).points, SOUND, atol=1e-3)
    assert len(read_recording(write(tmp_path, SOUND, **{name: range(14)}))) == 14


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("status", np.where(LOST, "lost", "coasting")),
        ("frame_quality", COLUMNS["confidence"]),
        ("detection", COLUMNS["confidence"]),
        ("capture_time_of_day", [f"{n} past" for n in FRAMES]),
        ("Zeit", np.where(LOST, 0, SECONDS)),
        ("dropped", np.cumsum(FRAMES % 4 == 0)),
        ("ns", FRAMES * 40_000_000),
        ("timestamp", 45717.4 + SECONDS / 86400),  # Excel's days
        ("conf", [-1] * 12),
    ],
)
def test_columns_that_cannot_be_understood_can_be_ignored(tmp_path, name, values):
    path = write(tmp_path, SOUND[FRAMES], frame=FRAMES, **{name: values})
    with pytest.raises(InputError, match=f"`{name}`.*`column_roles`.*ignore"):
        read_recording(path)
    assert_allclose(read_recording(path, column_roles={name: "ignore"}).points, SOUND, atol=1e-3)


@pytest.mark.parametrize(
    ("values", "answer"),
    [(LOST * 1, "failed"), (np.where(LOST, "no", "yes"), "found"), (np.where(LOST, 3, 80 + FRAMES), "confidence")],
)
def test_a_column_that_changes_where_the_face_jumps_is_named(tmp_path, values, answer):
    path = write(tmp_path, SOUND[FRAMES] + 200 * LOST[:, None, None], frame=FRAMES, kuva=values, trial=FRAMES // 4)
    with pytest.raises(InputError, match=f"`kuva`.*jumps.*{answer}"):
        read_recording(path)
    assert_allclose(read_recording(path, column_roles={"kuva": answer}).points, SOUND, atol=1e-3)
    assert len(read_recording(write(tmp_path, SOUND[FRAMES], frame=FRAMES, kuva=values))) == 14


def test_min_confidence_looks_for_its_column(tmp_path):
    path = write(tmp_path, SOUND[FRAMES], frame=FRAMES, kuva=COLUMNS["confidence"])
    with pytest.raises(InputError, match="`kuva`, which may be the tracker's confidence"):
        read_recording(path, min_confidence=0.5)


def test_a_role_for_an_absent_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="no column `clok`"):
        read_recording(write(tmp_path, SOUND), column_roles={"clok": "seconds"})


def test_a_doubtful_clock_that_agrees_with_fps_is_no_question(tmp_path):
    path = write(tmp_path, SOUND, Zeit=np.arange(14) / 25)
    assert read_recording(path, fps=25).fps == 25
    with pytest.raises(InputError, match="`Zeit`"):
        read_recording(path, fps=30)


def test_two_clocks_must_agree(tmp_path):
    assert_right(read_recording(write(tmp_path, **COLUMNS, timestamp_ms=5000 + FRAMES * 40)))
    with pytest.raises(InputError, match=r"`timestamp_ms`.*other times than `time`"):
        read_recording(write(tmp_path, **COLUMNS, timestamp_ms=FRAMES * 100))


def test_a_column_that_states_the_rate(tmp_path):
    recording = read_recording(write(tmp_path, SOUND, fps=[25] * 14))
    assert (recording.fps, recording.timed) == (25, True)
    assert not read_recording(write(tmp_path, SOUND, fps=20 + np.arange(14) % 3)).timed


@pytest.mark.parametrize(
    "notation", ["0:{:06.3f}", "00:00:{:06.3f}", "0 days 00:00:{:09.6f}", "1/2/2025 9:15:{:06.3f} AM"]
)
def test_times_as_text(tmp_path, notation):
    assert_right(read_recording(write(tmp_path, **COLUMNS | {"time": list(map(notation.format, SECONDS))})))


def test_a_clock_of_whole_seconds_gives_the_rate_or_a_question(tmp_path):
    points = w.moving_face(50, fps=20)
    stamps = [f"2025-01-01 10:00:{(n + 7) // 20:02}" for n in range(50)]
    recording = read_recording(write(tmp_path, points, timestamp=stamps))
    assert recording.fps == 20
    assert_allclose(recording.points, points)
    with pytest.raises(InputError, match=r"`timestamp`.*Set `fps`"):
        read_recording(write(tmp_path, points[:20], timestamp=stamps[:20]))


def test_confidence_alone_does_not_make_a_table_openface(tmp_path):
    recording = read_recording(write(tmp_path, SOUND, time=np.arange(14) / 25, confidence=[0.5] * 14))
    assert (len(recording), recording.fps, recording.tracker) == (14, 25, "")


@pytest.mark.parametrize("name", ["p{point}.score", "conf_{point}", "visibility{point}"])
def test_scores_of_points_fail_a_frame(tmp_path, name):
    unsure = np.arange(14) == 4
    scores = {name.format(point=n): np.where(unsure, 0.02, 0.9) for n in range(68)}
    recording = read_recording(
        w.write_wide(tmp_path / "a.csv", SOUND + 200 * unsure[:, None, None], "p{point}.{axis}", **scores)
    )
    assert_allclose(recording.points, SOUND, atol=1e-3)
    assert_array_equal(recording.filled, unsure)
    assert_allclose(recording.confidences, 0.9)


@pytest.mark.parametrize("highest", [1, 100])
def test_scores_of_points_under_an_unknown_name(tmp_path, highest):
    unsure = np.arange(14) == 4
    path = write(tmp_path, SOUND, **{f"w_{n}": highest * np.where(unsure, 0.02, 0.9) for n in range(68)})
    with pytest.raises(InputError, match=r'`w_0`.*"w_\*": confidence'):
        read_recording(path)
    assert_array_equal(read_recording(path, column_roles={"w_*": "confidence"}).filled, unsure)
    assert not read_recording(path, column_roles={"w_*": "ignore"}).filled.any()


def test_scores_in_a_long_table(tmp_path):
    rows = [[i, n, *(xy + 200 * (i == 4)), 0.02 if i == 4 else 0.9] for i in range(14) for n, xy in enumerate(SOUND[i])]
    recording = read_recording(w.write_csv(tmp_path / "a.csv", ["frame", "point", "x", "y", "score"], rows))
    assert_allclose(recording.points, SOUND, atol=1e-3)


@pytest.mark.parametrize("long", [False, True])
def test_numbered_faces_in_a_table_of_ones_own(tmp_path, long):
    faces = np.stack([SOUND * 0.5 + [600, 0], SOUND], axis=1).reshape(28, 68, 2)
    frames, ids = np.arange(28) // 2, np.arange(28) % 2
    if long:
        rows = [[frames[i], ids[i], n, *xy] for i in range(28) for n, xy in enumerate(faces[i])]
        path = w.write_csv(tmp_path / "a.csv", ["frame", "face_id", "landmark", "x", "y"], rows)
    else:
        path = write(tmp_path, faces, frame=frames, person=ids)
    assert_allclose(read_recording(path).points, SOUND)
    with pytest.raises(InputError, match="several faces in `face_id`"):
        read_recording(write(tmp_path, faces, face_id=ids))


def test_a_frame_column_that_never_changes(tmp_path):
    recording = read_recording(
        w.write_openface(tmp_path / "a.csv", SOUND, frame=[0] * 14, timestamp=np.arange(14) / 25)
    )
    assert (len(recording), recording.fps) == (14, 25)


@pytest.mark.parametrize("in_folder", [False, True])
def test_a_clock_in_the_names_of_images(tmp_path, in_folder):
    def written(numbers):
        if not in_folder:
            return write(tmp_path, SOUND[:10], image_name=[f"cam2_{number}.jpg" for number in numbers])
        folder = tmp_path / str(numbers[0])
        for number, face in zip(numbers, w.one_person(w.moving_face(10, 70)), strict=True):
            w.write_openpose(folder, [face], f"cam2_{number}_keypoints.json")
        return folder

    recording = read_recording(written(1_712_345_678_901 + 40 * np.arange(10)))
    assert (len(recording), recording.fps, recording.filled.any()) == (10, 25, False)
    short, key = written(500 + 40 * np.arange(10)), "file_name" if in_folder else "image_name"
    with pytest.raises(InputError, match=f"milliseconds or frames.*{key}"):
        read_recording(short)
    assert read_recording(short, column_roles={key: "milliseconds"}).fps == 25
    assert read_recording(short, column_roles={key: "frame"}).fps == 0.75


def test_settings_with_nothing_to_do_are_noted(tmp_path):
    notes = read_recording(write(tmp_path, SOUND), image_size=(640, 480), min_confidence=0.5).notes
    assert [note.split("`")[1] for note in notes] == ["image_size", "min_confidence"]
