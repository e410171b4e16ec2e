"""Files that cannot be tracked get a message that names them, and lead the decoder nowhere else."""

import re
import socket
import wave

import numpy as np
import pytest
from video.filming import counting, write_images, write_video

from paintrace import InputError, read_recording
from paintrace.video import limits
from paintrace.video.clips import open_clip
from paintrace.video.estimate import estimate
from paintrace.video.wanted import Wanted

NOISE = np.random.default_rng(0).integers(0, 256, (30, 96, 96, 3), np.uint8)


def decode(path):
    with open_clip(path, Wanted()) as clip:
        return [frame.pixels is not None for frame in clip.frames()]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"muxer": {"movflags": "faststart"}}),
        ("a.mkv", {}),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.mpg", {"codec": "mpeg2video"}),
    ],
)
def test_a_cut_off_file(tmp_path, name, options):
    path = write_video(tmp_path / name, NOISE, **options)
    content = path.read_bytes()
    assert decode(path) == [True] * 30
    for size in (len(content) // 3, len(content) // 8192 * 4096, len(content) * 9 // 10):
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="cut off"):
            decode(path)


def test_half_of_a_real_mpeg_file(clips, tmp_path):
    content = (clips / "bbaf2n.mpg").read_bytes()
    for size in np.random.default_rng(0).integers(50_000, 400_000, 12):
        for end in (size, size // 4096 * 4096):
            (tmp_path / "a.mpg").write_bytes(content[:end])
            with pytest.raises(InputError, match="cut off"):
                decode(tmp_path / "a.mpg")


def test_damage_fails_the_frames_up_to_the_next_key_frame(tmp_path):
    path = write_video(tmp_path / "a.avi", NOISE, codec="mpeg4")
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 200] = bytes(200)
    path.write_bytes(content)
    assert re.fullmatch("1{10,}0+1{5,}", "".join(str(int(sound)) for sound in decode(path)))


def test_a_broken_image_is_a_failed_frame(speaker, tmp_path):
    folder = write_images(tmp_path / "a", speaker[0][:4])
    (folder / "frame2.png").write_bytes((folder / "frame2.png").read_bytes()[:5000])
    recording = read_recording(folder)
    assert recording.filled.tolist() == [False, True, False, False]
    assert any("damaged picture: 1" in note for note in recording.notes)


@pytest.mark.parametrize("content", [b"", b"\0", b"frame,x,y\n1,2,3\n", NOISE[0].tobytes()], ids=len)
def test_a_file_that_is_no_video(face_model, tmp_path, content):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.mp4: is (no video|empty)"):
        read_recording(tmp_path / "a.mp4")


def test_sound_alone(tmp_path):
    with wave.open(str(tmp_path / "a.avi"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    with pytest.raises(InputError, match=r"a\.avi: is no video"):
        estimate(tmp_path / "a.avi")


def test_no_face(face_model, tmp_path):
    with pytest.raises(InputError, match=r"a\.mp4: shows no face"):
        read_recording(write_video(tmp_path / "a.mp4", NOISE[:5]))


def test_a_start_past_the_end(clips):
    with pytest.raises(InputError, match=r"no frame between the start and the end, and lasts 3\.00 s"):
        read_recording(clips / "bbaf2n.mpg", start=5)


def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "other.mts", NOISE)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/other.mts"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for text in ("ffconcat version 1.0\nfile other.mts\n", playlist.format("other.mts"), playlist.format(address)):
            (tmp_path / "a.mp4").write_text(text)
            with pytest.raises(InputError, match="is no video"):
                decode(tmp_path / "a.mp4")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a.mp4", "a.mts"])
def test_pictures_over_the_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_PIXELS", 64 * 64)
    for path in (write_video(tmp_path / name, NOISE[:3]), write_images(tmp_path / "a", NOISE[:3])):
        with pytest.raises(InputError, match="more pixels than the limit"):
            estimate(path)


def test_a_length_over_the_limit_is_refused_from_the_header(tmp_path):
    with pytest.raises(InputError, match="longer than the limit of 4 hours"):
        estimate(write_video(tmp_path / "a.mkv", counting(3), times=[0, 1, 5 * 3600]))
    half_an_hour = write_video(tmp_path / "b.mkv", counting(3), times=[0, 0.04, 1800])
    with pytest.raises(InputError, match="frames to track, over the limit of 40,000"):
        estimate(half_an_hour)
    assert estimate(half_an_hour, Wanted(start=60, end=70)).frames == 250


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mpeg4")])
def test_random_damage_gives_frames_or_a_message(tmp_path, name, codec):
    path = write_video(tmp_path / name, counting(10), codec=codec)
    content, rng, refused = np.fromfile(path, np.uint8), np.random.default_rng(0), 0
    for _ in range(60):
        damaged = content.copy()
        damaged[rng.integers(len(content), size=12)] = rng.integers(256, size=12)
        damaged.tofile(path)
        try:
            assert len(decode(path)) <= 11
        except InputError:
            refused += 1
    assert 0 < refused < 60


def test_files_that_were_joined(clips, tmp_path):
    (tmp_path / "a.mpg").write_bytes((clips / "bbaf2n.mpg").read_bytes() * 2)
    with pytest.raises(InputError, match="has times that go back"):
        decode(tmp_path / "a.mpg")
