"""Estimate self-reported pain from facial landmarks."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a job pays only for the libraries it needs.
_EXPORTS = {
    "InputError": "errors",
    "Recording": "recordings.recording",
    "read_recording": "recordings.readers",
    "log_gak": "kernel",
    "GramGAKRegressor": "methods.gram.estimator",
    "DeepFaceLIFT": "methods.deepfacelift.estimator",
    "load_model": "methods.recommended.model",
    "open_study": "pipeline.open_study",
    "MISVM": "methods.misvm.estimator",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'paintrace' has no attribute {name!r}")
    return getattr(import_module(f"paintrace.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
