"""Files that are whole or absent, and arrays that need no pickle."""

import os
import tempfile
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
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder, path.name)
        partial.touch(0o600 if private else 0o666)
        with partial.open("wb") as file:
            yield file
        partial.replace(path)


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
