"""Which frames are decoded, and when they were taken. These need no face."""

import io
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from video.filming import counting, write_images, write_video

from paintrace.errors import InputError
from paintrace.video import limits
from paintrace.video.clips import open_clip
from paintrace.video.estimate import estimate
from paintrace.video.kinds import is_video
from paintrace.video.previews import previews
from paintrace.video.wanted import Wanted

CODINGS = [
    ("a.mp4", "libx264"),
    ("a.mkv", "libx264"),
    ("a.avi", "libx264"),
    ("a.mts", "libx264"),
    ("a.mov", "libx265"),
    ("a.avi", "mpeg4"),
    ("a.mpg", "mpeg2video"),
    ("a.wmv", "wmv2"),
    ("a.webm", "libvpx"),
]


def shown(path, wanted):
    """The times of the frames given, and the numbers that their pictures show."""
    with open_clip(path, wanted) as clip:
        frames = [(frame.time, frame.pixels.to_ndarray(format="rgb24")[:16].mean()) for frame in clip.frames()]
    return [time for time, _ in frames], [round(grey / 4 + 0.15) for _, grey in frames]


@pytest.mark.parametrize(("name", "codec"), CODINGS)
def test_the_wanted_frames_come_with_their_own_pictures(tmp_path, name, codec):
    rng = np.random.default_rng(0)
    pictures = counting(60, side=64)
    pictures[:, 32:] = rng.integers(256, size=(60, 32, 64, 3))  # or FFmpeg's MPEG writer packs frames and misplaces one
    path = write_video(tmp_path / name, pictures, fps=30, codec=codec)
    for first, end, stride in [(0, 60, 1), (0, 60, 2), (56, 60, 1), *rng.integers([0, 40, 1], [30, 61, 6], (8, 3))]:
        wanted = Wanted(start=first / 30, end=end / 30, fps=30 / stride)
        times, numbers = shown(path, wanted)
        assert numbers == list(range(first, end, stride))
        assert_allclose(times, np.array(numbers) / 30, atol=0.001)
        assert estimate(path, wanted).frames == pytest.approx(len(numbers), abs=3)


@pytest.mark.parametrize(("own", "study", "stride"), [(Fraction(60000, 1001), 30, 2), (25, 30, 1), (60, 25, 2)])
def test_a_video_is_never_thinned_below_the_studys_rate(tmp_path, own, study, stride):
    path = write_video(tmp_path / "a.mkv", counting(40), fps=own)
    assert shown(path, Wanted(fps=study))[1] == list(range(0, 40, stride))


def test_a_camera_that_slows_down_keeps_its_slow_frames(tmp_path):
    times = np.r_[np.arange(30) / 60, 0.5 + np.arange(10) / 30]
    found, numbers = shown(write_video(tmp_path / "a.mp4", counting(40), times + 2), Wanted(fps=30))
    assert numbers == [*range(0, 30, 2), *range(30, 40)]
    assert_allclose(found, times[numbers], atol=1e-6)


def test_images_go_by_number_and_a_missing_one_keeps_its_place(tmp_path):
    folder = write_images(tmp_path / "a", counting(12), "ll042t1aaaff{}.png")
    (folder / "ll042t1aaaff4.png").unlink()
    (folder / "._ll042t1aaaff5.png").write_text("the Finder's")
    times, numbers = shown(folder, Wanted(image_fps=10))
    assert numbers == [0, 1, 2, *range(4, 12)]
    assert_allclose(times, np.array(numbers) / 10)
    assert shown(folder, Wanted(start=0.4, fps=5, image_fps=10))[1] == [4, 6, 8, 10]


def test_images_of_two_recordings_are_refused(tmp_path):
    folder = write_images(tmp_path / "a", counting(3), "left{}.png")
    (folder / "left2.png").rename(folder / "right2.png")
    with pytest.raises(InputError, match=r"named in several ways, such as left\* and right\*"):
        estimate(folder)


def test_images_beside_landmark_files_are_not_tracked(tmp_path):
    folder = write_images(tmp_path / "a", counting(6))
    (folder / "notes.txt").touch()
    assert is_video(folder)
    (folder / "annot").mkdir()
    for number in range(6):
        (folder / "annot" / f"{number}.pts").touch()
    assert not is_video(folder)
    assert not is_video(tmp_path)


def test_previews_are_small_upright_and_timed(tmp_path):
    upright = np.zeros((4, 96, 64, 3), np.uint8)
    upright[:, :48, :32, 0] = 255
    stored = np.rot90(upright[:, :, ::-1], -1, (1, 2))
    result = previews(write_video(tmp_path / "a.mp4", stored, display=(90, True)), Wanted(fps=12.5), longest_side=48)
    assert (result.width, result.height, result.times) == (64, 96, [0, 0.08])
    assert np.abs(np.asarray(Image.open(io.BytesIO(result.jpegs[1])), float) - upright[0, ::2, ::2]).mean() < 8


@pytest.mark.parametrize(("name", "codec"), CODINGS)
def test_a_late_start_decodes_little_of_what_comes_before(tmp_path, monkeypatch, name, codec):
    pictures = np.concatenate([counting(60, side=64)] * 6)
    pictures[:, 32:] = np.random.default_rng(0).integers(256, size=(360, 32, 64, 3))
    path = write_video(tmp_path / name, pictures, fps=30, codec=codec)
    decoded = []
    monkeypatch.setattr(limits, "check_picture", lambda *size: decoded.append(size))
    times, numbers = shown(path, Wanted(start=11, end=11.2))
    assert numbers == list(range(30, 36))
    assert_allclose(times, 11 + np.arange(6) / 30, atol=0.001)
    assert len(decoded) < 120


@pytest.mark.parametrize("layers", [0, 3])
def test_skipping_frames_of_layered_hevc_leaves_the_others_as_they_are(tmp_path, layers):
    noise = np.random.default_rng(0).integers(256, size=(64, 128, 3), dtype=np.uint8)
    coding = {"x265-params": f"log-level=none:pools=none:rc-lookahead=20:bframes=7:temporal-layers={layers}"}
    pictures = [noise[:, shift : shift + 64] for shift in range(36)]
    path = write_video(tmp_path / "a.mov", pictures, fps=30, codec="libx265", coding=coding)

    def decoded(fps):
        with open_clip(path, Wanted(fps=fps)) as clip:
            return np.array([frame.pixels.to_ndarray() for frame in clip.frames()])

    assert np.array_equal(decoded(10), decoded(30)[::3])
