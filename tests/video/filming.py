"""Make videos, as cameras save them, out of the public clips."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import Image

CLIPS = "bbaf2n brbk7n id2_vcd_swwp2s lbax4n lbbc2a lrwp9a lwbsza pwij3p sbia1a sbwe5n swiz3n"
TICKS = 600  # a second, as in an iPhone's files
_OPTIONS = {
    "libx264": {"crf": "14", "preset": "ultrafast", "x264-params": "bframes=3"},
    "libx265": {"crf": "14", "preset": "ultrafast", "x265-params": "log-level=none:pools=none:frame-threads=1"},
}


@cache
def pictures_and_points(clip):
    with av.open(clip) as container:
        pictures = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    return np.array(pictures), np.load(clip.parents[1] / "expected" / f"{clip.stem}.npy")


def write_video(
    path,
    pictures,
    times=None,
    fps=25,
    codec="libx264",
    pixels="yuv420p",
    display=None,
    aspect=None,
    muxer=None,
    coding=None,
):
    """`display` is the turn counter-clockwise in degrees, and whether a mirror follows it."""
    height, width, _ = pictures[0].shape
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", container_options=muxer or {}) as container:
        stream = container.add_stream(codec, fps, _OPTIONS.get(codec, {}) | (coding or {}), width=width, height=height)
        stream.pix_fmt, stream.codec_context.thread_count = pixels, 1
        if codec not in _OPTIONS:
            stream.codec_context.qmin, stream.codec_context.qmax, stream.bit_rate = 2, 3, 5_000_000
        stream.codec_context.gop_size = 12
        tick = 1 / Fraction(fps) if times is None else Fraction(1, TICKS)
        stream.codec_context.time_base = tick
        if display:
            stream.set_display_rotation(*display)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts, frame.time_base = number if times is None else round(times[number] * TICKS), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_images(folder, pictures, name="frame{}.png", first=1):
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures, first):
        Image.fromarray(picture).save(folder / name.format(number), compress_level=1, quality=95)
    return folder


def resized(pictures, width, height):
    return np.array([Image.fromarray(picture).resize((width, height), Image.BICUBIC) for picture in pictures])


def counting(frames, side=32):
    """Grey pictures whose brightness tells their number."""
    return np.full((frames, side, side, 3), 4 * np.arange(frames).reshape(-1, 1, 1, 1), np.uint8)


def errors(points, expected):
    """For each frame, the points' mean distance in the picture, as a share of the outer eye distance."""
    eyes = np.linalg.norm(expected[:, 33, :2] - expected[:, 263, :2], axis=1)
    return np.linalg.norm(points[..., :2] - expected[..., :2], axis=2).mean(axis=1) / eyes


def wincing(pictures, points, strength):
    """The brows pulled down in the pixels, rising and falling, by at most `strength` times 6% of the eye distance."""
    rows, columns = np.indices(pictures.shape[1:3], np.float32)
    warped = []
    for picture, face, share in zip(pictures, points, np.hanning(len(pictures)), strict=True):
        eyes = np.linalg.norm(face[33, :2] - face[263, :2])
        x, y, _ = face[[105, 107, 336, 334]].mean(axis=0)
        near = np.exp(-(((columns - x) / (0.6 * eyes)) ** 4) - ((rows - y) / (0.15 * eyes)) ** 2)
        above, part = np.divmod((rows - 0.06 * eyes * strength * share * near).clip(0, len(rows) - 1.01), 1)
        upper, lower = (picture[above.astype(int) + step, columns.astype(int)] for step in (0, 1))
        warped.append((upper * (1 - part[..., None]) + lower * part[..., None]).round().astype(np.uint8))
    return warped
