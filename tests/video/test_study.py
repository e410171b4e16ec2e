"""The tutorial, from a folder of phone videos to a report, a model and scores. Its labels are made in the pixels."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import run_study, start_study, write_study
from video.filming import CLIPS, counting, pictures_and_points, wincing, write_video

from paintrace import InputError

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
PEOPLE = [name for name in CLIPS.split() if name != "pwij3p"]  # who seems to be id2_vcd_swwp2s again
VISITS = ("before", "after", "followup")


def film(clip, folder, person, pains):
    """Each visit shows another second of speech, stored on its side as a phone does."""
    pictures, points = pictures_and_points(clip)
    for number, (visit, pain) in enumerate(zip(VISITS, pains, strict=True)):
        part = slice(25 * number, 25 * number + 25)
        upright = wincing(pictures[part, :, 60:300], points[part] - (60, 0, 0), pain / 10)
        write_video(folder / f"P{person:02}_{visit}.MOV", np.rot90(upright, 1, (1, 2)), fps=30, display=(-90,))


def sockets_of_run(study):
    """Run every job of the study under strace."""
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket", "--output=calls.txt"]
    code = f"from running import run_study; run_study('{study}', 'results', {{'methods': ['recommended']}})"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([*strace, sys.executable, "-c", code], env=environment, check=True)
    return [line for line in Path("calls.txt").read_text().splitlines() if "socket" in line]


def landmark_files():
    return {path: path.stat().st_mtime_ns for path in Path("results/_shared/landmarks").iterdir()}


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is absent")
def test_from_phone_videos_to_scores(clips, paintrace):
    rng = np.random.default_rng(0)
    lines = ["Record ID;Visit;NRS"]
    for person, name in enumerate(PEOPLE[:9], 1):
        pains = rng.integers(0, 11, 3)
        film(clips / f"{name}.mpg", Path("videos"), person, pains)
        lines += [f"{person};{visit};{pain}" for visit, pain in zip(VISITS, pains, strict=True)]
    assert "with 27 recordings" in paintrace("init", "videos", "--pattern", "{subject}_{visit}")[1]
    Path("videos/export.csv").write_text("\n".join(lines))
    study = Path("videos/study.yaml")
    dataset = re.search(r"```yaml\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)[1]
    study.write_text(re.sub(r"(?ms)^dataset:\n.*?\n\n", lambda _: dataset, study.read_text()))
    status, summary, _ = paintrace("check", study)
    assert status == 0 and "track" in summary.lower()
    assert not Path("results").exists()

    assert sockets_of_run(study) == []
    error = pd.read_csv("results/videos/metrics.csv").groupby("method")["mae"].first()
    assert error["recommended"] < min(error["training_mean"], error["training_median"])
    assert "image/jpeg" not in Path("results/videos/report.html").read_text()

    film(clips / f"{PEOPLE[9]}.mpg", Path("new"), 10, (9, 1, 5))
    new = [f"new/P10_{visit}.MOV" for visit in VISITS[:2]]
    assert paintrace("predict", "results/videos/model.npz", *new, "--output", "scores.csv")[0] == 0
    scores = pd.read_csv("scores.csv").set_index("sequence")["prediction"]
    assert scores.filter(like="before").item() > scores.filter(like="after").item()

    tracked = landmark_files()
    assert len(tracked) == 27
    run_study(study, "results", {"name": "again", "calibration": "subject"}, until="read")
    assert landmark_files() == tracked


def test_bad_videos_are_listed_together_and_only_changed_ones_are_tracked_again(speaker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["good", "wall", "text", "half"]
    write_video(Path("good.mkv"), speaker[0][:25])
    write_video(Path("wall.mkv"), counting(25))
    Path("text.mkv").write_text("no video")
    Path("half.mkv").write_bytes(Path("good.mkv").read_bytes()[:20_000])
    rows = [{"subject": name, "path": f"{name}.mkv", "pain": pain} for pain, name in enumerate(names)]
    with pytest.raises(InputError) as refusal:
        run_study(write_study(tmp_path, rows), "results")
    for problem in ("wall.mkv: shows no face", "text.mkv: is no video", "half.mkv: is cut off"):
        assert problem in str(refusal.value)

    def waiting(rows):
        plan = start_study(write_study(tmp_path, rows), "results")
        files = [file for job in plan.jobs_for(plan.targets) if job.stage == "track" for file in job.side_outputs]
        return sum(not Path("results", file).exists() for file in files)

    Path("good.mkv").rename("renamed.mkv")
    rows[0]["path"] = "renamed.mkv"
    assert waiting(rows) == 0
    write_video(Path("wall.mkv"), speaker[0][25:50])
    assert waiting(rows) == 1
    assert waiting([row | {"end": 0.9 if row["subject"] == "good" else ""} for row in rows]) == 2
