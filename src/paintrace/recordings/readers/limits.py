"""The largest inputs that are read, so that one recording fits in 2 GB of memory."""

from paintrace.errors import InputError

MIB = 2**20
MOST_FRAMES = 40_000
MOST_VALUES = 60_000_000  # frames × coordinates
MOST_ROWS = 4_000_000  # of a table with a row per landmark
MOST_FILES = 3 * MOST_FRAMES  # in a folder or zip, which may also hold images
MOST_FILE_BYTES = 256 * MIB
MOST_FRAME_FILE_BYTES = 1 * MIB
MOST_ZIP_BYTES = 512 * MIB
MOST_UNPACKED_BYTES = 1024 * MIB

ADVICE = "Split the recording into shorter ones."


def check_frames(frames: int, values_per_frame: int = 1) -> None:
    most = min(MOST_FRAMES, MOST_VALUES // max(values_per_frame, 1))
    if frames > most:
        raise InputError(f"has {frames:,} frames, over the limit of {most:,}. {ADVICE}")


def check_rows(rows: int, most: int) -> None:
    if rows > most:
        raise InputError(f"has more than the limit of {most:,} rows. {ADVICE}")


def check_bytes(size: int, most: int, what: str) -> None:
    if size > most:
        raise InputError(f"{what} is larger than the limit of {most // MIB:,} MiB. {ADVICE}")
