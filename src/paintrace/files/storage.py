"""Files that are whole or absent, and arrays that need no pickle."""

import errno
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import msgspec

if TYPE_CHECKING:
    import numpy as np

Header = TypeVar("Header")
PathLike = str | os.PathLike[str]


@contextmanager
def writing(path: PathLike, private: bool = False) -> Iterator[IO[bytes]]:
    """The file appears under its name only once it is complete. A private one is its owner's alone."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{secrets.token_hex(4)}-{path.name}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            yield file
            file.flush()
            if partial.stat().st_size < file.tell():  # np.save writes around `file`, and misses a failure at the end
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(file)  # or a node that loses power could leave the name without the contents
        partial.replace(path)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise OSError(error.errno or errno.EIO, error.strerror or f"Cannot write ({error})", str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def destination(path: Path) -> Path:
    """The name that a partial file, such as a killed job leaves, was to get. Any other file has its name already."""
    return path.with_name(re.sub(r"^\.partial-[0-9a-f]{8}-", "", path.name))


def write_text(path: PathLike, text: str, private: bool = False) -> None:
    with writing(path, private) as file:
        file.write(text.encode())


def save_arrays(path: PathLike, header: Any, arrays: "Mapping[str, np.ndarray]") -> None:
    """An .npz with a JSON header. Arrays derive from faces, so the file is private."""
    import numpy as np

    members: dict[str, Any] = {"header": np.frombuffer(msgspec.json.encode(header), np.uint8), **arrays}
    with writing(path, private=True) as file:
        np.savez(file, allow_pickle=False, **members)


@contextmanager
def open_arrays(path: PathLike, kind: type[Header]) -> "Iterator[tuple[Header, Mapping[str, np.ndarray]]]":
    """The header, and the arrays, each of which is read when it is asked for."""
    import numpy as np

    with np.load(path, allow_pickle=False) as arrays:
        yield msgspec.json.decode(arrays["header"].tobytes(), type=kind), arrays


def load_header(path: PathLike, kind: type[Header]) -> Header:
    with open_arrays(path, kind) as (header, _):
        return header
