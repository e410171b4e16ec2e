"""Long jobs say how far they are; short ones stay quiet."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


class _Lines:
    """Several jobs share one terminal, so each update is a line of its own."""

    def write(self, text: str) -> None:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    line = "{desc}: {n_fmt} of {total_fmt} after {elapsed}, about {remaining} left"
    return tqdm(items, what, total, file=_Lines(), delay=15, mininterval=15, maxinterval=3600, bar_format=line)
