"""Decode the wanted frames of a video file, with their own times, and as few others as its coding allows."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from paintrace.errors import InputError
from paintrace.video import limits
from paintrace.video.clips import Frame
from paintrace.video.container import FrameIndex, open_container, stamp_of, stated_duration, survey
from paintrace.video.cut_off import CUT_OFF, states_its_size
from paintrace.video.wanted import Selection, Wanted

_USUAL_FPS = 30.0  # only for a first estimate, where a header has no camera's rate
_FASTEST_FPS = 500
_MOST_DELAYED_FRAMES = 17  # that a decoder takes in until it gives one out
_FINE_SIDE = 720
_SECONDS_PER_PIXEL = 1.8e-9
_SECONDS_PER_BIT = 1.2e-8


@contextmanager
def open_video(path: Path, wanted: Wanted) -> Iterator["VideoFile"]:
    with open_container(path) as (container, stream):
        yield VideoFile(path, wanted, container, stream)


class VideoFile:
    """A `Clip` in a file."""

    def __init__(self, path: Path, wanted: Wanted, container: InputContainer, stream: av.VideoStream) -> None:
        self._path, self._wanted, self._container, self._stream = path, wanted, container, stream
        self.width, self.height = stream.codec_context.width, stream.codec_context.height
        limits.check_picture(self.width, self.height)
        if not self.width or not stream.time_base:
            raise InputError(
                f"has pictures that cannot be read, or that have more pixels than the limit of {limits.MOST_SIDE} × "
                f"{limits.MOST_SIDE}. Check that it plays, and save it again as H.264."
            )
        self._tick = float(stream.time_base)  # the unit of the stamps, in seconds
        self.pixel_aspect = float(stream.sample_aspect_ratio or 1)
        rate = float(stream.average_rate or stream.guessed_rate or 0)
        self._period = 1 / (rate if 0 < rate <= _FASTEST_FPS else _USUAL_FPS)
        self.fps: float | None = 1 / self._period
        self.duration = stated_duration(container, stream)
        limits.check_length(self.duration, stream.frames)
        self.wanted_frames = Selection(wanted, self._period).expected(self.duration)
        limits.check_tracked(self.wanted_frames)

    def decoding_seconds(self) -> float:
        frames = self.wanted_frames * Selection(self._wanted, self._period).stride
        bits = (self._container.bit_rate or 0) * frames * self._period
        return frames * self.width * self.height * _SECONDS_PER_PIXEL + bits * _SECONDS_PER_BIT

    def frames(self) -> Iterator[Frame]:
        with open_container(self._path) as (container, stream):
            contents = survey(container, stream)
        times = (contents.stamps - contents.stamps[0]) * self._tick
        if len(times) > 1:
            self._period = _usual_step(np.diff(times))
        self.fps, self.duration = 1 / self._period, float(times[-1]) + self._period
        limits.check_length(self.duration, len(times))
        plan = Selection(self._wanted, self._period)
        needed = [
            stamp for stamp, time in zip(contents.stamps.tolist(), times.tolist(), strict=True) if plan.takes(time)
        ]
        limits.check_tracked(len(needed))
        if not needed:
            return

        selection = Selection(self._wanted, self._period)
        for time, pixels in self._timed(contents, needed):
            if time >= selection.end:
                return
            if selection.takes(time):
                yield Frame(round(time / self._period), time, pixels)

    def _timed(self, contents: FrameIndex, needed: list[int]) -> Iterator[tuple[float, av.VideoFrame | None]]:
        """Each decoded frame's time, and its pixels unless they are damaged."""
        origin = int(contents.stamps[0]) if contents.exact else None
        time = -self._period
        is_damaged = False
        for pixels in self._decoded(contents, needed):
            if pixels is None:
                is_damaged = True
                continue
            limits.check_picture(pixels.width, pixels.height)
            # Frames are coded as changes to others, so damage lasts until the next key frame.
            is_damaged = pixels.is_corrupt or (is_damaged and not pixels.key_frame)
            stamp = self._shown_at(pixels, contents)
            if stamp is None:  # as for the last frames of an AVI
                time += self._period
            else:
                origin = stamp if origin is None else origin
                time = (stamp - origin) * self._tick
            yield time, None if is_damaged else pixels
        if is_damaged and not states_its_size(self._container):  # then this is the only sign
            raise InputError(CUT_OFF)

    def _shown_at(self, pixels: av.VideoFrame, contents: FrameIndex) -> int | None:
        if contents.exact:
            return pixels.pts
        if self._container.format.name == "avi":  # it stores only the times of decoding, and FFmpeg misplaces the rest
            return pixels.dts
        return pixels.best_effort_timestamp

    def _decoded(self, contents: FrameIndex, needed: list[int]) -> Iterator[av.VideoFrame | None]:
        """None stands for a packet that the decoder refuses."""
        decoder = self._stream.codec_context
        decoder.thread_count = 1  # clips run side by side
        decoder.options = {"max_pixels": str(limits.MOST_PIXELS)}
        may_skip = contents.exact and not _has_temporal_layers(decoder)
        if may_skip and min(self.width, self.height) >= _FINE_SIDE:
            # Smoothing the edges of blocks is a tenth of decoding. In frames that no other refers to, and that the
            # network sees shrunk, leaving it out hardly moves the points.
            decoder.options |= {"skip_loop_filter": "noref"}
        needed_stamps = set(needed)
        for packet in self._packets(contents, needed[0]):
            if may_skip:  # an unwanted frame is decoded only if others refer to it
                decoder.skip_frame = "DEFAULT" if packet.pts in needed_stamps else "NONREF"
            try:
                yield from decoder.decode(packet)
            except av.InvalidDataError:
                yield None

    def _packets(self, contents: FrameIndex, first_needed: int) -> Iterator[av.Packet]:
        """From a key frame before the first needed one. If stamps are not exact, also the first few, for the origin."""
        lead = 0 if contents.exact else _MOST_DELAYED_FRAMES
        margin = lead * self._period / self._tick
        earliest, latest = contents.stamps[0] + 2 * margin, first_needed - margin
        resume = max((stamp for stamp in contents.key_stamps if earliest < stamp <= latest), default=None)
        packets = self._container.demux(self._stream)
        if resume is not None:
            yield from islice(packets, lead)
            self._stream.codec_context.flush_buffers()
            yield from dropwhile(lambda packet: stamp_of(packet) != resume, packets)
        else:
            yield from packets


def _has_temporal_layers(decoder: av.VideoCodecContext) -> bool:
    """Then a frame that is marked as one that no other refers to may still be referred to from a higher layer."""
    if decoder.name != "hevc":
        return False
    configuration = decoder.extradata or b""  # of ISO 14496-15, whose byte 21 has the number of layers in bits 3 to 5
    return len(configuration) <= 21 or (configuration[21] >> 3) & 0b111 != 1


def _usual_step(steps: np.ndarray) -> float:
    """The mean of the steps that skip no frame, which averages out the rounding of timestamps."""
    return float(steps[steps < 1.5 * np.median(steps)].mean())
