"""What every rule's script does around its one library call."""

import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from paintrace.errors import InputError

Settings = TypeVar("Settings")
MESSAGE_START = "paintrace: "  # of what a log holds for the user


def settings_of(snakemake: Any, kind: type[Settings]) -> Settings:
    return msgspec.json.decode(snakemake.params.settings, type=kind)


def tell(message: str) -> None:
    """In the terminal under Snakemake, and in the log, from which `paintrace run` shows it."""
    for stream in (sys.stdout, sys.stderr):
        print(MESSAGE_START + message, file=stream)


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """What the job prints goes to its log. What users can fix comes out as a message alone."""
    log = Path(snakemake.log[0])
    gc.set_threshold(100_000)  # imports and figures make many objects that stay, so collecting often is wasted
    try:
        with log.open("w", encoding="utf-8", errors="backslashreplace") as file, redirect_stdout(file):
            yield
            for library in filter(None, map(sys.modules.get, ("numpy", "numba", "sklearn"))):
                print(f"Used {library.__name__} {library.__version__} from {library.__path__[0]}")
    except (InputError, OSError, MemoryError) as error:
        message = MESSAGE_START + (str(error) or "out of memory")
        _leave(message + "\n", log)
        sys.exit(message)
    except Exception:
        _leave(traceback.format_exc(), log)
        raise
    gc.freeze()  # or Python would search them all once more as it exits


def _leave(text: str, log: Path) -> None:
    with suppress(OSError):  # the disk may be full
        log.write_text(text, encoding="utf-8", errors="backslashreplace")
