"""Write config/README.md from the settings' own types: `python -m paintrace.study.reference`."""

from collections.abc import Iterator
from typing import Any

import msgspec
import yaml
from msgspec import inspect

from paintrace.methods.catalogue import BUILT_IN
from paintrace.study.presets import PRESETS
from paintrace.study.settings import Study

INTRODUCTION = """# Configuration

A study is one YAML file. Only `dataset` is needed, an unknown key is an error, and paths are relative to the
file that names them. A list with one item can be written as that item. Of several study files the later
ones win, and `--config` wins over all.

| File | Study |
|---|---|
| demo.yaml | What runs without a study file |
| unbc.yaml, biovid.yaml, lee.yaml | The papers' studies: set the paths, and run |

This page is generated: `python -m paintrace.study.reference > config/README.md`.
"""


def _inline(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, width=999).strip()[1:-1].replace("null", "none")


def _default(field: inspect.Field) -> str:
    if field.required:
        return "needed"
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return "" if default in (None, [], {}) else f"`{_inline(default)}`"


def _meaning(field: inspect.Field) -> str:
    assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
    meaning, kind = field.type.extra_json_schema["description"], field.type.type
    if isinstance(kind, inspect.ListType):
        kind = kind.item_type
    elif isinstance(kind, inspect.DictType):
        kind = kind.value_type
    if isinstance(kind, inspect.LiteralType):
        meaning += f" Values: {', '.join(f'`{value}`' for value in kind.values)}."
    return meaning


def _section(kind: inspect.StructType, prefix: str) -> Iterator[str]:
    heading = f"`{prefix}`" if prefix else "Top level"
    yield f"\n## {heading}\n\n{kind.cls.__doc__}\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    nested = [field for field in kind.fields if isinstance(field.type, inspect.StructType)]
    for field in (field for field in kind.fields if field not in nested):
        yield f"| `{field.encode_name}` | {_default(field)} | {_meaning(field)} |"
    for field in sorted(nested, key=lambda field: field.name in BUILT_IN):
        yield from _section(field.type, f"{prefix}.{field.encode_name}".lstrip("."))  # type: ignore[arg-type]


def reference() -> str:
    presets = [f"| `{kind}` | `{_inline(preset)[1:-1]}` |" for kind, preset in PRESETS.items()]
    return "\n".join(
        [
            INTRODUCTION.rstrip(),
            *_section(inspect.type_info(Study), ""),  # type: ignore[arg-type]
            "\n## Defaults by kind\n\nA published data set starts from its paper's study instead.\n",
            "| `dataset.kind` | Defaults |\n|---|---|",
            *presets,
            "\nFor `unbc`, the label VAS also sets `gram_gak.augment_from: 5`, and `dataset.landmarks` sets",
            "`features: [2d, openpose, openpose66]`.\n",
        ]
    )


if __name__ == "__main__":
    print(reference(), end="")
