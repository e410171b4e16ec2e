"""Read YAML as text, so that the study's types decide what is a number: `007` stays a name."""

import re
from pathlib import Path
from typing import Any

import yaml

from paintrace.errors import InputError
from paintrace.files.table_text import decode

MOST_BYTES = 1_000_000
_PASTED_SPACES = re.compile(r"(?:^|(?<=:))[ \u00a0]+", re.MULTILINE)  # web pages indent with no-break spaces


class _TextLoader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict = {}  # noqa: RUF012

    def construct_mapping(self, node: Any, deep: bool = False) -> dict:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


_TextLoader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"^(~|null|Null|NULL|)$"), None)
_TextLoader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile(r"^<<$"), None)


def _text_of(path: Path) -> str:
    try:
        return _PASTED_SPACES.sub(lambda spaces: " " * len(spaces[0]), decode(path.read_bytes()))
    except InputError:
        raise InputError(f"{path} is not text. Save the study as UTF-8.") from None


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over {MOST_BYTES:,} bytes, so it is no study. Name the YAML file.")
        content = yaml.load(_text_of(path), _TextLoader)
    except OSError as error:
        raise InputError(f"Cannot read the study {path}: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML (indent with spaces, not tabs): {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines. `paintrace init FOLDER` writes a study.")
    return content
