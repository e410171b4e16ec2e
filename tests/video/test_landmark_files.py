"""The files that `paintrace track` and the workflow's stage write."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from video.filming import counting, write_images, write_video

from paintrace import InputError, read_recording
from paintrace.recordings.readers import read_sample
from paintrace.recordings.readers.formats.video import frames_wanted
from paintrace.recordings.sample import Sample
from paintrace.study.data import Reading
from paintrace.video.mesh import Mesh
from paintrace.video.stage import track_clips
from paintrace.video.wanted import Wanted


@pytest.fixture
def videos(speaker, tmp_path):
    write_video(tmp_path / "videos/p1/day.1.MOV", speaker[0][:3], times=[0, 0.05, 0.085])
    write_images(tmp_path / "videos/p2/day1", speaker[0][3:6])
    return tmp_path / "videos"


def test_track_writes_the_documented_files_once(paintrace, videos):
    assert paintrace("track", "videos", "--output", "out", "--fps", 10, "--cores", 2) == (
        0,
        "Landmark files in out: 2 new, 0 there already, 0 failed.\n",
        "",
    )
    kept = Path("out/p1/day.1.landmarks.npz")
    with np.load(kept) as arrays:
        assert arrays["times"] == pytest.approx([0, 0.05, 0.085])
        assert arrays["points"].shape == (3, 478, 3)
        assert json.loads(bytes(arrays["header"]))["width"] == 360
    assert kept.stat().st_mode & 0o777 == 0o600
    assert_array_equal(read_recording(kept).points, read_recording(videos / "p1/day.1.MOV").points)
    assert read_recording("out/p2/day1.landmarks.npz").fps == 10
    assert "0 new, 2 there already" in paintrace("track", "videos", "--output", "out", "--fps", 10, "-c", 1)[1]
    assert "1 new, 1 there already" in paintrace("track", "videos", "--output", "out", "--fps", 20, "-c", 1)[1]


def test_track_lists_every_bad_video_and_keeps_the_good_ones(paintrace, videos):
    write_video(videos / "p1/wall.mp4", counting(3))
    (videos / "p1/text.mp4").write_text("no video")
    status, output, error = paintrace("track", "videos", "-o", "out", "-c", 1)
    assert (status, "2 new, 0 there already, 2 failed" in output) == (1, True)
    assert "wall.mp4: shows no face" in error and "text.mp4: is no video" in error
    assert len(list(Path("out").rglob("*.npz"))) == 2


def test_track_replaces_nothing_but_its_own_output_for_that_video(paintrace, videos, speaker):
    video, kept = videos / "p1/day.1.MOV", Path("out/day.1.landmarks.npz")
    paintrace("track", video, "-o", "out")
    before = kept.read_bytes()
    write_video(video, speaker[0][20:23])
    assert "holds the landmarks of another video" in paintrace("track", video, "-o", "out")[2]
    assert kept.read_bytes() == before
    kept.write_text("notes")
    assert "is not a landmark file" in paintrace("track", video, "-o", "out")[2]
    assert "lies in the input" in paintrace("track", "videos", "-o", "videos/out")[2]
    shutil.copy(video, video.with_suffix(".mp4"))
    assert "would both be saved as" in paintrace("track", "videos", "-o", "other")[2]


def test_the_stage_tracks_only_what_a_study_keeps_and_gives_what_predict_reads(speaker, tmp_path, monkeypatch):
    video, kept = write_video(tmp_path / "a.mp4", speaker[0][:60], fps=60), tmp_path / "a.landmarks.npz"
    (tmp_path / "a.clip.json").write_text('{"start": 0.2, "end": 0.9}')
    sample = Sample("a", "p", (str(video), str(tmp_path / "a.clip.json")), end=0.6)
    wanted = frames_wanted(sample.sources[0], sample, Reading())
    assert wanted == Wanted(start=0.2, end=0.6, fps=30)

    followed, follow = [], Mesh.follow
    monkeypatch.setattr(Mesh, "follow", lambda *arguments: followed.append(1) or follow(*arguments))
    track_clips([(video, wanted, kept)])
    track_clips([(video, wanted, kept)])
    assert len(followed) == 11  # all of the 12 frames but the first, in which the face is detected

    from_file = read_sample(Sample("a", "p", (str(kept), sample.sources[1]), end=0.6), "3d", Reading())
    assert from_file.times == pytest.approx(0.2 + np.arange(12) / 30)
    assert_array_equal(from_file.points, read_sample(sample, "3d", Reading()).points)


def test_the_stage_stores_a_videos_problem_but_not_the_machines(face_model, tmp_path, monkeypatch):
    clip = write_video(tmp_path / "a.mp4", counting(3)), Wanted(), tmp_path / "a.landmarks.npz"
    with monkeypatch.context() as patch, pytest.raises(InputError, match="does not exist"):
        patch.setenv("PAINTRACE_FACE_MODEL", "nowhere")
        track_clips([clip])
    assert not clip[2].exists()
    track_clips([clip])
    with pytest.raises(InputError, match="shows no face"):
        read_recording(clip[2])


@pytest.mark.parametrize(
    "change",
    [{"points": np.zeros((3, 68, 2))}, {"times": np.zeros(2)}, {"header": np.zeros(3)}, {"numbers": np.array([{}])}],
)
def test_a_landmark_file_with_other_contents_is_refused(videos, tmp_path, change):
    kept = tmp_path / "a.landmarks.npz"
    track_clips([(videos / "p1/day.1.MOV", Wanted(), kept)])
    with np.load(kept) as arrays:
        changed = dict(arrays) | change
    np.savez(kept, **changed)
    with pytest.raises(InputError, match=r"a\.landmarks\.npz: is not a landmark file"):
        read_recording(kept)


def test_track_takes_a_videos_trim_along(paintrace, speaker, tmp_path):
    video, trim = write_video(tmp_path / "a.mp4", speaker[0][:6], fps=10), Path("a.mp4.clip.json")
    trim.write_text('{"start": 0.2, "end": 0.5}')
    assert paintrace("track", video, trim, "-o", "out")[0] == 0
    rows = paintrace("actions", "out/a.landmarks.npz")[1].splitlines()[1:]
    assert [row.split(",")[2] for row in rows] == ["0.2", "0.3", "0.4"]
    assert "1 there already" in paintrace("track", video, "-o", "out")[1]
    trim.write_text('{"start": 0.1, "end": 0.5}')
    assert "trim the same recording differently" in paintrace("track", video, "-o", "out")[2]


def test_track_does_not_count_damaged_points_as_done(paintrace, videos):
    paintrace("track", videos / "p1", "-o", "out")
    kept = Path("out/day.1.landmarks.npz")
    content = bytearray(kept.read_bytes())
    content[len(content) // 2] ^= 1
    kept.write_bytes(content)
    assert "cut off or damaged" in paintrace("track", videos / "p1", "-o", "out")[2]
