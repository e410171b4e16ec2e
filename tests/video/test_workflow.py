"""Tracking as a rule of the real workflow."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from cluster.driving import run, stamps, wait_for
from running import run_study, sheet_rows, start_study, write_study

from paintrace.cli import main
from paintrace.simulate import simulate_cohort

RUN = [sys.executable, "-m", "paintrace", "run", "study.yaml", "results/test/quality.csv"]
LANDMARKS = "results/_shared/landmarks/[!.]*"


@pytest.fixture
def study(shared_data, face_model, tmp_path):
    """Three people with two clips each, so that each job tracks two."""
    videos = sorted((shared_data / "video/clips").iterdir())[:6]
    rows = [
        {"subject": f"p{number // 2}", "path": shutil.copy(video, tmp_path), "pain": number, "end": 1}
        for number, video in enumerate(videos)
    ]
    return write_study(tmp_path, rows, methods="recommended")


def test_a_killed_run_keeps_its_clips_and_nothing_is_tracked_twice(study, tmp_path):
    process = subprocess.Popen([*RUN, "-c1"], cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True)
    wait_for(lambda: stamps(tmp_path, LANDMARKS), process)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    kept = stamps(tmp_path, LANDMARKS)
    run([*RUN, "--unlock"], tmp_path)
    assert "tracking: done" in run(RUN, tmp_path)
    tracked = stamps(tmp_path, LANDMARKS)
    assert len(tracked) == 6 and kept.items() <= tracked.items()

    sheet = tmp_path / "samples.csv"
    sheet.write_text(sheet.read_text().replace("p0,", "renamed,"))
    run(RUN, tmp_path)
    assert "renamed" in (tmp_path / "results/test/quality.csv").read_text()
    assert stamps(tmp_path, LANDMARKS) == tracked


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is absent")
def test_a_run_opens_no_network_socket(study, tmp_path):
    offline = ["unshare", "--net", "--map-root-user"]
    if subprocess.run([*offline, "true"]).returncode:
        pytest.skip("network namespaces are not available")
    run([*offline, "strace", "--follow-forks", "--seccomp-bpf", "--trace=socket", "-o", "calls", *RUN], tmp_path)
    calls = [line for line in (tmp_path / "calls").read_text().splitlines() if "socket(" in line]
    assert [line for line in calls if "AF_UNIX" not in line] == []


@pytest.mark.parametrize(
    ("order", "dimensions", "features", "is_tracked"),
    [
        ("points video", 2, "auto", False),
        ("points video", 3, "auto", False),
        ("video points", 2, "auto", False),
        ("video points", 3, "auto", True),
        ("video points", 2, "2d", True),
        ("points video", 2, "3d", True),
        ("points video", 2, ["2d", "mesh"], True),
    ],
)
def test_a_video_beside_landmarks_is_tracked_by_its_rule_if_reading_would_choose_it(
    face_model, tmp_path, order, dimensions, features, is_tracked
):
    """The videos are none, which only tracking can notice."""
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=3, sequences=1, frames=12, features=f"{dimensions}d"))
    for row in rows:
        sources = {"points": row["path"], "video": f"{row['sequence']}.mp4"}
        (tmp_path / sources["video"]).write_text(row["sequence"])
        row["path"], row["path2"] = (sources[kind] for kind in order.split())
    study = write_study(tmp_path, rows, features=features)
    for _ in ("found", "remembered"):
        assert ("track" in start_study(study, tmp_path / "results").jobs) == is_tracked
    assert main(["check", str(study)]) == is_tracked
    if not is_tracked:
        assert (run_study(study, tmp_path / "results", until="quality") / "quality.csv").exists()


def test_check_takes_videos_beside_their_kind_of_landmarks(study, tmp_path, capsys):
    sheet = tmp_path / "samples.csv"
    video = next(tmp_path.glob("*.mpg"))
    assert main(["track", str(video), "--output", str(tmp_path / "kept"), "--cores", "1"]) == 0
    (landmarks,) = (tmp_path / "kept").glob("*.npz")
    sheet.write_text(sheet.read_text().replace(str(video), str(landmarks)))
    assert main(["check", str(study)]) == 0
    assert "mediapipe478 3D" in capsys.readouterr().out
