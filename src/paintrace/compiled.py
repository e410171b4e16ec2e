"""Compile with numba once per source version and CPU, and share the result between jobs."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent
# Everything but the flags that let LLVM assume there is no NaN or infinity.
FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}


def cpu_features() -> str:
    """The instruction sets that numba compiles for, which NUMBA_CPU_FEATURES can narrow."""
    return cpu_target.target_context.codegen().magic_tuple()[2]


@cache
def _cache_folder(source_folder: Path) -> Path:
    # numba notices edits to a function's own file only, and has no lock between CPU types.
    digest = hashlib.sha256(repr((numba.__version__, cpu_target.target_context.codegen().magic_tuple())).encode())
    for path in sorted({*source_folder.glob("*.py"), *(PACKAGE / "numerics").glob("*.py")}):
        digest.update(path.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("paintrace"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:  # compute nodes may mount the home folder read-only
        return Path(tempfile.mkdtemp(prefix="paintrace-"))
    return folder


def compiled(function: Callable[..., Any]) -> Any:
    """An entry point: cached on disk, and free of the GIL so that a thread pool can run it.

    It may call helpers from its own folder and from `numerics`; the cache follows edits to both.
    """
    users_choice = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(_cache_folder(Path(function.__code__.co_filename).parent))  # type: ignore[attr-defined]
    try:
        return numba.njit(function, cache=True, nogil=True, error_model="numpy", fastmath=FAST_MATH)
    finally:
        numba.config.CACHE_DIR = users_choice  # type: ignore[attr-defined]


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that becomes part of the entry points that call it."""
    return numba.njit(function, forceinline=True, error_model="numpy", fastmath=FAST_MATH, _nrt=False)
