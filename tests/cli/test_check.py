import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import Mock

import numpy as np
from running import write_study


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
