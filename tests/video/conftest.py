import pytest

pytest.importorskip("av", reason="the `video` extra is absent")
pytest.importorskip("ai_edge_litert", reason="the `video` extra is absent")


@pytest.fixture
def clips(shared_data, face_model):
    return shared_data / "video" / "clips"


@pytest.fixture
def speaker(clips):
    """The pictures of one person who speaks, 360 × 288 at 25 a second, and MediaPipe's points in them."""
    from video.filming import pictures_and_points

    return pictures_and_points(clips / "bbaf2n.mpg")


@pytest.fixture
def paintrace(capfd, tmp_path, monkeypatch):
    """Runs the command in an empty folder. Gives its status, standard output and standard error."""
    from paintrace.cli import main

    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(list(map(str, words))), *capfd.readouterr())
