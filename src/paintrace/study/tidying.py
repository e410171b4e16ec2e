"""Settle what typing by hand leaves open, led by the settings' types: letter case, `none`, one value for a list."""

import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from msgspec import inspect

from paintrace.study.settings import Study

_BOOLEANS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def tidied(content: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """One file's settings as `Study` takes them, and the problems with their keys and words."""
    problems: list[str] = []
    return _tidied(content, inspect.type_info(Study), "", problems), problems


def _tidied(value: Any, kind: Any, key: str, problems: list[str]) -> Any:
    if isinstance(kind, inspect.Metadata):
        return _tidied(value, kind.type, key, problems)
    word = value.strip().lower() if isinstance(value, str) else None
    if isinstance(kind, inspect.UnionType):
        return None if value is None or word == "none" else _tidied(value, kind.types[0], key, problems)
    if isinstance(kind, inspect.StructType):
        return _tidied_section({} if value is None else value, kind, key, problems)
    if isinstance(kind, inspect.ListType):
        tidy = [_tidied(item, kind.item_type, key, problems) for item in _as_list(value)]
        return [_lower_if_built_in(item) for item in tidy] if key.lower() in ("methods", "protocols") else tidy
    if isinstance(kind, inspect.TupleType) and isinstance(value, list | tuple):  # each is a pair of one type
        return [_tidied(item, kind.item_types[0], key, problems) for item in value]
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
        with suppress(ValueError):  # msgspec names the key, but takes only JSON's numbers: not .5, 5. or +5
            return float(word)
    return str(value) if isinstance(kind, inspect.StrType) and isinstance(value, int | Path) else value


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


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
