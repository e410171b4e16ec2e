"""Import a user's estimator."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from paintrace.errors import InputError


def use_python_path(folders: Sequence[str]) -> None:
    if folders:
        sys.path[:0] = [folder for folder in folders if folder not in sys.path]


def load_class(target: str) -> Any:
    """`target` is `module:Class`."""
    module, name = target.split(":")
    sys.dont_write_bytecode = True  # the folder may be the data's
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"Cannot load the method `{target}`: {error}. Put {module}.py beside the study.") from None
    if not all(hasattr(found, needed) for needed in ("fit", "predict", "set_params")):
        raise InputError(
            f"`{target}` is no scikit-learn estimator. Derive it from BaseEstimator, with fit and predict."
        )
    return found
