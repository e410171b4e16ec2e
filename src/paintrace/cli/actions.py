"""Measure named facial actions in each frame, and write them as CSV.

It takes what `predict` takes: recordings, videos, or sheets with a `path` column.
The table has a row for each frame of each recording.

examples:
  paintrace actions clip.csv --output actions.csv
  paintrace actions takes/*.mp4 > actions.csv
"""

import argparse
import sys

from paintrace.cli.inputs_option import add_inputs, columns_of_sheet
from paintrace.cli.options import add_cores, add_reading, reading_keys
from paintrace.cli.outputs import require_replaceable
from paintrace.numerics.cores import usable_cores

ACTIONS_HEADER = rb"sequence,subject,time,brow_lowering,brow_knitting,"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_cores(parser)
    add_reading(parser)


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.inputs import samples_of
    from paintrace.cli.table_output import write_table
    from paintrace.trajectories.action_table import action_table

    samples, _ = samples_of(arguments.inputs, arguments.fps, columns_of_sheet(arguments))
    if arguments.output:
        sources = [source for sample in samples for source in sample.sources]
        require_replaceable(arguments.output, [*arguments.inputs, *sources], "a table of actions", ACTIONS_HEADER)
    pieces, notes = action_table(samples, arguments.cores or usable_cores(), **reading_keys(arguments))
    write_table(arguments.output, pieces, "the actions", private=True)
    sys.stderr.writelines(f"{note}\n" for note in notes)
