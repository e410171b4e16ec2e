"""Where a command may write."""

import re
from collections.abc import Iterable
from pathlib import Path

from paintrace.errors import InputError

_HEAD_BYTES = 4096


def require_replaceable(output: Path, inputs: Iterable[str | Path], kind: str, beginning: bytes) -> None:
    """Refuse an output that is or lies in an input, or that would replace anything but an earlier output.

    `kind` says what the command writes, as in "a table of scores". `beginning` is a regular expression that
    matches at the start of every such file, and of no other.
    """
    _require_apart(output, inputs)
    if not output.exists() and not output.is_symlink():
        return
    if not output.is_file():
        raise InputError(f"{output} is not a file. Give `--output` the name of one.")
    with output.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head and not re.match(beginning, head, re.DOTALL):
        raise InputError(f"{output} exists, and is not {kind} from paintrace. Choose another `--output`.")


def _require_apart(output: Path, inputs: Iterable[str | Path]) -> None:
    """Under any spelling or link."""
    places = [place for place in (output.resolve(), *output.resolve().parents) if place.exists()]
    for path in map(Path, inputs):
        if path.exists() and any(map(path.samefile, places)):
            relation = "lies in" if path.is_dir() else "is"
            raise InputError(f"{output} {relation} the input {path}. Choose another `--output`.")
