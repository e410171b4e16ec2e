"""Arguments that several commands take."""

import argparse
import math
import re
from pathlib import Path
from typing import Any

STUDY_NAME = "study.yaml"


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def image_size(text: str) -> tuple[float, float]:
    sides = re.split("[xX×,]", text)
    if len(sides) != 2:
        raise argparse.ArgumentTypeError(f"{text} is not a width and a height, like 1280x720")
    return positive(sides[0]), positive(sides[1])


def study_file(text: str) -> Path:
    """A folder stands for the study in it."""
    return Path(text, STUDY_NAME) if Path(text).is_dir() else Path(text)


def add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", type=study_file, help=f"a study file, or a folder with {STUDY_NAME}")


def add_cores(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-c", "--cores", type=count, metavar="N", help="how many cores to use (default: all allowed)")


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for files that do not say")
    group.add_argument("--fps", type=positive, help="the frame rate of files without times")
    group.add_argument(
        "--image-size", type=image_size, metavar="WIDTHxHEIGHT", help="in pixels, for coordinates divided by it"
    )
    group.add_argument(
        "--column-order",
        choices=("interleaved", "blocks"),
        help="of unnamed columns: x, y, x, y; or all x and then all y",
    )


def reading_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    """Without `--fps`, which describes a sample: as a reading key it would also resample."""
    return {key: value for key in ("image_size", "column_order") if (value := getattr(arguments, key))}
