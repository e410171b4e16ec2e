"""Write a simulated data set, with a study that runs on it.

`ward` is a clinic's own study: a sample sheet of 40 patients with one to six clips each.
The others have a published data set's layout and size. The size is printed first.
Accuracy on simulated faces says nothing about real patients.

example:
  paintrace simulate ward trial
  paintrace run trial/study.yaml
"""

import argparse
import shlex
from functools import partial

from paintrace.cli.options import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("ward", "unbc", "biovid", "lee"), help="whose layout to write")
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--subjects", type=count, metavar="N", help="how many people")
    parser.add_argument("--sequences", type=count, metavar="N", help="recordings of each person")
    parser.add_argument("--frames", type=count, metavar="N", help="the typical length of a recording")
    parser.add_argument(
        "--signal", type=float, default=1.0, help="how strongly pain shows; 0 for not at all (default: 1)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same files (default: 0)")
    parser.add_argument(
        "--openpose", action="store_true", help="unbc: also write OpenPose folders; ward, biovid: OpenPose zips instead"
    )
    parser.add_argument("--stage", action="store_true", help="lee: write the stage layout, not the raw one")


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.simulate import simulate

    study = simulate(**vars(arguments), report=partial(print, flush=True))
    print(f"Run it with: paintrace run {shlex.quote(str(study))}")
