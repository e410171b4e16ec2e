"""From study files to one checked `Study`."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec
from msgspec import inspect

from paintrace.errors import InputError, raise_problems
from paintrace.storage import PathLike
from paintrace.study.checks import is_outside_predictions, is_own_method, problems_of
from paintrace.study.data import PATH_KEYS
from paintrace.study.presets import preset_for
from paintrace.study.settings import Study
from paintrace.study.yaml_file import read_yaml

_BOOLEANS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def load_study(files: Sequence[PathLike], overrides: Mapping[str, Any] | None = None) -> Study:
    """Later files win, and overrides last. Paths are relative to the file that names them."""
    paths = [Path(file).absolute() for file in files]
    sources = [(read_yaml(path), path.parent, f"{path}: ") for path in paths]
    sources.append((dict(overrides or {}), Path.cwd(), ""))
    layers, problems = [], []
    for content, folder, where in sources:
        found: list[str] = []
        layers.append(_with_absolute_paths(_tidied(content, inspect.type_info(Study), "", found), folder))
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


def _tidied(value: Any, kind: Any, key: str, problems: list[str]) -> Any:
    """Settle what typing by hand leaves open (letter case, `none`, one value for a list), led by the type."""
    if isinstance(kind, inspect.Metadata):
        return _tidied(value, kind.type, key, problems)
    word = value.strip().lower() if isinstance(value, str) else None
    if isinstance(kind, inspect.UnionType):
        return None if value is None or word == "none" else _tidied(value, kind.types[0], key, problems)
    if isinstance(kind, inspect.StructType):
        return _tidied_section({} if value is None else value, kind, key, problems)
    if isinstance(kind, inspect.ListType):
        items = value if isinstance(value, list | tuple) else [] if value is None else [value]
        tidy = [_tidied(item, kind.item_type, key, problems) for item in items]
        return [_lower_if_built_in(item) for item in tidy] if key.lower() in ("methods", "protocols") else tidy
    if isinstance(kind, inspect.DictType) and isinstance(value, Mapping):
        return {name: _tidied(item, kind.value_type, key, problems) for name, item in value.items()}
    if isinstance(kind, inspect.LiteralType):
        word = str(value).lower() if word is None else word
        if word not in kind.values:
            problems.append(f"`{key}` is {value!r}. Use one of: {', '.join(map(str, kind.values))}.")
        return word
    if isinstance(kind, inspect.BoolType):
        return _BOOLEANS.get(word or "", value)
    if isinstance(kind, inspect.FloatType) and word:
        return re.sub(r"^\.", "0.", word)
    return str(value) if isinstance(kind, inspect.StrType) and isinstance(value, int | Path) else value


def _lower_if_built_in(name: Any) -> Any:
    return name.lower() if isinstance(name, str) and re.fullmatch(r"[\w-]+", name) else name


def _tidied_section(section: Any, kind: inspect.StructType, prefix: str, problems: list[str]) -> dict[str, Any]:
    if not isinstance(section, Mapping):
        problems.append(f"`{prefix}` must hold indented `key: value` lines, not {section!r}.")
        return {}
    fields = {field.encode_name.lower(): field for field in kind.fields}
    tidy: dict[str, Any] = {}
    for name, value in section.items():
        key, field = f"{prefix}.{name}".lstrip("."), fields.get(str(name).lower())
        if field is None:
            close = get_close_matches(str(name).lower(), fields, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The keys here are: {', '.join(fields)}."
            problems.append(f"unknown key `{key}`. {hint}")
        elif field.encode_name in tidy:
            problems.append(f"`{key}` is given twice. Keep one.")
        elif value is not None or not isinstance(getattr(field.type, "type", None), inspect.StrType):
            tidy[field.encode_name] = _tidied(value, field.type, key, problems)
    return tidy
