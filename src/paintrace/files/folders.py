"""The files inside a folder, without those that operating systems leave there."""

import os
from collections.abc import Iterator


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or was added by the Finder."""
    return name.startswith(".") or name == "__MACOSX"


def files_inside(folder: str) -> Iterator[str]:
    """The files at any depth, as paths from the folder, in no set order. Links to folders are not followed."""
    prefixes = [""]
    while prefixes:
        prefix = prefixes.pop()
        with os.scandir(f"{folder}/{prefix}") as entries:
            for entry in entries:
                if is_clutter(entry.name):
                    continue
                if entry.is_file():
                    yield prefix + entry.name
                elif entry.is_dir(follow_symlinks=False):
                    prefixes.append(f"{prefix}{entry.name}/")
