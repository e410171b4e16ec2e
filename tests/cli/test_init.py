import csv
from pathlib import Path

import numpy as np
import pytest
from running import run_study, write_sheet

from paintrace.cli.finder import _tracked
from paintrace.datasets import list_unlabelled
from paintrace.files.csv_files import read_csv
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.simulate import simulate


def sheet(folder):
    with Path(folder, "samples.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def arrays(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        np.save(name, np.zeros(1))


def test_its_study_runs_once_the_sheet_is_filled(paintrace, tmp_path, rows):
    for row in rows:
        (tmp_path / "data" / row["subject"]).mkdir(exist_ok=True)
        (tmp_path / "data" / row["path"]).rename(tmp_path / "data" / row["subject"] / row["path"])
    status, out, _ = paintrace("init", "data")
    assert status == 0
    assert "taken from folders' names" in out
    assert [(x["sequence"], x["subject"], x["pain"]) for x in sheet("data")] == [
        (x["sequence"], x["subject"], "") for x in rows
    ]
    assert "12 without a rating" in paintrace("check", "data")[2]
    write_sheet(
        tmp_path / "data/samples.csv", [x | {"pain": y["pain"]} for x, y in zip(sheet("data"), rows, strict=True)]
    )
    results = run_study("data/study.yaml", "results", until="predict")
    assert {"recommended", "gram_gak"} <= set(read_csv(results / "predictions.csv").method)


@pytest.mark.parametrize(
    "names",
    [
        ["s1_a.npy", "s1_b.npy", "s2_a.npy"],
        ["take1/face.npy", "take2/face.npy", "take3/face.npy"],
        ["before/a.npy", "before/b.npy", "after/a.npy", "after/b.npy"],
        ["loose.npy", *(f"{person}/{take}.npy" for person in "abc" for take in "12")],
    ],
)
def test_leaves_doubtful_subjects_to_the_user(paintrace, names):
    arrays(*names)
    assert "Fill in `subject`" in paintrace("init")[1]
    assert [line["subject"] for line in sheet(".")] == [""] * len(names)
    assert len({line["sequence"] for line in sheet(".")}) == len(names)


def test_finds_folders_of_frames(paintrace):
    simulate("unbc", "unbc", subjects=3, sequences=2, frames=5)
    paintrace("init", "unbc/AAM_landmarks")
    lines = sheet("unbc/AAM_landmarks")
    assert [line["path"] for line in lines] == [f"{line['subject']}/{line['sequence']}" for line in lines]
    assert len(lines) == 6
    assert "itself one recording" in paintrace("init", f"unbc/AAM_landmarks/{lines[0]['path']}")[2]


def test_lists_a_live_link_take_once(paintrace, tmp_path):
    (take := tmp_path / "20260101_p1_1").mkdir()
    for ending in ("raw", "cal", "neutral"):
        write_sheet(
            take / f"p1_1_iPhone_{ending}.csv", [{"Timecode": "10:00:00:00.0"} | dict.fromkeys(BLENDSHAPE_NAMES, 0.1)]
        )
    (take / "frame_log.csv").write_text("B,0,100,1000,10:00:00:00.0\n")
    (take / "take.json").write_text("{}")
    write_sheet(tmp_path / "ratings.csv", [{"take": "p1_1", "pain": 3}])
    out = paintrace("init")[1]
    assert [line["path"] for line in sheet(".")] == ["20260101_p1_1/p1_1_iPhone_raw.csv"]
    assert "ratings.csv: holds no landmarks" in out


def test_odd_names_lead_back_to_their_files(paintrace, tmp_path):
    names = {"=1+1.npy", " José, 2.npy", "~/a.npy", "a.npy"}
    arrays(*names)
    (tmp_path / "loop").symlink_to(".")
    paintrace("init")
    write_sheet(tmp_path / "paths.csv", [{"path": line["path"]} for line in sheet(".")])
    assert {sample.sources[0] for sample in list_unlabelled("paths.csv")[0]} == {str(tmp_path / name) for name in names}


@pytest.mark.parametrize("name", ["study.yaml", "samples.csv"])
def test_never_overwrites(paintrace, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert paintrace("init")[0] == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("pattern", "name", "subject", "visit"),
    [
        ("{subject}_{visit}.npy", "ward/007_day 1.npy", "007", "day 1"),
        ("{Subject}_{Visit}", "p1_a.npy", "p1", "a"),
        ("{visit}/{subject}.MP4", "before/Zoë.mp4", "Zoë", "before"),
        ("{subject}/{subject}_{visit}.npy", "P_07/P_07_b.npy", "P_07", "b"),
        ("P_{subject}_v{visit} (*).npy", "P_07_v2 (copy).npy", "07", "2"),
    ],
)
def test_a_pattern_fills_columns_from_names(paintrace, pattern, name, subject, visit):
    arrays(name)
    if not name.endswith(".npy"):
        Path(f"{name}.npy").rename(name)
    assert "taken from the pattern" in paintrace("init", "--pattern", pattern)[1]
    assert [(line["subject"], line["visit"], line["path"]) for line in sheet(".")] == [(subject, visit, name)]


def test_a_pattern_never_guesses_a_subject(paintrace):
    arrays("a_1.npy", "P_07_1.npy", "other.npy")
    out = paintrace("init", "--pattern", "{subject}_{visit}.npy")[1]
    assert [line["subject"] for line in sheet(".")] == ["a", "", ""]
    assert "P_07_1.npy could be cut as P | 07_1 or as P_07 | 1" in out
    assert "other.npy does not fit" in out


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("{subject}-{visit}.npy", "They are named a_1.npy"), ("{subject", "in braces"), ("{path}.npy", "cannot fill")],
)
def test_a_wrong_pattern_writes_nothing(paintrace, tmp_path, pattern, message):
    arrays("a_1.npy")
    assert message in paintrace("init", "--pattern", pattern)[2]
    assert [path.name for path in tmp_path.iterdir()] == ["a_1.npy"]


