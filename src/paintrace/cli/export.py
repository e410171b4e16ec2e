"""Pack a study in Lee et al.'s layout into a stage folder, to hand over.

FOLDER gets stage/ with each recording's face.zip, pose.zip and clip.json, the
scores and a study.yaml. Videos, unrated recordings, and excluded ones with their
scores stay behind.

example:
  paintrace export study.yaml handover --recipient colleague@example.org
"""

import argparse
from pathlib import Path

from paintrace.cli.options import add_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new folder, outside the data set")
    parser.add_argument("-r", "--recipient", metavar="KEY", help="encrypt the zips for this key in your gpg keyring")


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.stage_folder import SCORES, export_study
    from paintrace.study.loading import load_study

    count = export_study(load_study([arguments.study]), arguments.folder, arguments.recipient)
    print(f"Packed {count:,} recordings into {arguments.folder}")
    if arguments.recipient:
        print(f"The zips are encrypted. {SCORES}, the trims and the files' names, which hold dates, are not.")
