"""From `module:Class` in a study to a method."""

import hashlib
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

from paintrace.errors import InputError
from paintrace.methods.base import Method
from paintrace.methods.own.method import Estimator, OwnMethod

if TYPE_CHECKING:
    from paintrace.study.settings import Study


def own_methods_of(name: str, study: "Study", features: str) -> Iterator[Method]:
    module = name.split(":")[0].split(".")[0]
    found = PathFinder.find_spec(module, [*study.python_path, *sys.path])
    if found is None:
        raise InputError(f"Cannot find the module of the method `{name}`. Put {module}.py beside the study.")
    # Its neighbours count too, as it may import them.
    folders = [*map(Path, study.python_path)]
    files = {Path(found.origin)} if found.origin else set()
    files |= {file for folder in folders for file in folder.glob("*.py")}
    files |= {file for folder in found.submodule_search_locations or [] for file in Path(folder).rglob("*.py")}
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
    estimator = Estimator(
        features=features,
        target=name,
        python_path=tuple(study.python_path),
        source_digest=digest,
        seed=study.seed,
    )
    yield OwnMethod(features=features, estimator=estimator)
