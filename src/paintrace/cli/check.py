"""Check a study and read all its recordings, without computing or writing any result.

It lists every problem, or says what the study holds and roughly what it will cost.
Of videos it reads the headers alone, and tracks nothing.

example:
  paintrace check study.yaml
"""

import argparse

from paintrace.cli.options import add_cores, add_study
from paintrace.numerics.cores import usable_cores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study(parser)
    add_cores(parser)


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.summary import summary_of
    from paintrace.cli.survey import survey
    from paintrace.study.loading import load_study

    print(*summary_of(survey(load_study([arguments.study]), arguments.cores or usable_cores())), sep="\n")
