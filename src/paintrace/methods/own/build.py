"""From `module:Class` in a study to a method, with a digest of its code."""

import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from paintrace.errors import InputError
from paintrace.methods.base import Method
from paintrace.methods.own.method import Estimator, OwnMethod
from paintrace.pipeline.code import Code
from paintrace.pipeline.plan import digest

if TYPE_CHECKING:
    from paintrace.study.settings import Study

_distributions_by_import = cache(metadata.packages_distributions)


def own_methods_of(name: str, study: "Study", features: str) -> Iterator[Method]:
    source_digest = _source_digest(name, study.python_path)
    estimator = Estimator(features=features, target=name, source_digest=source_digest, seed=study.seed)
    yield OwnMethod(features=features, estimator=estimator)


def _source_digest(target: str, python_path: Sequence[str]) -> str:
    """Of the module and all that it imports: the user's files by their content, and libraries by their release."""
    module = target.split(":")[0]
    top = module.partition(".")[0]
    folders = [Path(folder).absolute() for folder in [*python_path, *sys.path] if not _holds_libraries(folder)]
    while True:
        code = Code(folders, packages=None)
        files, libraries = _reach(code, module, python_path)
        if not code.file_of(top):
            libraries.add(top)
        # An editable install, or a package that was copied in by hand, lies where no folder so far leads.
        further = {_folder_of(library) for library in libraries if not _releases(library)} - {None, *folders}
        if not further:
            break
        folders += sorted(filter(None, further))
    if not code.file_of(top) and not _releases(top):
        raise InputError(f"Cannot find the module of the method `{target}`. Put {top}.py beside the study.")
    code.save()
    return digest(code.digest(files), [_releases(library) for library in sorted(libraries)])


def _reach(code: Code, module: str, python_path: Sequence[str]) -> tuple[set[Path], set[str]]:
    """With its neighbours and the whole of each package, as code may import those by a computed name."""
    files = {file for folder in python_path for file in Path(folder).glob("*.py")}
    files.update(filter(None, [code.file_of(module)]))
    while True:
        reached, libraries = code.reach(files)
        packages = {file.parent for file in reached if file.with_name("__init__.py").exists()}
        packages = {folder for folder in packages if "paintrace" not in _package_path(folder)}
        reached.update(file for package in packages for file in package.glob("*.py"))
        reached.update(file for package in packages for file in package.parent.glob("__init__.py"))
        if reached == files:
            return files, libraries
        files = reached


def _package_path(folder: Path) -> Iterator[str]:
    while (folder / "__init__.py").exists():
        yield folder.name
        folder = folder.parent


def _holds_libraries(folder: str) -> bool:
    places = map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib"))
    return any(map(Path(folder).is_relative_to, places)) or Path(folder).name in ("site-packages", "dist-packages")


@cache
def _releases(library: str) -> list[str]:
    """The list of files and checksums of each distribution that has installed it. An editable one installs none."""
    records = [
        metadata.distribution(name).read_text("RECORD") or "" for name in _distributions_by_import().get(library, [])
    ]
    return [record for record in records if "__editable__" not in record]


def _folder_of(library: str) -> Path | None:
    found = find_spec(library)
    if found is None or not found.origin or not found.origin.endswith(".py"):
        return None
    return Path(found.origin).parents[1 if found.submodule_search_locations else 0]
