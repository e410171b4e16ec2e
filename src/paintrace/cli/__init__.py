"""The `paintrace` command.

Each subcommand is a module with `add_arguments` and `execute`, whose docstring is its help. Heavy libraries are
imported inside `execute`, so that the help comes at once.
"""

import argparse
import os
import sys
from collections.abc import Sequence

from paintrace import __version__
from paintrace.cli import actions, check, download_model, export, init, predict, run, simulate, track, view
from paintrace.errors import InputError

COMMANDS = {
    module.__name__.rpartition(".")[2].replace("_", "-"): module
    for module in (init, view, check, run, predict, actions, track, download_model, export, simulate)
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals


def main(words: Sequence[str] | None = None) -> int:
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]  # it may be a CSV
    try:
        name, arguments = _parse(list(sys.argv[1:] if words is None else words))
        status = COMMANDS[name].execute(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (InputError, OSError, UnicodeError, MemoryError) as error:
        print(f"paintrace: {str(error) or 'out of memory'}", file=sys.stderr)
        return 1
    return status or 0


def _parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    parser = argparse.ArgumentParser(
        prog="paintrace",
        description="Estimate self-reported pain from facial landmarks.",
        epilog="`paintrace run` shows a demo, and `paintrace COMMAND --help` explains a command.",
    )
    parser.add_argument("--version", action="version", version=f"paintrace {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        summary, _, details = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=details,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
    if not words or words[0] not in COMMANDS:
        parser.parse_args(words or ["--help"])  # exits, with the help, the version or the mistake
    name, *rest = words
    if name == "run" and {"-h", "--help"}.isdisjoint(rest):
        return name, argparse.Namespace(words=rest)  # Snakemake's flags are not ours to parse
    return name, commands.choices[name].parse_intermixed_args(rest)
