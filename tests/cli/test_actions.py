import io

import numpy as np
import pandas as pd
from running import write_sheet

import paintrace as library


def test_writes_what_python_gives(paintrace, rows, tmp_path):
    write_sheet(tmp_path / "data" / "sheet.csv", [row | {"sequence": f"={i}"} for i, row in enumerate(rows[:2])])
    for _ in range(2):  # it replaces its own output
        assert paintrace("actions", "data/sheet.csv", "--fps", 25, "-o", "actions.csv")[:2] == (0, "")
    found = pd.read_csv("actions.csv")
    assert found["sequence"].unique().tolist() == ["'=0", "'=1"]
    expected = library.facial_actions(library.read_recording(f"data/{rows[1]['path']}", fps=25)).reset_index()
    np.testing.assert_allclose(found[30:][expected.columns], expected, atol=1e-4)


def test_files_with_and_without_action_units_share_a_table(paintrace, rows, shared_data):
    openface = shared_data / "formats" / "openface" / "all-columns-no-success.csv"
    status, out, err = paintrace("actions", f"data/{rows[0]['path']}", openface)
    found = pd.read_csv(io.StringIO(out))
    assert (status, found["pspi"].isna().sum(), found["pain_index"].isna().sum()) == (0, 30, 0)
    assert "has no times" in err


def test_overwrites_nothing_else_and_writes_nothing_after_a_problem(paintrace, rows, tmp_path):
    first, second = (tmp_path / "data" / row["path"] for row in rows[:2])
    before = second.read_bytes()
    assert "is not a table of actions" in paintrace("actions", first, "-o", second)[2]
    assert second.read_bytes() == before
    assert "absent.npy" in paintrace("actions", first, "absent.npy", "-o", "new.csv")[2]
    assert not (tmp_path / "new.csv").exists()


def test_a_folder_of_recordings_is_told_from_a_recording(paintrace, tmp_path):
    (tmp_path / "videos/p1").mkdir(parents=True)
    (tmp_path / "videos/p1/day1.mp4").write_text("never opened")
    for command in ("actions", "view"):
        assert "Name the recordings themselves, such as videos/p1/day1.mp4" in paintrace(command, "videos")[2]
