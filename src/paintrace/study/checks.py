"""What types alone cannot say about a study."""

import re
from collections.abc import Iterator
from pathlib import Path

from paintrace.methods.catalogue import BUILT_IN
from paintrace.study.settings import MOST_REGIONS, Study

_VARIANT_WORDS = r"whole_face|product|.*_(fusion|regions|fixed|augmented|extremes)|fused|summary"


def is_own_method(method: str) -> bool:
    return re.fullmatch(r"\w+(\.\w+)*:\w+", method) is not None


def is_outside_predictions(method: str) -> bool:
    return method.lower().endswith((".csv", ".xlsx")) and not is_own_method(method)


def problems_of(study: Study) -> Iterator[str]:
    if not re.fullmatch(r"[^\W_][\w.+-]{0,99}", study.name):
        yield f"`name` is {study.name!r}, and becomes a folder. Use a letter or digit, then those, `_`, `-` and `.`."
    for protocol in study.protocols:
        if not re.fullmatch(r"loso|splits|external|([2-9]|[1-9]\d+)-fold", protocol):
            yield f"unknown protocol `{protocol}`. Use `loso`, `splits`, or a number of folds as in `5-fold`."
    for method in study.methods:
        if method not in BUILT_IN and not is_own_method(method) and not is_outside_predictions(method):
            yield f"unknown method `{method}`. Use {', '.join(BUILT_IN)}, `module:Class` or a .csv file."
    if not study.protocols and study.test_dataset is None:
        yield "`protocols` is empty. Name one, such as `loso`."
    if "external" in study.protocols and study.test_dataset is None:
        yield "the protocol `external` needs a `test_dataset`."
    for key in ("methods", "protocols", "features"):
        if len({Path(name).name for name in getattr(study, key)}) < len(getattr(study, key)):
            yield f"`{key}` names something twice. Keep one."
    if study.regions is not None:
        yield from _problems_of_regions(study.regions, len(study.features))


def _problems_of_regions(regions: dict[str, list[str]], feature_types: int) -> Iterator[str]:
    if not 1 <= len(regions) <= MOST_REGIONS:
        yield f"`regions` has {len(regions)} regions. Give 1 to {MOST_REGIONS}."
    if feature_types > 1:
        yield "`regions` numbers the points of one layout, so it needs a single entry in `features`."
    for name, members in regions.items():
        if not re.fullmatch(r"[^\W_]\w*", name) or re.fullmatch(_VARIANT_WORDS, name):
            yield f"`{name}` cannot name a region. Use letters, digits and `_`, and no variant's name."
        if not members:
            yield f"the region `{name}` is empty. List its points."
