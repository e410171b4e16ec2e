"""Finding things in users' folders without opening a recording."""

# ruff: noqa: PTH110, PTH113, PTH114, PTH118, PTH120  # on BioVid's 8,700 clips, pathlib would add half a second
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from paintrace.errors import InputError
from paintrace.files.folders import is_clutter
from paintrace.recordings.sample import TRIM_ENDING, is_trim_file

SIMULATED_MARKER = "SIMULATED"


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that ignores case and compares numbers by value, as listings are sorted.

    Parameters
    ----------
    name : str

    Examples
    --------
    >>> sorted(["s10", "S2", "s1"], key=natural_order)
    ['s1', 'S2', 's10']
    """
    parts = re.split(r"([0-9]{1,100})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def root_folder(path: str, kind: str) -> Path:
    if not Path(path).is_dir():
        raise InputError(f"{path} is not a folder. Set `dataset.path` to the root of the `{kind}` data.")
    return Path(path)


def unreadable(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}. Check the path and its permissions."


def existing_spelling(path: str) -> str | None:
    """The path as the disk has it: a copy from macOS keeps its accents in another Unicode form."""
    if os.path.exists(path):
        return path
    spellings = (unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
    return next((spelling for spelling in spellings if Path(spelling).exists()), None)


def children(folder: Path) -> list[Path]:
    """What a folder holds, without the litter of operating systems; nothing if it is no folder."""
    if not folder.is_dir():
        return []
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def subfolders(folder: Path) -> list[Path]:
    return [path for path in children(folder) if path.is_dir()]


def undoubled(folder: Path) -> Path:
    """Unpacking an archive into a folder of its own name gives X/X."""
    return folder / folder.name if (folder / folder.name).is_dir() else folder


def with_trim_files(sources: tuple[str, ...]) -> tuple[str, ...]:
    """The sources, followed by the files that trim them: SOURCE.clip.json beside one, or clip.json inside a folder.

    Parameters
    ----------
    sources : tuple of str
        The paths of one recording.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Path(folder, "a.csv.clip.json").touch()
    ...     [Path(source).name for source in with_trim_files((f"{folder}/a.csv",))]
    ['a.csv', 'a.csv.clip.json']
    """
    beside = [source + joint + TRIM_ENDING for source in sources for joint in (".", "/")]
    return tuple(dict.fromkeys([*sources, *filter(os.path.isfile, beside)]))


def trim_files(sources: Iterable[str]) -> list[str]:
    return [source for source in sources if is_trim_file(source)]


def marked_simulated(paths: Iterable[str | Path]) -> bool:
    """Whether a simulator's marker lies in or above any of the paths, or what they link to.

    Parameters
    ----------
    paths : iterable of str or Path
        Files or folders.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Path(folder, "SIMULATED").touch()
    ...     marked_simulated([f"{folder}/p1/day1.csv"])
    True
    """
    given = [str(path) for path in paths]
    seen: set[str] = set()
    for path in (*given, *real_paths(given)):
        while path not in seen:
            if os.path.isfile(os.path.join(path, SIMULATED_MARKER)):
                return True
            seen.add(path)
            path = os.path.dirname(path)
    return False


def real_paths(paths: Iterable[str]) -> Iterator[str]:
    """Each path with its links followed. A folder that many of them share is looked up once."""
    real_folder = cache(os.path.realpath)
    for path in paths:
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or os.path.islink(path):
            yield os.path.realpath(path)
        else:
            yield os.path.join(real_folder(folder), name)
