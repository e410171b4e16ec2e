"""Write a study and a sheet for a folder of recordings.

FOLDER gets a commented study.yaml, and samples.csv with a line for each recording
and the labels left to fill. Subjects are filled in if recordings are gathered in a
folder for each person. Nothing is overwritten.

example:
  paintrace init recordings
"""

import argparse
import shlex
from pathlib import Path

MOST_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, nargs="?", default=".", help="default: the working folder"
    )


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.starter import LABEL, SHEET, STUDY, start_study

    started = start_study(arguments.folder)
    study, sheet = arguments.folder / STUDY, arguments.folder / SHEET
    for reason in started.skipped[:MOST_SHOWN]:
        print(f"Skipped {reason}")
    if len(started.skipped) > MOST_SHOWN:
        print(f"Skipped {len(started.skipped) - MOST_SHOWN:,} more files.")
    print(f"Wrote {study}, and {sheet} with {started.recordings:,} recordings.\n\nIn {sheet}:")
    if not started.recordings:
        print("- Add a line for each recording. None was found in this folder.")
    if started.subjects:
        names = ", ".join(started.subjects[:MOST_SHOWN]) + ", ..." * (len(started.subjects) > MOST_SHOWN)
        print(f"- Check `subject`, which was taken from folders' names: {names}")
    else:
        print("- Fill in `subject` with whose face each recording shows.")
    print("  One person must have one name, or they are both trained and tested on.")
    print(f"- Fill in `{LABEL}`, from 0 to 10. For another scale, change `scale` in {study}.")
    print(f"\nThen: paintrace check {shlex.quote(str(study))}")
