"""Which study file a folder of results belongs to, so that another study of the same name cannot replace them."""

import os
from pathlib import Path

from paintrace.errors import InputError
from paintrace.files.storage import write_text

_OWNER = ".study"  # holds the study file's path from here, which stays true when both are moved or copied together


def require_owner(folder: Path, study_file: Path | None) -> None:
    """A study whose file is gone was moved or deleted, so any file may take its results over."""
    owner = _owner_of(folder)
    if owner and owner.exists() and not (study_file and owner.samefile(study_file)):
        raise InputError(
            f"{folder} holds the results of another study of the same name, {owner}. Give "
            f"{study_file or 'this study'} a `name` of its own, or run it from another folder. "
            f"To replace those results instead, delete {folder}."
        )


def record_owner(folder: Path, study_file: Path | None) -> None:
    if study_file and _owner_of(folder) != study_file.resolve():
        write_text(folder / _OWNER, os.path.relpath(study_file.resolve(), folder.resolve()) + "\n")


def _owner_of(folder: Path) -> Path | None:
    if not (folder / _OWNER).is_file():
        return None
    return (folder.resolve() / (folder / _OWNER).read_text(encoding="utf-8").removesuffix("\n")).resolve()
