"""Write a page that plays recordings, and on which you can trim them.

A video is tracked, and its points are drawn over its own pictures.
The page works offline and only you can read it, as it holds faces. Mark a start and
an end, save the clip.json, and move it to where the page says. From then on, the
workflow and `paintrace predict` use only that part of the recording.

examples:
  paintrace view clip.mp4
  paintrace view takes/*.csv --output takes.html
  paintrace view take.csv --model results/NAME/model.npz
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from paintrace.cli.options import add_reading, positive, reading_keys
from paintrace.cli.outputs import require_replaceable
from paintrace.errors import InputError

if TYPE_CHECKING:
    from paintrace.recordings.sample import Sample
    from paintrace.viewer.curves import CurveScorer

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
    scoring = parser.add_argument_group("to show scores and facial actions over time")
    scoring.add_argument("--model", metavar="MODEL", help="the model.npz of a study that ran `recommended`")
    scoring.add_argument(
        "--window", type=positive, metavar="SECONDS", help="of each score (default: a training recording's length)"
    )
    scoring.add_argument(
        "--reference", metavar="RECORDING", help="the same person at rest, for a model with `reference` calibration"
    )
    add_reading(parser)


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.inputs import without_attached_trims
    from paintrace.viewer.page import write_page

    samples = [_sample(name, arguments.fps) for name in without_attached_trims(arguments.recordings)]
    inputs = [source for sample in samples for source in sample.sources]
    inputs += filter(None, [arguments.model, arguments.reference])
    require_replaceable(arguments.output, inputs, "a page of recordings", PAGE_HEAD)
    reading = {"features": arguments.features, **reading_keys(arguments)}
    write_page(arguments.output, samples, reading, _scorer(arguments))
    print(f"Open {arguments.output.absolute().as_uri()}")


def _sample(name: str, fps: float | None) -> "Sample":
    from msgspec.structs import replace

    from paintrace.cli.inputs import sample_at

    return replace(sample_at(name), fps=fps)


def _scorer(arguments: argparse.Namespace) -> "CurveScorer | None":
    if not arguments.model:
        if arguments.window or arguments.reference:
            raise InputError("`--window` and `--reference` say how to score. Name a model with `--model`.")
        return None
    from paintrace import load_model
    from paintrace.viewer.curves import CurveScorer

    model = load_model(arguments.model)
    reference = _sample(arguments.reference, arguments.fps) if arguments.reference else None
    return CurveScorer(model, arguments.window or model.window, reference, reading_keys(arguments))
