"""Score new recordings with a saved model.

A sheet needs a `path` column, and may have `sequence`, `subject`, `start`, `end`,
`fps` and `reference`. A model with calibration needs a sheet with `subject`.
This is research software, not a medical device.

examples:
  paintrace predict results/NAME/model.npz samples.csv --output scores.csv
  paintrace predict results/NAME/model.npz takes/*.csv
  paintrace predict results/NAME/model.npz night.mp4 --window 10
"""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence

from paintrace.cli.inputs_option import add_inputs, columns_of_sheet
from paintrace.cli.options import add_cores, add_reading, positive, reading_keys
from paintrace.cli.outputs import require_replaceable
from paintrace.errors import some_of
from paintrace.numerics.cores import usable_cores

MOST_NAMED = 10
SCORES_HEADER = rb"sequence,subject,(start,end,)?prediction,lower,upper,unfamiliar,intercept,"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model.npz of a study that ran `recommended`")
    add_inputs(parser)
    parser.add_argument(
        "--window",
        type=positive,
        metavar="SECONDS",
        help="give a row for each window (default: for very long recordings)",
    )
    add_cores(parser)
    add_reading(parser)


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.cli.inputs import samples_of
    from paintrace.cli.table_output import write_table
    from paintrace.files.csv_files import csv_text
    from paintrace.methods.recommended.model_file import load_model
    from paintrace.recommended.predict import NOTICE, columns_of, score_samples

    model = load_model(arguments.model)
    samples, references = samples_of(arguments.inputs, arguments.fps, columns_of_sheet(arguments))
    if arguments.output:
        sources = [source for sample in samples for source in sample.sources]
        inputs = [arguments.model, *arguments.inputs, *sources]
        require_replaceable(arguments.output, inputs, "a table of scores", SCORES_HEADER)
    threads = arguments.cores or usable_cores()
    rows = score_samples(
        model, samples, references, window=arguments.window, threads=threads, **reading_keys(arguments)
    )
    write_table(arguments.output, [csv_text(columns_of(model), rows)], "the scores")
    print(*_warnings(rows, model.about.simulated), NOTICE, sep="\n", file=sys.stderr)


def _warnings(rows: Sequence[Mapping[str, object]], simulated: bool) -> Iterator[str]:
    if simulated:
        yield "Warning: the model was trained on simulated data, so its scores say nothing about real people."
    if names := [str(row["sequence"]) for row in rows if row["unfamiliar"]]:
        yield (
            f"Warning: unlike anything in training, so do not trust the score or interval "
            f"({len(names)} of {len(rows)}, marked `unfamiliar`): {some_of(list(dict.fromkeys(names)), MOST_NAMED)}"
        )
