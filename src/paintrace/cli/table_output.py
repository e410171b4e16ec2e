"""Where `predict` and `actions` put their tables: a file, or standard output."""

import sys
from collections.abc import Iterable
from pathlib import Path

from paintrace.files.storage import writing


def write_table(output: Path | None, pieces: Iterable[str], contents: str, private: bool = False) -> None:
    """`pieces` are a CSV's text, and `contents` what it holds, as in "the scores"."""
    if output is None:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
        return
    with writing(output, private) as file:
        file.writelines(piece.encode(errors="surrogateescape") for piece in pieces)  # a file's name may be no UTF-8
    print(f"Wrote {contents} to {output}", file=sys.stderr)
