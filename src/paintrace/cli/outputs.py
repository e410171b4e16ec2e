"""Where a command may write."""

from collections.abc import Iterable
from pathlib import Path

from paintrace.errors import InputError


def require_apart(output: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output file that is an input, or lies in one, under any spelling or link."""
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is not a file. Give `--output` the name of one.")
    places = [place for place in (output.resolve(), *output.resolve().parents) if place.exists()]
    for path in map(Path, inputs):
        if path.exists() and any(map(path.samefile, places)):
            relation = "lies in" if path.is_dir() else "is"
            raise InputError(f"{output} {relation} the input {path}. Choose another `--output`.")
