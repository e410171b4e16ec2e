from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real recordings in ../shared/data are absent")
    return SHARED_DATA


@pytest.fixture
def face_model(shared_data, monkeypatch):
    path = shared_data / "video" / "face_landmarker.task"
    monkeypatch.setenv("PAINTRACE_FACE_MODEL", str(path))
    return path
