"""Run a study, or the demo without one.

All other flags and targets go to Snakemake; `snakemake --help` lists them.
Results are written to results/NAME/ in the working folder.

examples:
  paintrace run
  paintrace run study.yaml --cores 8
  paintrace run study.yaml --dry-run
  paintrace run study.yaml results/NAME/metrics.csv
  paintrace run study.yaml --config calibration=subject
  paintrace run study.yaml --profile slurm
"""

import argparse
import gc
import io
import signal
import sys
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from paintrace.cli.options import STUDY_NAME
from paintrace.errors import InputError
from paintrace.numerics.cores import usable_cores

FULL_LOG = "--full-log"
STOPPED = "paintrace: Stopped. Finished jobs are kept, as are the earlier results.\nRun the same command to go on."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [STUDY] [--cores N] [Snakemake flags and targets]"
    parser.add_argument(
        "study",
        metavar="STUDY",
        nargs="?",
        help=f"a study file, or a folder with {STUDY_NAME}; of several, the last wins",
    )
    parser.add_argument("-c", "--cores", metavar="N", help="how many cores to use (default: all)")
    parser.add_argument("-n", "--dry-run", action="store_true", help="list the jobs, and run none")
    parser.add_argument("--profile", metavar="NAME", help="a Snakemake profile; `slurm` submits to a SLURM cluster")
    parser.add_argument(FULL_LOG, action="store_true", help="show Snakemake's log instead of the progress")


def execute(arguments: argparse.Namespace) -> int:
    try:
        return _run(arguments.words)
    except KeyboardInterrupt:
        print(STOPPED, file=sys.stderr)
        raise
    finally:
        gc.freeze()  # or Python would search all of Snakemake's objects once more as it exits


def _run(words: list[str]) -> int:
    gc.set_threshold(100_000)  # Snakemake's modules and jobs are many objects that stay, so collecting often is wasted
    from paintrace.cli.run_words import may_submit, snakemake_words
    from paintrace.pipeline import adapter

    if not may_submit(words):
        adapter.stay_offline()
    studies, command = snakemake_words([word for word in words if word != FULL_LOG])
    for study in studies:
        _require_readable(study)
    parser, settings = _parsed(command)
    if settings.cores is None and settings.jobs is None:  # known only now, since a profile may set them
        settings.cores = usable_cores()
    if not may_submit(words) and not any(word.startswith("--max-jobs") for word in words):
        settings.max_jobs_per_timespan = None  # it spares a cluster's queue, and its timer holds up the exit a second
    if FULL_LOG in words or settings.verbose or settings.dryrun:
        return 0 if adapter.run_command(parser, settings) else 1
    return 0 if _run_calmly(parser, settings) else 1


def _run_calmly(parser: Any, settings: Any) -> bool:
    from paintrace.cli.terminal import CalmTerminal
    from paintrace.pipeline import adapter

    terminal = CalmTerminal(min(settings.cores or settings.jobs, 1000))

    def interrupt(*_: object) -> None:
        """Snakemake catches the interruption, and would report it as failed jobs."""
        terminal.is_interrupted = True
        raise KeyboardInterrupt

    handler = signal.signal(signal.SIGINT, interrupt)
    try:
        with terminal:
            succeeded = adapter.run_command(parser, settings)
    finally:
        signal.signal(signal.SIGINT, handler)
    if terminal.is_interrupted:
        raise KeyboardInterrupt
    if not succeeded:
        terminal.explain_failure()
    return succeeded


def _parsed(command: list[str]) -> tuple[Any, Any]:
    """Without Snakemake's remark on the profiles, unless it finds a mistake."""
    from paintrace.pipeline import adapter

    remarks = io.StringIO()
    try:
        with redirect_stderr(remarks):
            return adapter.parse_command(command)
    except SystemExit:
        print(remarks.getvalue(), end="", file=sys.stderr)
        raise
    except Exception as error:
        raise InputError(f"Snakemake cannot use these flags: {error}") from None


def _require_readable(study: Path) -> None:
    """Snakemake opens the file before the workflow does, and would answer a mistake with a traceback."""
    from paintrace.pipeline import adapter
    from paintrace.study.yaml_file import read_yaml

    read_yaml(study)
    try:
        adapter.require_config(study)
    except Exception as error:
        raise InputError(f"Snakemake cannot read {study} ({error}). Save it as UTF-8, with names in quotes.") from None
