"""Long jobs say how far they are; short ones stay quiet."""

import sys
import threading
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
_SECONDS = 15  # before the first line, and between lines

tqdm.set_lock(threading.RLock())  # its own is a semaphore between processes, which Ctrl-C leaks


class _Lines:
    """Several jobs share one terminal, so each update is a line of its own."""

    def write(self, text: str) -> None:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    line = "{desc}: {n_fmt} of {total_fmt} after {elapsed}, about {remaining} left"
    # With `position`, one that runs inside another does not try to move the cursor.
    pace = {"delay": _SECONDS, "mininterval": _SECONDS, "maxinterval": 3600}
    return tqdm(items, what, total, file=_Lines(), position=0, bar_format=line, **pace)
