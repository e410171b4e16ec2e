import pytest
from browser import browser, chromium  # noqa: F401
from running import write_sheet
from viewing import recording


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def gappy(tmp_path):
    """Three seconds on a clock that starts at 100, without the frames 0 to 2, 20 and 21, and 40 to 59."""
    failed = {0, 1, 2, 20, 21, *range(40, 60)}
    lines = [
        {"time": f"{100 + i / 30:.3f}", "success": int(i not in failed)}
        | {f"{axis}_{n}": point[a] for n, point in enumerate(frame) for a, axis in enumerate("xy")}
        for i, frame in enumerate(recording().points)
    ]
    write_sheet(tmp_path / "José 1.csv", lines)
    return tmp_path / "José 1.csv"
