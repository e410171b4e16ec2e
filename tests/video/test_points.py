"""The points and their times, against MediaPipe's and however the camera stored the pictures."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import ExifTags, Image
from video.filming import CLIPS, errors, pictures_and_points, resized, write_images, write_video

from paintrace import read_recording
from paintrace.video.face_model import TRACKER
from paintrace.video.tracker import Tracker
from paintrace.video.wanted import Wanted

UNEVEN = np.array([0, 20, 60, 85, 150]) / 600
STORED = {
    "rotated": lambda folder, pictures: write_video(folder / "a.mov", np.rot90(pictures, 1, (1, 2)), display=(-90,)),
    "mirrored": lambda folder, pictures: write_video(folder / "a.mp4", pictures[:, :, ::-1], display=(0, True)),
    "variable rate": lambda folder, pictures: write_video(folder / "a.mp4", pictures, times=UNEVEN),
    "10-bit HEVC": lambda folder, pictures: write_video(
        folder / "a.MOV", pictures, codec="libx265", pixels="yuv420p10le"
    ),
    "wide pixels": lambda folder, pictures: write_video(
        folder / "a.mkv", resized(pictures, 270, 288), aspect=Fraction(4, 3)
    ),
    "images": lambda folder, pictures: write_images(folder / "a", pictures, first=8),
}


@pytest.mark.parametrize("name", CLIPS.split())
def test_the_points_are_mediapipes(clips, name):
    _, expected = pictures_and_points(clips / f"{name}.mpg")
    recording = read_recording(clips / f"{name}.mpg", features="3d")
    assert errors(recording.points, expected).mean() < 0.003
    assert np.abs(recording.points[..., 2] - expected[..., 2]).mean() < 0.3
    assert_allclose(recording.times, np.arange(75) / 25)
    assert (recording.tracker, recording.notes) == (TRACKER, ())


@pytest.mark.parametrize("name", CLIPS.split())
def test_every_way_to_store_a_clip_gives_the_same_face(clips, name, tmp_path):
    pictures, expected = (values[30:35] for values in pictures_and_points(clips / f"{name}.mpg"))
    tracker = Tracker()
    for way, write in STORED.items():
        landmarks = tracker.track(write(tmp_path, pictures), Wanted(image_fps=25))
        assert errors(landmarks.points, expected).max() < 0.015, way
        assert_allclose(landmarks.times, UNEVEN if way == "variable rate" else np.arange(5) / 25, err_msg=way)
        assert (landmarks.header.width, landmarks.header.height) == (360, 288), way


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_each_turn_and_mirror_with_narrow_pixels(speaker, tmp_path, quarter_turns, mirrored):
    pictures, expected = (values[10:12] for values in speaker)
    stored = np.rot90(pictures[:, :, ::-1] if mirrored else pictures, -quarter_turns, (1, 2))
    stored = resized(stored, 2 * stored.shape[2], stored.shape[1])
    path = write_video(tmp_path / "a.mkv", stored, display=(90 * quarter_turns, mirrored), aspect=Fraction(1, 2))
    assert errors(read_recording(path).points, expected).max() < 0.006


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("a.avi", "mjpeg", "yuvj422p"), ("a.avi", "rawvideo", "bgr24"), ("a.mts", "libx264", "yuv444p")],
)
def test_other_codings(speaker, tmp_path, name, codec, pixels):
    pictures, expected = (values[10:14] for values in speaker)
    path = write_video(tmp_path / name, pictures, codec=codec, pixels=pixels)
    assert errors(read_recording(path).points, expected).max() < 0.006


def test_photographs_are_turned_as_their_exif_says(speaker, tmp_path):
    pictures, expected = (values[10:12] for values in speaker)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    for number, picture in enumerate(pictures):
        Image.fromarray(np.rot90(picture)).save(tmp_path / f"IMG_{number}.JPG", exif=exif, quality=95)
    recording = read_recording(tmp_path)
    assert errors(recording.points, expected).max() < 0.006
    assert not recording.timed


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_face_on_its_side_or_upside_down(speaker, tmp_path, quarter_turns):
    pictures, expected = (values[10:13] for values in speaker)
    x, y, width, height = expected[..., 0], expected[..., 1], 360, 288
    for _ in range(quarter_turns):
        x, y, width, height = y, width - 1 - x, height, width
    path = write_video(tmp_path / "a.mp4", np.rot90(pictures, quarter_turns, (1, 2)))
    assert errors(read_recording(path).points, np.stack([x, y], axis=2)).max() < 0.006


def test_a_small_face_in_a_large_picture(speaker, tmp_path):
    pictures, expected = (values[10:13] for values in speaker)
    large = np.pad(pictures, [(0, 0), (700, 92), (1300, 260), (0, 0)], constant_values=90)
    points = read_recording(write_video(tmp_path / "a.mp4", large)).points
    assert errors(points[..., :2] - (1300, 700), expected).max() < 0.006


def test_a_sudden_move_does_not_distort_the_face(speaker, tmp_path):
    pictures, expected = (values[10:14].copy() for values in speaker)
    pictures[2:] = np.roll(pictures[2:], 30, axis=2)
    expected[2:, :, 0] += 30
    assert errors(read_recording(write_video(tmp_path / "a.mp4", pictures)).points, expected).max() < 0.006


def test_blendshapes_come_only_by_name_and_follow_the_mouth(clips, speaker):
    assert read_recording(clips / "bbaf2n.mpg", end=0.2).blendshapes is None
    shapes = read_recording(clips / "bbaf2n.mpg", features="blendshapes", start=1, end=2).blendshapes
    opening = np.linalg.norm(speaker[1][25:50, 13] - speaker[1][25:50, 14], axis=1)
    assert np.corrcoef(shapes["jawOpen"] + shapes["mouthLowerDownLeft"], opening)[0, 1] > 0.7
    assert (shapes["tongueOut"] == 0).all()
