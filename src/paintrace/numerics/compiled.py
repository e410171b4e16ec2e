"""Compile with numba once per source version and CPU, and share the result between jobs."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

# Everything but the flags that let LLVM assume there is no NaN or infinity.
FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}
_OPTIONS: Any = {"error_model": "numpy", "fastmath": FAST_MATH, "no_cfunc_wrapper": True}


def cpu_features() -> list[str]:
    """The instruction sets that numba compiles for, which NUMBA_CPU_FEATURES can narrow."""
    return cpu_target.target_context.codegen().magic_tuple()[2].split(",")


@cache
def _cache_folder(source_folder: Path) -> Path:
    # numba notices edits to a function's own file only, and has no lock between CPU types.
    machine = numba.__version__, np.__version__, cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr(machine).encode())
    for path in sorted({*source_folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(path.read_bytes())
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("paintrace")) / digest.hexdigest()[:16]


class _Locator(caching.UserProvidedCacheLocator):
    """Always our folder, even if it is read-only: numba's other places would miss edits."""

    def get_cache_path(self) -> str:
        return str(_cache_folder(Path(self._py_file).parent))

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)


class _Results(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _SharedCache(caching.FunctionCache):
    """A cache that only ever saves time: when it is full, read-only or damaged, the job compiles for itself.

    Two jobs that add different signatures to one index at once can pair a signature with the other's code. So each
    signature has an index of its own, which needs no lock, as many shared disks have none.
    """

    _impl_class = _Results

    def _open_index(self, signature: Any) -> None:
        key = self._index_key(signature, cpu_target.target_context.codegen())
        name = f"{self._impl.filename_base}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, self._impl.locator.get_source_stamp())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        self._open_index(sig)
        with suppress(Exception):  # a damaged file can raise anything
            # numba would first load its whole compiler, a third of a short job. Compiled code needs only the runtime.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        self._open_index(sig)
        with suppress(OSError):
            self._impl.locator.ensure_cache_path()
            self.flush()  # in case the index is damaged
            super().save_overload(sig, data)


def compiled(function: Callable[..., Any]) -> Any:
    """An entry point: cached on disk, and free of the GIL so that a thread pool can run it.

    It may call helpers from its own folder and from `numerics`; the cache follows edits to both.
    """
    entry_point: Any = numba.njit(function, nogil=True, **_OPTIONS)
    entry_point._cache = _SharedCache(function)
    return entry_point


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that becomes part of the entry points that call it. From Python, only its `py_func` may be called.

    It counts no references, which would cost more than its work. So it may neither make an array nor return one.
    """
    # A way in from Python would take a third of the time to compile.
    options: Any = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True}
    return numba.njit(function, **options, **_OPTIONS)
