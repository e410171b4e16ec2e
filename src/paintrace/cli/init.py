"""Write a study and a sheet for a folder of videos or landmark files.

FOLDER gets a commented study.yaml, and samples.csv with a line for each recording
and the labels left to fill. Subjects are filled in if recordings are gathered in a
folder for each person, or from their names with --pattern. Nothing is overwritten.

examples:
  paintrace init recordings
  paintrace init recordings --pattern '{subject}_{visit}.csv'
"""

import argparse
import shlex
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, nargs="?", default=".", help="default: the working folder"
    )
    parser.add_argument(
        "-p", "--pattern", help="how the recordings' paths end, with a column's name in braces and * for anything"
    )


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.finder import MOST_SHOWN
    from paintrace.cli.starter import LABEL, SHEET, STUDY, start_study
    from paintrace.errors import some_of

    started = start_study(arguments.folder, arguments.pattern)
    study, sheet = arguments.folder / STUDY, arguments.folder / SHEET
    for heading, reasons in (("Skipped", started.skipped), ("Left cells empty:", started.unfilled)):
        for reason in reasons[:MOST_SHOWN]:
            print(heading, reason)
        if len(reasons) > MOST_SHOWN:
            print(heading, f"{len(reasons) - MOST_SHOWN:,} more files.")
    print(f"Wrote {study}, and {sheet} with {len(started.lines):,} recordings.\n\nIn {sheet}:")
    subjects = list(dict.fromkeys(line["subject"] for line in started.lines if line["subject"]))
    if subjects:
        origin = "the pattern" if "subject" in started.from_pattern else "folders' names"
        print(f"- Check `subject`, which was taken from {origin}: {some_of(subjects, MOST_SHOWN)}")
    if not all(line["subject"] for line in started.lines):
        print("- Fill in `subject` with whose face each recording shows.")
    print("  One person must have one name, or they are both trained and tested on.")
    action = "Check" if LABEL in started.from_pattern else "Fill in"
    print(f"- {action} `{LABEL}`, from 0 to 10. For another scale, change `scale` in {study}.")
    print(f"\nThen: paintrace check {shlex.quote(str(study))}")
