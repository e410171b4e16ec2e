"""Estimate self-reported pain from facial landmarks."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a job pays only for the libraries it needs.
_EXPORTS = {
    "InputError": "errors",
    "Recording": "recording",
    "read_recording": "readers",
    "log_gak": "kernel",
    "GramGAKRegressor": "estimators.gram",
    "DeepFaceLIFT": "estimators.deepfacelift",
    "load_model": "recommended.model",
    "open_study": "notebook",
    "MISVM": "estimators.misvm",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'paintrace' has no attribute {name!r}")
    return getattr(import_module(f"paintrace.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
