"""Time tracking from video to landmarks, beside MediaPipe, and measure a worker's memory on a long video.

    python benchmarks/video.py FACE_VIDEO FOLDER speed --peer PYTHON
    python benchmarks/video.py FACE_VIDEO FOLDER cores
    python benchmarks/video.py FACE_VIDEO FOLDER memory

FACE_VIDEO is any short video of one face. It is enlarged to BioVid's 1388 × 1038, given a camera's noise, and saved as
H.264 in FOLDER, once. PYTHON is that of an environment with mediapipe==0.10.21 and av. Linux only.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np

from paintrace.video.face_model import face_model_path
from paintrace.video.stage import track_clips
from paintrace.video.tracker import Tracker
from paintrace.video.wanted import Wanted

WIDTH, HEIGHT, FPS, FRAMES = 1388, 1038, 25, 138  # a BioVid clip
BIT_RATES = (2_500_000, 12_000_000)
REPEATS = 2


def enlarged(source: Path, folder: Path, bit_rate: int) -> Path:
    path = folder / f"{bit_rate}.mp4"
    if path.exists():
        return path
    with av.open(source) as container:
        frames = list(container.decode(video=0))
    noise = np.random.default_rng(0).normal(0, 2, (HEIGHT * 2, WIDTH))
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "faster"}, width=WIDTH, height=HEIGHT)
        stream.bit_rate = bit_rate
        for number, frame in enumerate(islice(cycle(frames + frames[::-1]), FRAMES)):
            planes = frame.reformat(WIDTH, HEIGHT, "yuv420p").to_ndarray().astype(float)
            planes[:HEIGHT] += noise[number * 7 :][:HEIGHT]
            noisy = av.VideoFrame.from_ndarray(planes.round().clip(0, 255).astype(np.uint8), "yuv420p")
            container.mux(stream.encode(noisy))
        container.mux(stream.encode())
    return path


def repeated(clip: Path, minutes: float) -> Path:
    """The clip over and over, without encoding it again."""
    path = clip.with_name(f"{minutes:g}-minutes.mp4")
    with av.open(path, "w") as output:
        stream = None
        for turn in range(round(minutes * 60 * FPS / FRAMES)):
            with av.open(clip) as container:
                source = container.streams.video[0]
                stream = stream or output.add_stream_from_template(source)
                for packet in container.demux(source):
                    if packet.size:
                        packet.pts += turn * source.duration
                        packet.dts += turn * source.duration
                        packet.stream = stream
                        output.mux(packet)
    return path


def speed(clips: list[Path], peer: str) -> None:
    """Both are held to one core, and timed once their networks are loaded."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    tracker = Tracker()
    tracker.track(clips[0], Wanted(end=0.1))

    def ours(clip: Path, wanted: Wanted) -> float:
        start = time.perf_counter()
        assert np.isfinite(tracker.track(clip, wanted).points).all()
        return time.perf_counter() - start

    def theirs(clip: Path) -> float:
        command = [peer, Path(__file__).with_name("video_peer.py"), face_model_path(), clip]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)

    for clip in clips:
        runs = [(theirs(clip), ours(clip, Wanted()), ours(clip, Wanted(fps=FPS / 2))) for _ in range(REPEATS)]
        mediapipe, every, half = np.min(runs, axis=0)
        print(f"At {clip.stat().st_size * 8e-6 * FPS / FRAMES:.1f} Mbit/s:")
        print(f"  {FRAMES / every:.0f} frames/s, MediaPipe {FRAMES / mediapipe:.0f}: {mediapipe / every:.2f} times")
        print(f"  at half the rate, {half / mediapipe:.2f} of MediaPipe's time")


def cores(clip: Path, copies: int = 24) -> None:
    """The whole command, with its start-up."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        videos = [Path(folder, f"{copy}.mp4") for copy in range(copies)]
        for video in videos:
            video.symlink_to(clip.absolute())
        for count in (1, 2):
            command = [sys.executable, "-m", "paintrace", "track", *videos, "-o", f"{folder}/{count}", "-c", str(count)]
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds[count] = time.perf_counter() - start
    one, two = seconds.values()
    print(f"{copies} clips: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times")


def memory(clip: Path) -> None:
    video = repeated(clip, minutes=20)
    with tempfile.TemporaryDirectory() as folder:
        track_clips([(video, Wanted(), f"{folder}/long.landmarks.npz")])
        with np.load(f"{folder}/long.landmarks.npz") as arrays:
            frames = len(arrays["times"])
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(f"{frames:,} frames: at most {usage.ru_maxrss * 1024 / 1e6:.0f} MB, {usage.ru_utime:.0f} core-seconds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("face_video", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("measure", choices=("speed", "cores", "memory"))
    parser.add_argument("--peer")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    made = [enlarged(arguments.face_video, arguments.folder, bit_rate) for bit_rate in BIT_RATES]
    if arguments.measure == "speed":
        speed(made, arguments.peer or parser.error("speed needs --peer"))
    elif arguments.measure == "cores":
        cores(made[0])
    else:
        memory(made[0])
