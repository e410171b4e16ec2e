"""The global alignment kernel on Gram trajectories (Szczapa et al., eqs. 4 and 9 to 12). See docs/kernel.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paintrace.kernel.pairwise import log_gak, self_log_gak

__all__ = ["log_gak", "self_log_gak"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that reading blocks or planning jobs loads no compiler."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("paintrace.kernel.pairwise"), name)
