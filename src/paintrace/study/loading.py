"""From study files to one checked `Study`."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from paintrace.errors import InputError, raise_problems
from paintrace.files.storage import PathLike
from paintrace.study.checks import is_outside_predictions, is_own_method, problems_of
from paintrace.study.data import PATH_KEYS
from paintrace.study.presets import preset_for
from paintrace.study.settings import Study
from paintrace.study.tidying import tidied
from paintrace.study.yaml_file import read_yaml


def load_study(files: Sequence[PathLike], overrides: Mapping[str, Any] | None = None) -> Study:
    """Later files win, and overrides last. Paths are relative to the file that names them."""
    paths = [Path(file).absolute() for file in files]
    sources = [(read_yaml(path), path.parent, f"{path}: ") for path in paths]
    sources.append((dict(overrides or {}), Path.cwd(), ""))
    layers, problems = [], []
    for content, folder, where in sources:
        layer, found = tidied(content)
        layers.append(_with_absolute_paths(layer, folder))
        problems += [where + problem for problem in found]
    raise_problems(problems)
    given = reduce(_merged, layers, {"name": re.sub(r"[^\w.+-]+", "_", paths[0].stem)} if paths else {})
    where = f"{', '.join(map(str, paths))}: " if paths else ""
    try:
        study = msgspec.convert(reduce(_merged, [*preset_for(given), given]), Study, strict=False)
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace("got `str`", "got other text")
        raise InputError(f"{where}{message}. config/README.md lists the keys.") from None
    raise_problems([where + problem for problem in problems_of(study)])
    return study


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _merged(under.get(key), value) for key, value in over.items()}


def _with_absolute_paths(layer: dict[str, Any], folder: Path) -> dict[str, Any]:
    def absolute(text: str) -> str:
        return str(folder / Path(PureWindowsPath(text).as_posix() if "\\" in text else text).expanduser())

    for section in layer.keys() & {"dataset", "test_dataset"}:
        keys = layer[section] or {}
        keys.update({key: absolute(keys[key]) for key in PATH_KEYS if isinstance(keys.get(key), str)})
    if "methods" in layer:
        layer["methods"] = [absolute(m) if is_outside_predictions(str(m)) else m for m in layer["methods"]]
    if "python_path" in layer or any(is_own_method(str(method)) for method in layer.get("methods", [])):
        layer["python_path"] = [absolute(str(entry)) for entry in layer.get("python_path", ["."])]
    return layer