def test_says_what_it_saw_instead_of_recordings(paintrace, tmp_path):
    for name in ("a.mat", "b.mat", "ratings.csv"):
        (tmp_path / name).write_text("id,pain\n1,2\n")
    status, _, err = paintrace("init")
    assert (status, len(list(tmp_path.iterdir()))) == (1, 3)
    assert "2 .mat, 1 .csv" in err and "ratings.csv: " in err
    assert paintrace("init", "typo")[0] == 1
    assert not (tmp_path / "typo").exists()


def test_lists_videos_unless_they_are_tracked_already(paintrace, tmp_path):
    arrays("out/b.npy")
    for name in ("IMG_1.MOV", "b.mp4", "stills/1.png", "stills/2.png", "out/b_aligned/1.bmp", "out/b_aligned/2.bmp"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert "b.mp4: is tracked already" in paintrace("init")[1]
    assert {line["sequence"]: line["path"] for line in sheet(".")} == {
        "IMG_1": "IMG_1.MOV",
        "b": "out/b.npy",
        "stills": "stills",
    }


def test_a_table_for_each_frame_is_one_recording(paintrace, tmp_path, rows):
    names = [f"{axis}_{point}" for axis in "xy" for point in range(68)]
    (take := tmp_path / "frames" / "p1").mkdir(parents=True)
    for number, points in enumerate(np.load(tmp_path / "data" / rows[0]["path"])[:4]):
        cells = {"face": 0, "confidence": 0.98} | dict(zip(names, points.T.ravel(), strict=True))
        write_sheet(take / f"img{number:03}.csv", [cells])
    paintrace("init", "frames")
    assert [line["path"] for line in sheet("frames")] == ["p1"]


def test_a_video_counts_as_tracked_only_by_its_own_landmarks():
    videos = [Path(name) for name in ("videos/p01/day1.mp4", "videos/p02/day1.mp4", "videos/once.mp4")]
    others = [Path("landmarks/p02/day1.csv"), Path("landmarks/once.csv")]
    assert _tracked(videos, others) == dict(zip(videos[1:], others, strict=True))
