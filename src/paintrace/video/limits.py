"""The largest videos that are tracked."""

from paintrace.errors import InputError

MOST_SIDE = 4096
MOST_PIXELS = MOST_SIDE**2
MOST_HOURS = 4
MOST_STORED_FRAMES = 1_000_000  # in the file, tracked or not
MOST_TRACKED_FRAMES = 40_000
MOST_IMAGE_BYTES = 128 * 2**20


def check_picture(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise InputError(
            f"has pictures of {width} × {height}, more pixels than the limit of {MOST_SIDE} × {MOST_SIDE}. "
            "Save it at a smaller size."
        )


def check_length(seconds: float, frames: int) -> None:
    if seconds > MOST_HOURS * 3600 or frames > MOST_STORED_FRAMES:
        raise InputError(
            f"is longer than the limit of {MOST_HOURS} hours or {MOST_STORED_FRAMES:,} frames. "
            "Split it into shorter ones."
        )


def check_tracked(frames: int) -> None:
    if frames > MOST_TRACKED_FRAMES:
        raise InputError(
            f"has {frames:,} frames to track, over the limit of {MOST_TRACKED_FRAMES:,}. "
            "Give it a start and an end, lower the frame rate, or split it."
        )
