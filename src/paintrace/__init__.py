"""Estimate self-reported pain from facial landmarks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from paintrace.errors import InputError as InputError
    from paintrace.kernel import log_gak as log_gak
    from paintrace.methods.deepfacelift.estimator import DeepFaceLIFT as DeepFaceLIFT
    from paintrace.methods.gram.estimator import GramGAKRegressor as GramGAKRegressor
    from paintrace.methods.misvm.estimator import MISVM as MISVM
    from paintrace.methods.recommended.estimator import RecommendedRegressor as RecommendedRegressor
    from paintrace.methods.recommended.model_file import load_model as load_model
    from paintrace.pipeline.open_study import open_study as open_study
    from paintrace.recordings.readers import read_recording as read_recording
    from paintrace.recordings.recording import Recording as Recording
    from paintrace.trajectories.actions import facial_actions as facial_actions

# Imported on first use, so that a job pays only for the libraries it needs.
_EXPORTS = {
    "InputError": "errors",
    "Recording": "recordings.recording",
    "read_recording": "recordings.readers",
    "facial_actions": "trajectories.actions",
    "log_gak": "kernel",
    "GramGAKRegressor": "methods.gram.estimator",
    "DeepFaceLIFT": "methods.deepfacelift.estimator",
    "RecommendedRegressor": "methods.recommended.estimator",
    "load_model": "methods.recommended.model_file",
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
