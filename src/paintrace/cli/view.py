"""Write a page that plays recordings, and on which you can trim them.

A video is tracked, and its points are drawn over its own pictures.
The page works offline and only you can read it, as it holds faces. Mark a start and
an end, save the clip.json, and move it to where the page says. From then on, the
workflow and `paintrace predict` use only that part of the recording.

examples:
  paintrace view clip.mp4
  paintrace view takes/*.csv --output takes.html
"""

import argparse
from pathlib import Path

from paintrace.cli.options import add_reading, reading_keys
from paintrace.cli.outputs import require_replaceable

PAGE_HEAD = rb"<!doctype html>.*<title>paintrace view</title>"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings",
        metavar="RECORDING",
        nargs="+",
        help="a video, a folder of images, or a file, folder or zip of landmarks",
    )
    parser.add_argument("-o", "--output", type=Path, default="view.html", metavar="PAGE", help="default: view.html")
    parser.add_argument(
        "--features",
        choices=("auto", "2d", "3d", "mesh", "blendshapes"),
        default="auto",
        help="what to show (default: the first kind of points that the files hold, and any blendshapes)",
    )
    add_reading(parser)


def execute(arguments: argparse.Namespace) -> None:
    from msgspec.structs import replace

    from paintrace.cli.inputs import sample_at, without_attached_trims
    from paintrace.viewer.page import write_page

    samples = [replace(sample_at(name), fps=arguments.fps) for name in without_attached_trims(arguments.recordings)]
    sources = [source for sample in samples for source in sample.sources]
    require_replaceable(arguments.output, sources, "a page of recordings", PAGE_HEAD)
    write_page(arguments.output, samples, {"features": arguments.features, **reading_keys(arguments)})
    print(f"Open {arguments.output.absolute().as_uri()}")
