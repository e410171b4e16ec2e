"""The arguments of the commands that turn sheets and recordings into a table."""

import argparse
from pathlib import Path


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """`--column` is to a sheet without a study what `dataset.columns` is to one with."""
    parser.add_argument(
        "inputs", metavar="SHEET_OR_PATH", nargs="+", help="sheets of recordings, or their files, folders or zips"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="CSV", help="where to write (default: standard output)")
    parser.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="OURS=HEADER",
        help="a sheet's own header for one of our columns, as in path=file; `none` if it has no such column",
    )


def columns_of_sheet(arguments: argparse.Namespace) -> dict[str, str | None]:
    """Each of our columns that was named, with its header.

    Examples
    --------
    >>> parser = argparse.ArgumentParser()
    >>> add_inputs(parser)
    >>> columns_of_sheet(parser.parse_args(["a.csv", "--column", "Subject=Record ID", "--column", "end=none"]))
    {'subject': 'Record ID', 'end': None}
    """
    return dict(arguments.column)


def _column(text: str) -> tuple[str, str | None]:
    ours, _, header = (part.strip() for part in text.partition("="))
    if not ours or not header:
        raise argparse.ArgumentTypeError(f"{text} is not our name and the sheet's header, like path=file")
    return ours.lower(), None if header.lower() == "none" else header
