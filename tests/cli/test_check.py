import re
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import Mock

import numpy as np
from running import write_sheet, write_study


def test_says_what_the_study_holds_and_writes_nothing(paintrace, tmp_path, rows):
    path = tmp_path / "data" / rows[0]["path"]
    points = np.load(path)
    points[[0, 10, 11]] = np.nan
    np.save(path, points)
    write_study(tmp_path / "data", rows, {"exclude": [rows[-1]["sequence"]]})
    before = sorted(tmp_path.rglob("*"))
    status, out, _ = paintrace("check", "data", "--cores", 2)
    assert (status, sorted(tmp_path.rglob("*"))) == (0, before)
    assert re.search(r"Subjects: +4\n", out)
    assert "11 scored (2 to 3 a subject), 0 for reference, 1 left out" in out
    assert "329 of ibug68 2D at 30 a second (29 to 30 a recording), 2 filled, 1 left out" in out
    assert f"Left out:\n  {rows[-1]['sequence']}: The study excludes it." in out
    assert re.search(f"{rows[0]['sequence']}: .*Filled 2 frames", out)
    bars = {int(label): int(count) for label, count in re.findall(r"^ +(\d+) +(\d+)  #+$", out, re.M)}
    assert bars == Counter(row["pain"] for row in rows[:-1])
    assert re.search(r"Time: .*\d min.*\nMemory: .*\d GB", out)


def test_starts_no_more_workers_than_it_may_use_cores(paintrace, tmp_path, rows, monkeypatch):
    pool = Mock(wraps=ProcessPoolExecutor)
    monkeypatch.setattr("paintrace.cli.survey.ProcessPoolExecutor", pool)
    monkeypatch.setattr("paintrace.cli.check.usable_cores", lambda: 1)
    assert paintrace("check", write_study(tmp_path / "data", rows))[0] == 0
    assert pool.call_args.args == (1,)


def test_fractional_labels_are_binned(paintrace, tmp_path, rows):
    study = write_study(tmp_path / "data", [row | {"pain": 40 + row["pain"] / 4} for row in rows], {"scale": [0, 100]})
    assert re.search(r"40 to 50 +12  #", paintrace("check", study, "-c", 1)[1])


def test_reports_every_broken_recording(paintrace, tmp_path, rows):
    broken, short = (tmp_path / "data" / rows[i]["path"] for i in (1, 7))
    broken.write_text("not an array")
    np.save(short, np.load(short)[:2])
    status, out, err = paintrace("check", write_study(tmp_path / "data", rows), "-c", 1)
    assert (status, out) == (1, "")
    assert "2 problems" in err
    assert f"{broken}: is not a plain NumPy array" in err
    assert f"{short} is too short" in err


def test_one_cause_in_many_files_is_one_message(paintrace, tmp_path, rows):
    for row in rows:
        (tmp_path / "data" / row["path"]).write_text(row["sequence"])
    err = paintrace("check", write_study(tmp_path / "data", rows), "-c", 1)[2]
    assert err.count("is not a plain NumPy array") == 1
    assert "This comes 12 times, also at s01_02, s01_03" in err


def test_files_of_action_units_alone_pass(paintrace, tmp_path, rows):
    rng = np.random.default_rng(0)
    for row in rows:
        row["path"] = f"{row['sequence']}.csv"
        frames = [{"frame": i + 1, "timestamp": i / 30, "confidence": 0.98, "success": 1} for i in range(30)]
        units = [dict(zip(("AU04_r", "AU06_r", "AU09_r"), rng.uniform(0, 5, 3), strict=True)) for _ in frames]
        write_sheet(tmp_path / "data" / row["path"], [a | b for a, b in zip(frames, units, strict=True)])
    status, out, err = paintrace("check", write_study(tmp_path / "data", rows, methods="recommended"), "-c", 1)
    assert (status, err) == (0, "")
    assert "360 of action_units" in out


def test_videos_are_judged_by_their_headers(paintrace, tmp_path, shared_data, face_model, monkeypatch):
    monkeypatch.setattr("paintrace.video.tracker.Tracker", None)
    clips = sorted((shared_data / "video" / "clips").iterdir())[:3]
    rows = [{"subject": f"p{i}", "path": clip, "pain": i, "end": 2} for i, clip in enumerate(clips)]
    out = paintrace("check", write_study(tmp_path, rows), "-c", 1)[1]
    assert "180 of mediapipe478 3D at 30 a second" in out
    assert "Videos:      3, of 0.1 min" in out
    (tmp_path / "note.mp4").write_text("no video")
    shutil.copy(clips[0], tmp_path / "copy.mpg")
    rows[1]["end"] = 9
    rows += [rows[0] | {"subject": name, "path": name} for name in ("note.mp4", "copy.mpg")]
    err = paintrace("check", write_study(tmp_path, rows), "-c", 1)[2]
    for text in ("3 problems", "note.mp4: is no video", "to 9 s is outside the video", "is the same recording as"):
        assert text in err
