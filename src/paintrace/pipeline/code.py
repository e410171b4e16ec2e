"""A digest of the code behind a job: the files that it imports, directly or not, and its libraries' versions."""

import hashlib
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from paintrace.files.memo import Memo
from paintrace.pipeline.imports import imported_names
from paintrace.pipeline.plan import digest

SOURCES = Path(__file__).parents[2]  # the folder that holds the package
# These change no number, so a new version of them reruns nothing.
_PLUMBING = {"paintrace.errors", "paintrace.files.progress", "paintrace.numerics.cores", "paintrace.pipeline.job"}
_PLUMBING |= {"msgspec", "platformdirs", "threadpoolctl", "tqdm"}
# It tracks a video that is read directly. Jobs read the files of the rule `track` instead.
_NOT_RUN_BY_JOBS = {"paintrace.recordings.readers.formats.video"}
_PASSED_OVER = _PLUMBING | _NOT_RUN_BY_JOBS | sys.stdlib_module_names
# What to pip install for an import, if it has another name or does its work through another library.
_DISTRIBUTIONS = {
    "numba": ("numba", "llvmlite"),
    "PIL": ("pillow",),
    "sklearn": ("scikit-learn", "scipy"),
    "yaml": ("pyyaml",),
}


class Code:
    """Follows imports within some folders. A module that is in none of them belongs to a library."""

    def __init__(self, folders: Sequence[Path] = (SOURCES,), packages: Collection[str] | None = ("paintrace",)) -> None:
        """Only `packages` are followed, or with None, all that the folders hold."""
        self._folders, self._packages = folders, packages
        self._memo = Memo(f"imports-{digest(list(map(str, folders)))}", list[str])
        self._source = cache(self._read_source)
        self._imports = cache(self._find_imports)
        self.file_of = cache(self._find_file)
        self._data_digest = cache(_data_digest)

    def digest(self, files: Iterable[Path], libraries: Collection[str] | None = None) -> str:
        """With `libraries`, only their versions count, and not Python's."""
        reached, imported = self.reach(files)
        versions = [versions_of(name) for name in sorted(imported if libraries is None else libraries)]
        python = sys.version_info[:2] if libraries is None else ()
        sources = sorted((file.name, self._source(file)[0]) for file in reached)
        data = sorted(map(self._data_digest, {file.parent for file in reached}))
        return digest(sources, data, versions, python)

    def reach(self, files: Iterable[Path]) -> tuple[set[Path], set[str]]:
        """These files with all that they import; and the libraries' import names."""
        waiting, reached, libraries = set(files), set(), set()
        while waiting:
            file = waiting.pop()
            reached.add(file)
            imported_files, imported_libraries = self._imports(file)
            waiting |= imported_files - reached
            libraries |= imported_libraries
        return reached, libraries

    def save(self) -> None:
        self._memo.save()

    def _find_imports(self, file: Path) -> tuple[set[Path], set[str]]:
        """The files and the libraries that this one imports directly."""
        files, libraries = set(), set()
        for name in self._source(file)[1]:
            top = name.partition(".")[0]
            if name in _PASSED_OVER or top in _PASSED_OVER:
                continue
            found = self.file_of(name) if top else self._relative_file(name, file)
            if found:
                files.add(found)
            elif top and not self.file_of(top):
                libraries.add(top)
        return files, libraries

    def _read_source(self, file: Path) -> tuple[str, list[str]]:
        """Its checksum, and what it imports."""
        source = file.read_bytes()
        checksum = hashlib.sha256(source).hexdigest()
        return checksum, self._memo.answer(str(file), checksum, lambda: imported_names(source))

    def _find_file(self, module: str) -> Path | None:
        if self._packages is not None and module.partition(".")[0] not in self._packages:
            return None
        found = (_module_file(folder, module) for folder in self._folders)
        return next(filter(None, found), None)

    @staticmethod
    def _relative_file(name: str, importer: Path) -> Path | None:
        module = name.lstrip(".")
        return _module_file(importer.parents[len(name) - len(module) - 1], module)


def _module_file(folder: Path, module: str) -> Path | None:
    path = os.path.join(folder, *module.split("."))  # noqa: PTH118  # most names are no module, and pathlib is slow
    found = next(filter(os.path.isfile, (f"{path}/__init__.py", f"{path}.py")), None)
    return Path(found) if found else None


def _data_digest(folder: Path) -> str:
    """Only a package has data of its own. Any other folder may be the study's, with its recordings."""
    files = _data_files(folder) if (folder / "__init__.py").exists() else ()
    return digest([(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files])


def _data_files(folder: Path) -> Iterator[Path]:
    """A package's templates and the like: all but Python, here and in subfolders that are no packages."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__" or path.suffix == ".py":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _data_files(path)


@cache
def versions_of(library: str) -> dict[str, str | None]:
    """By distribution. An optional library that is not installed has None."""
    versions: dict[str, str | None] = {}
    for name in _DISTRIBUTIONS.get(library, (library,)):
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            versions[name] = None
    return versions
