import base64
import io
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from viewing import drawn_box, trim, view

from paintrace import read_recording
from paintrace.cli import main
from paintrace.viewer import pictures

av = pytest.importorskip("av")
pytest.importorskip("ai_edge_litert")

WIDTH, HEIGHT, FPS = 720, 400, 10
FRAMES, WITH_FACE, STRIDE = 20, 10, 12  # the face moves right by STRIDE pixels a frame, and then it is gone
TOP = 80


@pytest.fixture
def frames(shared_data, face_model):
    with av.open(shared_data / "video" / "clips" / "bbaf2n.mpg") as source:
        portrait = next(source.decode(video=0)).to_ndarray(format="rgb24")
    film = np.zeros((FRAMES, HEIGHT, WIDTH, 3), np.uint8)
    for number in range(WITH_FACE):
        film[number, TOP : TOP + 288, STRIDE * number : STRIDE * number + 360] = portrait
    return film


@pytest.fixture
def video(frames):
    with av.open("clip.mp4", "w") as file:
        stream = file.add_stream("mpeg4", rate=FPS, width=WIDTH, height=HEIGHT, bit_rate=2_000_000)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        file.mux(stream.encode())
    return "clip.mp4"


def frame_pictured(browser):
    """Told by where the portrait lies in the picture; None if there is none."""
    jpeg = base64.b64decode(browser.value("element('picture').src").partition(",")[2])
    picture = Image.open(io.BytesIO(jpeg)).convert("L").resize((WIDTH, HEIGHT))
    lit = np.flatnonzero(np.asarray(picture)[TOP + 20] > 40)
    return round(lit[0] / STRIDE) if len(lit) else None


def assert_points_lie_on_the_face(browser, shared_data, number):
    points = np.load(next((shared_data / "video" / "expected").glob("bbaf2n.*")))[0, :, :2]
    points = points + np.array([STRIDE * number, TOP])
    drawn = np.array(drawn_box(browser)) * [WIDTH, HEIGHT, WIDTH, HEIGHT]
    np.testing.assert_allclose(drawn, [*points.min(axis=0), *points.max(axis=0)], atol=STRIDE / 2)
    picture, face = (
        browser.value(f"element('{name}').getBoundingClientRect().toJSON()") for name in ("picture", "face")
    )
    assert picture == pytest.approx(face)
    assert picture["width"] / picture["height"] == pytest.approx(WIDTH / HEIGHT, abs=0.01)


def test_points_are_drawn_over_the_videos_own_pictures(browser, video, shared_data, tmp_path, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    page = view(video)
    assert page.stat().st_mode & 0o077 == 0
    assert not list(Path("temporary").iterdir())
    browser.open(page, width=390)
    browser.choose("frame", 7)
    browser.wait_until("element('picture').naturalWidth === 640")
    assert frame_pictured(browser) == 7
    assert_points_lie_on_the_face(browser, shared_data, 7)
    browser.click("overlay")
    assert drawn_box(browser) is None
    browser.click("overlay")

    browser.click("timeline", across=0.9)
    assert browser.text("position").endswith("no usable face")
    assert (frame_pictured(browser), drawn_box(browser)) == (None, None)

    saved = trim(browser, 2, 5)
    assert saved.name == "clip.mp4.clip.json"
    np.testing.assert_allclose(read_recording(video, saved).times * FPS, [2, 3, 4, 5], atol=0.01)


def test_thinned_pictures_of_a_folder_keep_their_own_points(browser, frames, shared_data, monkeypatch):
    Path("images").mkdir()
    for number, frame in enumerate(frames[:WITH_FACE]):
        Image.fromarray(frame).save(f"images/{number}.jpg")
    monkeypatch.setattr(pictures, "ENOUGH_PICTURES", 4)
    browser.open(view("images", "--fps", FPS))
    assert "only some of the pictures" in browser.text("notes")
    browser.choose("frame", 8)
    assert (browser.text("position"), frame_pictured(browser)) == ("0.800 s", 6)
    assert_points_lie_on_the_face(browser, shared_data, 6)


def test_3d_points_come_without_pictures(browser, video):
    Path(f"{video}.clip.json").write_text('{"start": 50, "end": 60}')
    page = view(video, "--features", "3d")
    assert '"jpegs"' not in page.read_text()
    browser.open(page)
    assert browser.value("[element('picture').hidden, element('turning').hidden]") == [True, False]
    assert f"cannot be used. {Path(video).absolute()}: " in browser.text("notes")


def test_too_much_video_and_no_video_are_refused_before_tracking(video, monkeypatch, capsys):
    monkeypatch.setattr("paintrace.video.stage.track_clips", lambda _: pytest.fail("tracked"))
    Path("notes.mp4").write_text("No video")
    assert main(["view", video, "notes.mp4"]) == 1
    assert "notes.mp4" in capsys.readouterr().err
    monkeypatch.setattr(pictures, "MOST_TRACKED_FRAMES", FRAMES - 1)
    assert main(["view", video]) == 1
    assert "20 frames, over a page's limit of 19" in capsys.readouterr().err
    assert not Path("view.html").exists()
